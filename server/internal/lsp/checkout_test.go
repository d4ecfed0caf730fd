package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/session"
)

func TestADocumentCountsFromItsOwnCheckout(t *testing.T) {
	top := disk.RealPathAsFarAsExists(t.TempDir())
	at := func(path string) string {
		if path == "" {
			return ""
		}
		return filepath.Join(top, path)
	}
	for path, content := range map[string]string{
		"shop/.git/worktrees/tax/gitdir":      at("tax/.git") + "\n",
		"shop/.git/worktrees/open/gitdir":     "../../../../open/.git\r\n",
		"shop/.git/worktrees/tax/commondir":   "../..\n",
		"shop/.git/worktrees/open/commondir":  "../..\n",
		"shop/.git/worktrees/inner/commondir": "../..\n",
		"tax/.git":                            "gitdir: " + at("shop/.git/worktrees/tax") + "\n",
		"open/.git":                           "gitdir: ../shop/.git/worktrees/open\n",
		"shop/trees/inner/.git":               "gitdir: " + at("shop/.git/worktrees/inner") + "\n",
		"shop/vendor/lib/.git":                "gitdir: ../../.git/modules/lib\n",
		"my stock 100%/.git/HEAD":             "",
	} {
		if err := os.MkdirAll(filepath.Dir(at(path)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(at(path), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	file := func(path string) string { return string(uri.File(at(path))) }
	escaped := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	box := func(repository string) string {
		return "vscode-scm:git/scm1/input?" + escaped("rootUri="+escaped(repository))
	}
	v := view{workspace: &workspace{options: session.Options{Roots: []string{at("shop"), at("my stock 100%"), at("open")}}}}
	// The result is the root, the worktree and the base.
	for address, want := range map[string][3]string{
		file("shop/docs/a.md"):                          {"shop"},
		file("shop/vendor/lib/a.md"):                    {"shop"},
		file("elsewhere/a.md"):                          {"shop"},
		file("open/a.md"):                               {"open"},
		file("tax/docs/a.md"):                           {"shop", "tax"},
		file("shop/trees/inner/a.md"):                   {"shop", "shop/trees/inner"},
		file("shop/.git/worktrees/tax/COMMIT_EDITMSG"):  {"shop", "tax"},
		file("shop/.git/worktrees/open/COMMIT_EDITMSG"): {"open"},
		box(file("my stock 100%")):                      {"my stock 100%"},
		box(file("tax")):                                {"shop", "tax"},
		box(file("shop/vendor/lib")):                    {"shop", "", "shop/vendor/lib"},
		box(strings.Replace(file("open"), "file://", "vscode-remote://host", 1)): {"open"},
		"vscode-scm:git/scm1/input?rootUri=%zz":                                  {"shop"},
		"untitled:Untitled-1":                                                    {"shop"},
	} {
		doc := v.document(&buffer{path: filePath(address), checkout: findCheckout(address)})
		// A URI has a drive's letter in lower case.
		if got := []string{doc.Root, doc.Scope, doc.Base}; !slices.EqualFunc(got, []string{at(want[0]), at(want[1]), at(want[2])}, strings.EqualFold) {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func FuzzACommitBoxNamesACleanPathOrNone(f *testing.F) {
	for _, seed := range []string{"rootUri=file:///a/b", "rootUri%3Dvscode-remote%253A%252F%252Fhost%252Fa", "rootUri=%", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		if path := repositoryOfCommitBox("vscode-scm:git/scm0/input?" + query); path != "" && path != filepath.Clean(path) {
			t.Fatalf("got %q", path)
		}
	})
}
