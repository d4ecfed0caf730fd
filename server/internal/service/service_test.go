package service

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/providertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreCurrent()) }

// fixedRoot is a root whose settings never change.
type fixedRoot struct {
	path      string
	workspace *project.Project
}

func (r fixedRoot) Path() string                { return r.path }
func (fixedRoot) Checkout(string) (Root, error) { return nil, errors.ErrUnsupported }

func (r fixedRoot) Current() (Current, error) {
	return Current{Project: r.workspace, Sets: map[string][]string{"item-a": {"items"}, "item-b": {"*.go"}, "item-c": {"none"}}}, nil
}

func workspace(t *testing.T) string {
	t.Helper()
	root := viewtest.Write(t, t.TempDir(), nil)
	cmd := exec.Command("bash", "-ec", `git init -q; mkdir -p items/deep; echo text > items/a.md; echo text > items/b.md
		for n in 1 2 3; do printf 'package p\n\nfunc Item%s() {}\n' $n > item$n.go; git add .; git commit -qm "Add item $n"; done; git tag item-tag`)
	cmd.Dir = root
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=dev", "GIT_COMMITTER_NAME=dev", "EMAIL=dev@example.com")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return root
}

func open(t *testing.T, root string, sources ...providers.Source) *Service {
	t.Helper()
	w := project.Open(project.Options{Options: index.Options{Root: root, CacheDir: t.TempDir()}, HistoryDir: t.TempDir()})
	s, err := New(Config{Host: new(Host), Leases: []Root{fixedRoot{root, w}}, Extra: sources})
	if err != nil {
		t.Fatal(errors.Join(err, w.Close()))
	}
	t.Cleanup(func() {
		if err := errors.Join(s.Close(), w.Close()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func builtInSource(t *testing.T, root, id string) providers.Source {
	t.Helper()
	s := open(t, root)
	_, err := s.Share(t.Context(), capabilities.ShareParams{
		Problems: &capabilities.SharedProblems{}, Terminal: &capabilities.SharedTerminal{Command: "make"},
		Selection: &capabilities.SharedSelection{Path: "new.go", Text: new("package a\n"), Region: &capabilities.Region{Line: 1, Column: 1, EndLine: 2, EndColumn: 1}},
	})
	if err != nil {
		t.Fatal(err)
	}
	r, err := s.begin(t.Context(), call{params: capabilities.Common{}, restsOn: content})
	if err != nil {
		t.Fatal(err)
	}
	source, err := r.sources.ByID(id)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestBuiltInSourcesConform(t *testing.T) {
	root := workspace(t)
	for id, parent := range map[string]string{"files": root + "/items", "symbols": "", "git": "", "sets": "item-b", "refs": "", "editor": ""} {
		t.Run(id, func(t *testing.T) {
			fixture := providertest.Fixture{Query: "item", Parent: parent, Open: func(t *testing.T) providers.Source { return builtInSource(t, root, id) }}
			if id == "editor" {
				fixture.Query = ""
			}
			if id == "git" {
				fixture.OpenBroken = func(t *testing.T) providers.Source {
					broken := workspace(t)
					source := builtInSource(t, broken, id)
					if err := os.RemoveAll(broken + "/.git/objects"); err != nil {
						t.Fatal(err)
					}
					return source
				}
			}
			providertest.Run(t, fixture)
		})
	}
}

// scripted is a source whose lists are whatever list returns.
type scripted struct {
	providers.Source
	id   string
	list func(context.Context) ([]capabilities.Item, error)
}

func (s scripted) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: s.id, Prefix: s.id}
}

func (s scripted) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	items, err := s.list(ctx)
	return providers.Paginate(items, query.Limit), err
}

func TestAFailingOrSlowSourceLeavesTheOthers(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	s := open(t, workspace(t),
		scripted{id: "deaf", list: func(context.Context) ([]capabilities.Item, error) { <-release; return nil, nil }},
		scripted{id: "panics", list: func(context.Context) ([]capabilities.Item, error) { panic("oops") }},
		scripted{id: "login", list: func(context.Context) ([]capabilities.Item, error) {
			return nil, capabilities.Errorf(capabilities.AuthorizationRequired, "log in")
		}})
	result, err := s.Complete(t.Context(), capabilities.CompleteParams{Query: "item1", Sources: []string{"deaf", "files", "panics", "login"}})
	var failed []string
	for _, e := range result.Errors {
		failed = append(failed, e.Source+" "+string(e.Code))
	}
	if want := []string{"deaf source_failed", "panics source_failed", "login authorization_required"}; err != nil || !slices.Equal(failed, want) || result.Items[0].Path != "item1.go" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestSourcesShareAPageAndPagesSkipNothing(t *testing.T) {
	s := open(t, workspace(t))
	params := capabilities.CompleteParams{Query: "item", Sources: []string{"files", "sets", "git"}}
	ids := func(result capabilities.CompleteResult, err error) (ids []string) {
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range result.Items {
			ids = append(ids, item.Ref.Source+" "+item.Ref.ID)
		}
		params.After = result.Cursor
		return ids
	}
	whole := ids(s.Complete(t.Context(), params))
	params.Limit = new(3)
	paged := ids(s.Complete(t.Context(), params))
	if !strings.HasPrefix(paged[1], "sets ") || !strings.HasPrefix(paged[2], "git ") {
		t.Errorf("the first page is %q", paged)
	}
	for params.After != "" {
		paged = append(paged, ids(s.Complete(t.Context(), params))...)
	}
	if !slices.Equal(slices.Sorted(slices.Values(paged)), slices.Sorted(slices.Values(whole))) {
		t.Errorf("paged %q, whole %q", paged, whole)
	}
}

func TestTheLatestSixteenCursorsLastAndOldOnesExpire(t *testing.T) {
	s := open(t, workspace(t))
	params := capabilities.ChildrenParams{Paging: capabilities.Paging{Limit: new(1)}}
	var cursors []string
	for range 100 {
		page, err := s.Children(t.Context(), params)
		if err != nil {
			t.Fatal(err)
		}
		cursors = append(cursors, page.Cursor)
	}
	for at, want := range map[int]capabilities.Code{100 - 16: "", 0: capabilities.CursorExpired} {
		params.After = cursors[at]
		if _, err := s.Children(t.Context(), params); capabilities.CodeOf(err) != want {
			t.Errorf("cursor %d: %v", at, err)
		}
	}
}

func TestTwoSourcesCannotShareAName(t *testing.T) {
	for _, id := range []string{"files", "sym"} {
		if _, err := New(Config{Host: new(Host), Extra: []providers.Source{scripted{id: id}}}); err == nil {
			t.Errorf("a source called %s was taken", id)
		}
	}
}

func TestACursorOutlivesAChangeOfTheDraft(t *testing.T) {
	s := open(t, viewtest.Write(t, t.TempDir(), map[string]string{"item1.md": "", "item2.md": "", "item3.md": ""}))
	params := capabilities.CompleteParams{Query: "item", Session: "one", Paging: capabilities.Paging{Limit: new(1)}}
	for _, text := range []string{"Fix", "Fix the"} {
		if _, err := s.Draft(t.Context(), capabilities.DraftParams{Session: "one", Text: text}); err != nil {
			t.Fatal(err)
		}
		page, err := s.Complete(t.Context(), params)
		if err != nil || page.Cursor == "" {
			t.Fatalf("with the draft %q: got %+v, %v", text, page, err)
		}
		params.After = page.Cursor
	}
}
