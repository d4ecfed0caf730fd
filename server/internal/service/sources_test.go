package service

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
)

// archive is a source that can search. It has two pages, and notes the query that it was last asked to complete.
type archive struct {
	providers.Source
	query *providers.Query
}

func (archive) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: "archive", Prefix: "archive"}
}

func (a archive) Complete(_ context.Context, query providers.Query) (providers.Page, error) {
	*a.query = query
	return providers.Page{}, nil
}

var planted = "ghp" + "_" + strings.Repeat("Zq7Xw9Kp1", 4)

func (archive) Search(_ context.Context, p capabilities.SearchParams) (providers.SearchPage, error) {
	page := func(path string) providers.SearchPage {
		hits := []capabilities.Hit{{Line: 1, Text: p.Query + " " + planted, Context: "Use " + planted}}
		return providers.SearchPage{Result: capabilities.SearchResult{Groups: []capabilities.Group{{Path: path, Hits: hits}}}}
	}
	first := page("first")
	first.Next = func(context.Context, int) (providers.SearchPage, error) { return page("second"), nil }
	return first, nil
}

func TestAnySourceCanSearchAndIsPagedAndMasked(t *testing.T) {
	s := open(t, viewtest.Write(t, t.TempDir(), nil), archive{})
	params := capabilities.SearchParams{Query: "needle", Source: "archive"}
	var paths []string
	for more := true; more; more = params.After != "" {
		page, err := s.Search(t.Context(), params)
		if err != nil {
			t.Fatal(err)
		}
		line := page.Groups[0].Hits[0].Text + "\n" + page.Groups[0].Hits[0].Context
		if !strings.HasPrefix(line, "needle ") || strings.Contains(line, planted) || page.Mode != capabilities.ModeQ || page.Freshness.State != capabilities.Fresh {
			t.Errorf("got %+v", page)
		}
		paths, params.After = append(paths, page.Groups[0].Path), page.Cursor
	}
	if !slices.Equal(paths, []string{"first", "second"}) {
		t.Errorf("got %q", paths)
	}
	for source, want := range map[string]capabilities.Code{"sets": capabilities.InvalidParams, "none": capabilities.UnknownSource} {
		if _, err := s.Search(t.Context(), capabilities.SearchParams{Query: "needle", Source: source}); capabilities.CodeOf(err) != want {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestASourceSeesThePrompt(t *testing.T) {
	source := archive{query: new(providers.Query)}
	_, err := open(t, viewtest.Write(t, t.TempDir(), nil), source).Complete(t.Context(), capabilities.CompleteParams{Query: "archive:x", Context: "Fix the ", Open: []string{"a.go"}})
	if got := source.query; err != nil || got.Text != "x" || got.Prompt != "Fix the " || !slices.Equal(got.Open, []string{"a.go"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// Children has two pages, and a part of the source does not answer for the second.
func (archive) Children(context.Context, string, providers.List) (providers.Page, error) {
	return providers.Page{Items: []capabilities.Item{{Label: "first"}}, Next: func(context.Context, int) (providers.Page, error) {
		return providers.Page{Items: []capabilities.Item{{Label: "second"}}, Failure: errors.New("a shard is down")}, nil
	}}, nil
}

func TestAFailureOnALaterPageOfChildrenIsReported(t *testing.T) {
	s := open(t, viewtest.Write(t, t.TempDir(), nil), archive{})
	first, err := s.Children(t.Context(), capabilities.ChildrenParams{Source: "archive"})
	if err != nil || first.Errors != nil {
		t.Fatalf("the first page is %+v, %v", first, err)
	}
	for _, params := range []capabilities.ChildrenParams{
		{Source: "archive", Paging: capabilities.Paging{After: first.Cursor}},
		{Source: "archive", Query: "second"},
	} {
		got, err := s.Children(t.Context(), params)
		if err != nil || len(got.Items) != 1 || len(got.Errors) != 1 || got.Errors[0].Message != "a shard is down" {
			t.Errorf("%+v gave %+v, %v", params, got, err)
		}
	}
}

// slowArchive is a source whose search goes on after it is cancelled.
type slowArchive struct {
	archive
	search func() providers.SearchPage
}

func (a slowArchive) Search(context.Context, capabilities.SearchParams) (providers.SearchPage, error) {
	return a.search(), nil
}

func TestAReadThatEndsDuringCloseLeavesNoCursor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	released := make(chan struct{})
	s := open(t, viewtest.Write(t, t.TempDir(), nil), slowArchive{search: func() providers.SearchPage {
		cancel()
		time.Sleep(100 * time.Millisecond) // Close starts meanwhile.
		rest := &providers.SearchPage{}
		runtime.AddCleanup(rest, func(done chan struct{}) { close(done) }, released)
		return providers.SearchPage{Next: func(context.Context, int) (providers.SearchPage, error) { return *rest, nil }}
	}})
	params := capabilities.SearchParams{Common: capabilities.Common{Wait: new(false)}, Query: "needle", Source: "archive"}
	if _, err := s.Search(ctx, params); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	waittest.Until(t, "the rest of the list to be freed", func() bool {
		runtime.GC()
		select {
		case <-released:
			return true
		default:
			return false
		}
	})
}
