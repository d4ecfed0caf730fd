//go:build unix

package gitrepo

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// These tests run git, which the Windows tests do not have under Wine.

// scratch makes a repository with one commit on main. The function that it returns runs git there.
func scratch(t *testing.T) (Repo, func(args ...string)) {
	t.Helper()
	top := t.TempDir()
	git := func(args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"}, args...)...)
		cmd.Dir, cmd.Env = top, environment(nil)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	git("init", "--initial-branch=main")
	git("commit", "--allow-empty", "--message=first")
	repo, _ := At(top)
	return repo, git
}

func TestABranchWithAWideSpaceIsNotTakenForMain(t *testing.T) {
	repo, git := scratch(t)
	git("branch", "main\u3000copy")
	head, _ := repo.Tip(t.Context())
	if got, name, err := repo.Branch(t.Context()); err != nil || name != "main" || got.From != head {
		t.Errorf("got %v of %q, %v", got, name, err)
	}
}

func TestAFileWithASecretIsComparedWithItsPointerAsItIs(t *testing.T) {
	repo, git := scratch(t)
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(repo.Top, "a.yml"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const content = "password: sesame\n"
	write(fmt.Sprintf("version 1\noid sha256:%x\n", sha256.Sum256([]byte(content))))
	git("-c", "core.autocrlf=false", "add", "a.yml")
	// An index that is read from a tree records no sizes, so the hash decides.
	git("commit", "--message=pointer")
	git("read-tree", "--empty")
	git("read-tree", "HEAD")
	if err := os.WriteFile(filepath.Join(repo.Top, ".gitattributes"), []byte("a.yml filter=lfs\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]filteredState{content: filteredSame, "password: simsim\n": filteredChanged} {
		write(text)
		if got, err := repo.filtered(t.Context(), []string{"filter.lfs.clean"}, []string{"a.yml"}); err != nil || got["a.yml"] != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}
