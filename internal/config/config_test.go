package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/internal/waittest"
)

func TestAFaultIsNamedAndUnrestrictsNothing(t *testing.T) {
	for _, c := range []struct {
		text, problem string
		restrict      []string
	}{
		{"restrict = [\n  'pay/**',\n]\ndialect = oops\n", "f:4: ", []string{"pay/**"}},
		{"restrict = ['pay/**'\n", "all content is withheld", []string{"**"}},
		{"restrict = ['a']\nrestrict = ['b']\n", "f:2: ", []string{"a", "b"}},
		{"\nrestrict = [1]", "f:2: restrict must be a list", []string{"**"}},
		{"restrict = ['" + strings.Repeat("{a,b}", 13) + "']", "too many choices", []string{"**"}},
		{"restrict = ['pay[']", "is not a glob", []string{"**"}},
		{"restrict = 'pay'\n\ndialect = 'klingon'", "f:3: dialect", []string{"pay"}},
		{"[sets]\nrestrict = ['pay']", "f:2: restrict stands below [sets]", []string{"pay"}},
		{"restricted = ['pay']", `f:1: "restricted" is not a setting`, nil},
		{`restrict = ['pay\*']`, "`pay/*` is probably meant", []string{`pay\*`, "pay/*"}},
		{"restrict = ['pay ']", "ends with a space", []string{"pay ", "pay"}},
		{"restrict = ['/home/ann/shop/pay/**']", "is an absolute path", []string{"/home/ann/shop/pay/**", "pay/**"}},
		{"encoding = 'klingon'", "is not the name of an encoding", nil},
		{"agent_rules = false", "agent_rules is refused", nil},
		{"[sets]\nup = ['../*']", "f:2: the glob", nil},
		{"# c\n[sources.x]\ncommand = 'run'", "f:2: sources is refused", nil},
	} {
		got := parse("f", c.text, false)
		if len(got.Problems) != 1 || !strings.Contains(got.Problems[0], c.problem) || !slices.Equal(got.Restrict, c.restrict) || got.Servers != nil {
			t.Errorf("%q gives %+v", c.text, got)
		}
	}
}

func TestOnlyTheFirstOfManyFaultsAreLocated(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, "key%04d = 1\n", i)
	}
	got := parse("f", text.String()+"restrict = [1]", false)
	if !strings.HasPrefix(got.Problems[1], "f:2: ") || !strings.HasPrefix(got.Problems[5000], "f: restrict must") || !slices.Equal(got.Restrict, []string{everything}) {
		t.Errorf("got %q and %q, which restrict %q", got.Problems[1], got.Problems[5000], got.Restrict)
	}
}

func TestServers(t *testing.T) {
	got := parse("f", `
[sources.notes]
command = "serve"
args = ["-q"]
env = { Key = "1" }
[sources.web]
url = "http://127.0.0.1:1"
headers = { Authorization = "sesame" }
[sources.git]
command = "x"
[sources.both]
[sources.typo]
url = "x"
header = { Authorization = "sesame" }`, true, "git")
	if len(got.Servers) != 2 || got.Servers["notes"].Env["Key"] != "1" || got.Servers["web"].Headers["Authorization"] != "sesame" ||
		len(got.Problems) != 3 || strings.Contains(strings.Join(got.Problems, ""), "sesame") {
		t.Errorf("got %+v", got)
	}
}

func TestSourcesElsewhere(t *testing.T) {
	got := parse("f", `
[sources.near]
path = "~/src/near"
[sources.one]
zoekt = "https://zoekt.example.com"
[sources.relative]
path = "../near"
[sources.bare]
zoekt = ["https://zoekt.example.com", "zoekt.example.com/sesame"]
[sources.two]
path = "~/a"
url = "https://example.com"`, true)
	if len(got.Servers) != 2 || got.Servers["near"].Path != "~/src/near" || len(got.Servers["one"].Zoekt) != 1 ||
		len(got.Problems) != 3 || !strings.Contains(got.Problems[0], "address 2 of zoekt") || strings.Contains(got.Problems[0], "sesame") {
		t.Errorf("got %+v", got)
	}
}

func TestReload(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	file := Root(root)
	save := func(text string) Settings {
		t.Helper()
		if err := os.WriteFile(filepath.Join(root, RootFile), []byte(text), 0o644); err != nil || !file.Reload() || file.Reload() {
			t.Fatalf("%q was not seen exactly once: %v", text, err)
		}
		return file.Settings()
	}
	clean := save("restrict = ['pay']\n")
	wide := "\xff\xfe" + strings.Join(strings.Split("restrict = ['pay'] # wide\r\n", ""), "\x00") + "\x00"
	for _, text := range []string{"\ufeffrestrict = ['pay']\r\n", wide} {
		if got := save(text); !reflect.DeepEqual(got, clean) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
	if got := save("restr"); !slices.Equal(got.Restrict, clean.Restrict) {
		t.Errorf("a half-typed file restricts %q", got.Restrict)
	}
	for _, lapse := range []func(string) error{func(path string) error { return os.Truncate(path, 0) }, os.Remove} {
		if err := lapse(filepath.Join(root, RootFile)); err != nil || file.Reload() {
			t.Errorf("a file that is empty or missing for a moment changed the settings: %v", err)
		}
	}
	waittest.Until(t, "the missing file to lift its restrictions", func() bool { return file.Reload() && file.Settings().Restrict == nil })
}

func FuzzParse(f *testing.F) {
	f.Add("restrict = ['a']\n[sets]\n'x(' = ['b']\n[sources.s]\nurl = 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, place := range SetGlobs(text) {
			if place[0] >= place[1] || !strings.ContainsAny(text[place[0]-1:place[0]], `"'`) || text[place[0]-1] != text[place[1]] {
				t.Errorf("the glob at %v is not inside quotes", place)
			}
		}
		parse("f", text, true)
		if got := parse("f", text, false); got.Allow != nil || got.Servers != nil {
			t.Errorf("a root's file gives %+v", got)
		}
	})
}
