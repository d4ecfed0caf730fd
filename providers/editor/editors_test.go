package editor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/mentionls/mentionls/capabilities"
)

func TestTheEditorLastUsedInTheProjectAnswers(t *testing.T) {
	top := t.TempDir()
	inner, nested := filepath.Join(top, "web"), filepath.Join(top, "worktrees", "fix")
	for _, dir := range []string{filepath.Join(top, ".git"), inner, filepath.Join(nested, ".git")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "HEAD"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var editors Editors
	share := func(name, root string, background bool) {
		editors.Share(name, []string{root}, capabilities.ShareParams{Editor: name, Background: background})
	}
	expect := func(root, want string) {
		t.Helper()
		if got, _ := editors.lastUsedIn(root); got.Editor != want {
			t.Errorf("%q answers in %s, want %q", got.Editor, root, want)
		}
	}
	share("at the top", top, false)
	expect(inner, "at the top")
	expect(nested, "")
	share("in a package", inner, true)
	expect(top, "at the top")
	share("in a package", inner, false)
	share("in a worktree", nested, false)
	expect(top, "in a package")
	editors.Leave("in a package")
	expect(top, "at the top")
}

func FuzzPlain(f *testing.F) {
	f.Add("\x1b[1;31mred\x1b[0m\r\n\x1b]633;C\x07a\rb\x1b(B\x1b")
	f.Fuzz(func(t *testing.T, text string) {
		got := plain(text)
		if strings.ContainsFunc(got, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) || plain(got) != got {
			t.Errorf("%q is left as %q", text, got)
		}
	})
}
