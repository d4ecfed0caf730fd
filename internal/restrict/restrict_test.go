package restrict

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
)

func TestAFaultyFileLiftsNothing(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	parse := func(f *File) {
		var settings struct{ Deny []string }
		if f.Decode(JSON, &settings, "deny") {
			f.AddGlobs("the glob", settings.Deny)
		}
	}
	rules := New(root, Options{User: places.User{Getenv: os.Getenv}, Start: disk.Slashed(root), Project: []Source{{Names: []string{"rules.json"}, Parse: parse}}})
	for _, step := range []struct {
		text                     string
		closesA, closesB, faulty bool
	}{
		{`{"deny": ["a"], /* ours */}`, true, false, false},
		{`{"theme": `, true, false, true},
		{`{"deny": [`, true, true, true},
		{`{"deny": ["b"]}`, false, true, false},
	} {
		if err := os.WriteFile(filepath.Join(root, "rules.json"), []byte(step.text), 0o644); err != nil {
			t.Fatal(err)
		}
		problems := rules.Problems()
		if a, b := rules.Restriction("a"), rules.Restriction("b"); (a != "") != step.closesA || (b != "") != step.closesB || (problems != nil) != step.faulty {
			t.Errorf("with %s, a has %q, b has %q, and the problems are %q", step.text, a, b, problems)
		}
	}
}

func TestAWildcardOfAnyLengthCompiles(t *testing.T) {
	if !Wildcard(strings.Repeat("*", 4<<20)+".key").MatchString("a/b.key") || Wildcard(strings.Repeat("?", 4<<20)).MatchString("a") {
		t.Error("a long pattern has changed its meaning")
	}
}
