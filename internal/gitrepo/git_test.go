package gitrepo

import (
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/internal/agents"
)

func TestAgentOf(t *testing.T) {
	for person, want := range map[string]string{
		"Claude Opus 4.5 (1M context) <noreply@example.com>": "claude",
		"Codex <codex@example.com>":                          "codex",
		"copilot-swe-agent[bot] <1@example.com>":             "copilot",
		"Cursor Agent <agent@example.com>":                   "cursor",
		"gemini-code-assist[bot] <2@example.com>":            "gemini",
		"Claude Placeholder <claude@example.com>":            "",
		"dev <cursor@example.com>":                           "",
	} {
		if got := agents.OfAuthor(person); got != want {
			t.Errorf("%s: got %q, want %q", person, got, want)
		}
	}
}

func TestTracked(t *testing.T) {
	tracked := Tracked("a.b\x00a/b\x00a0\x00z\x00")
	for path, want := range map[string]bool{"a": true, "a.b": true, "a/b": true, "z": true, "a/c": false, "a.": false, "0": false, "zz": false} {
		if tracked.Has(path) != want {
			t.Errorf("Has(%q) is not %t", path, want)
		}
	}
	if got, want := tracked.Differences("a/b\x00b\x00"), []string{"a.b", "a0", "b", "z"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParseDiff(f *testing.F) {
	f.Add(":100644 100644 a b M\x00x\x00:100644 100644 a b R90\x00y\x00z\t\x00\x00diff --git a/x b/x\n+1\ndiff --git a/y \"b/z\\t\"\n+2\n")
	f.Fuzz(func(t *testing.T, out string) {
		for _, file := range parseDiff(out, "") {
			if !strings.HasPrefix(file.Patch, Heading(file.From, file.To)+"\n") || strings.Contains(file.Patch, "\n"+headingStart) {
				t.Errorf("%+v holds another file's patch", file)
			}
		}
	})
}
