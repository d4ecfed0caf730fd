//go:build unix

package git

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
)

// repository has a commit on main, one on the branch topic, and a file of each uncommitted kind. The script runs last.
func repository(t *testing.T, script string) providers.Source {
	t.Helper()
	root := viewtest.Write(t, t.TempDir(), map[string]string{"edited.txt": "one\n", "removed.txt": "two\n"})
	cmd := exec.Command("bash", "-ec", `git init -qb main; git add .; git commit -qm "Start the shop"; git tag v1; git checkout -qb topic
		echo three > topic.txt; git add .; git commit -qm "Add a topic"
		echo four > staged.txt; git add .; echo five > edited.txt; echo six > new.txt; rm removed.txt; `+script)
	cmd.Dir = root
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=dev", "GIT_COMMITTER_NAME=dev", "EMAIL=dev@example.com")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return New(viewtest.Open(t, root)())
}

// patched returns the names of the files in an item's patch, without their extension.
func patched(t *testing.T, s providers.Source, id string) string {
	t.Helper()
	read, err := s.Read(t.Context(), id, capabilities.Window{})
	viewtest.Must(t, err)
	return strings.Join(slices.DeleteFunc([]string{"edited", "new", "removed", "staged", "topic"}, func(name string) bool {
		return !strings.Contains(read.Content, "diff --git a/"+name+".txt")
	}), " ")
}

func complete(t *testing.T, s providers.Source, text string) []capabilities.Item {
	t.Helper()
	page, err := s.Complete(t.Context(), providers.Query{List: providers.List{Limit: 50}, Text: text})
	viewtest.Must(t, err)
	return page.Items
}

func TestEachKindOfIDHoldsItsOwnChanges(t *testing.T) {
	s := repository(t, "")
	for id, want := range map[string]string{
		"staged": "staged", "changes": "edited new removed staged", "branch": "edited new removed staged topic",
		"HEAD": "topic", "main": "edited removed", "main..topic": "topic", "topic...main": "",
	} {
		if got := patched(t, s, id); got != want {
			t.Errorf("%s changes %q, want %q", id, got, want)
		}
	}
	for id, want := range map[string][]string{"staged": {"staged.txt"}, "changes": {"edited.txt", "new.txt", "staged.txt"}, "HEAD": nil} {
		page, err := s.Children(t.Context(), id, providers.List{Limit: 9})
		if err != nil || !slices.EqualFunc(page.Items, want, func(item capabilities.Item, path string) bool { return item.Path == path }) {
			t.Errorf("%s has the entries %+v, %v", id, page.Items, err)
		}
	}
}

func TestARefTakesTheNameBranchButNotTheNameStaged(t *testing.T) {
	s := repository(t, "git branch branch; git branch staged")
	for id, want := range map[string]string{"branch": "topic", "staged": "staged"} {
		offered := slices.DeleteFunc(complete(t, s, ""), func(item capabilities.Item) bool { return item.Ref.ID != id })
		if got := patched(t, s, id); got != want || len(offered) != 1 {
			t.Errorf("%s changes %q, and is offered as %+v", id, got, offered)
		}
	}
}

func TestWhatIsOfferedResolvesBack(t *testing.T) {
	s := repository(t, "")
	for _, text := range []string{"", "HEAD~1", "main..", "v1...to"} {
		items := complete(t, s, text)
		if len(items) == 0 {
			t.Errorf("%q offers nothing", text)
		}
		for _, item := range items {
			found, err := s.Resolve(t.Context(), strings.TrimPrefix(item.InsertText, "@git:"))
			if err != nil || !found.Exact || found.Item.Ref != item.Ref {
				t.Errorf("%s is %+v, %v", item.InsertText, found, err)
			}
		}
	}
}

func TestWhatNamesNoCommitIsMissing(t *testing.T) {
	s := repository(t, "")
	for _, text := range []string{"absent", "HEAD~9", "main..absent", "absent...main", "--all", "HEAD:absent.txt", "absent:edited.txt", "log:absent.txt", "changes:absent/", "HEAD^{tree}"} {
		found, err := s.Resolve(t.Context(), text)
		read, readErr := s.Read(t.Context(), text, capabilities.Window{})
		if err != nil || readErr != nil || found.Status != capabilities.StatusMissing || read.Present {
			t.Errorf("%s is %+v, %v, and reads as %+v, %v", text, found, err, read, readErr)
		}
	}
}

func TestOnlyTheDefaultBranchWarnsThatItIsOneCommit(t *testing.T) {
	s := repository(t, "")
	for text, warns := range map[string]bool{"main": true, "topic": false, "v1": false} {
		if found, err := s.Resolve(t.Context(), text); err != nil || found.Item == nil || (found.Item.Warning != "") != warns {
			t.Errorf("%s is %+v, %v", text, found.Item, err)
		}
	}
}

func TestEachRevisionCompletesItsOwnPaths(t *testing.T) {
	s := repository(t, "")
	for _, revision := range []string{"topic", "topic", "main", "topic"} {
		if got := complete(t, s, revision+":topic"); (len(got) == 1) != (revision == "topic") {
			t.Errorf("%s offers %+v", revision, got)
		}
	}
}
