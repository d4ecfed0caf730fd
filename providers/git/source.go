// Package git is the source of a repository's uncommitted changes, commits, branches and tags.
//
// An id is "changes", "staged", "branch", a commit's full hash, the name of a revision, or a range A..B or A...B.
// Any of these, or "log", may have a colon and a path after it.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// sourceID is the source's id, and its prefix.
const sourceID = "git"

// language is that of all that the source reads, but for a file as it was.
const language = "diff"

const (
	changes = "changes"
	staged  = "staged"
	// branch is the work of the current branch, and log the commits of a path, unless a real ref has that name.
	branch, log = "branch", "log"
	// maxOfferedPaths limits the completions of a path.
	maxOfferedPaths = 1000
	// maxCommits is how far back commits are listed, and found by their subjects. A hash finds any.
	maxCommits = 5000
	// shortHash is long enough to stay unique in the largest repositories.
	shortHash, minHashLength = 12, 4
)

// source is the repository of a view's current root.
type source struct{ view *view.View }

// New returns the repository of a view's current root.
func New(v *view.View) providers.Source { return source{v} }

// Available reports whether the root is in a repository. The source is not offered otherwise.
func (s source) Available() bool { return s.view.Current().InRepository() }

// Info implements [providers.Source].
func (source) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: sourceID, Label: "Git", Prefix: sourceID, Capabilities: capabilities.SourceCapabilities{Browse: true, Search: true, Read: true}}
}

func isGroup(id string) bool { return id == changes || id == staged }

func group(id string) capabilities.Item {
	detail := map[string]string{
		changes: "all that is not committed", staged: "what the next commit would hold",
		branch: "all that differs from the default branch, committed or not",
	}[id]
	item := view.Group(capabilities.Ref{Source: sourceID, ID: id}, id, cmp.Or(detail, "the diff of that range"), mention.FormatSource(sourceID, id))
	item.Language = language
	return item
}

func commitItem(c gitrepo.Commit) capabilities.Item {
	short := c.Hash[:min(len(c.Hash), shortHash)]
	item := capabilities.Item{Kind: capabilities.KindCommit, Language: language, Ref: capabilities.Ref{Source: sourceID, ID: c.Ref}}
	if c.Ref != "" {
		item.Label, item.Detail, item.InsertText = c.Ref, c.Subject, mention.FormatSource(sourceID, c.Ref)
		return item
	}
	item.Ref.ID, item.Label, item.InsertText = c.Hash, c.Subject, mention.FormatSource(sourceID, short)
	item.Detail = short + " · " + c.Author + " · " + c.Time.Format(time.DateOnly)
	if item.Label == "" {
		item.Label = short
	}
	return item
}

// Shortcuts implements [providers.Shortcutter].
func (source) Shortcuts(context.Context) ([]capabilities.Item, error) {
	return []capabilities.Item{group(changes), group(staged)}, nil
}

func (s source) all(ctx context.Context) ([]capabilities.Item, error) {
	items, _ := s.Shortcuts(ctx)
	commits, err := s.view.Current().Commits(ctx, maxCommits)
	if !slices.ContainsFunc(commits, func(c gitrepo.Commit) bool { return c.Ref == branch }) {
		items = append(items, group(branch))
	}
	if !slices.ContainsFunc(commits, func(c gitrepo.Commit) bool { return c.Ref == log }) {
		items = append(items, target{head: head{text: log}}.item())
	}
	for _, commit := range commits {
		if !isGroup(commit.Ref) {
			items = append(items, commitItem(commit))
		}
	}
	return items, err
}

// Complete implements [providers.Source].
func (s source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	// A commit's subject may have a colon too, as in "fix: the rate".
	if before, after, hasPath := strings.Cut(query.Text, ":"); hasPath {
		if h, err := s.headOf(ctx, before); err == nil {
			items, err := s.completePath(ctx, h, after, maxOfferedPaths)
			if err != nil {
				return providers.Page{}, err
			}
			return view.PageOfItems(ctx, items, query.List)
		}
	}
	all, err := s.all(ctx)
	if err != nil {
		return providers.Page{}, err
	}
	if at := strings.LastIndex(query.Text, ".."); at >= 0 {
		return s.completeRange(ctx, query, all, query.Text[:at+len("..")])
	}
	items, err := view.RankItems(ctx, all, query.Text)
	if err != nil {
		return providers.Page{}, err
	}
	// A hash, or an expression such as HEAD~2, is in no list.
	isHash := len(query.Text) >= minHashLength && strings.Trim(strings.ToLower(query.Text), "0123456789abcdef") == ""
	if isHash || strings.HasPrefix(query.Text, "HEAD") || strings.ContainsAny(query.Text, "~^") {
		if item, err := s.item(ctx, query.Text); err == nil {
			items = view.Distinct(slices.Insert(items, 0, item), func(item capabilities.Item) string { return item.Ref.ID })
		}
	}
	return view.PageOfItems(ctx, items, query.List)
}

// completeRange offers a range as it is typed, and then each ref as its end. start is its first side, with the dots.
func (s source) completeRange(ctx context.Context, query providers.Query, all []capabilities.Item, start string) (providers.Page, error) {
	if _, err := s.item(ctx, start+"HEAD"); err != nil {
		return providers.Page{}, ctx.Err()
	}
	refs := slices.DeleteFunc(all, func(item capabilities.Item) bool {
		return item.Kind != capabilities.KindCommit || item.Label != item.Ref.ID
	})
	ends, err := view.RankItems(ctx, append([]capabilities.Item{{Label: "HEAD"}}, refs...), query.Text[len(start):])
	if err != nil {
		return providers.Page{}, err
	}
	var items []capabilities.Item
	if typed, err := s.item(ctx, query.Text); err == nil && query.Text != start {
		items = append(items, typed)
	}
	for _, end := range ends {
		items = append(items, group(start+end.Label))
	}
	return view.PageOfItems(ctx, view.Distinct(items, func(item capabilities.Item) string { return item.Ref.ID }), query.List)
}

// rangeOf returns the range that an id names. ok is false for an id of another kind.
func (s source) rangeOf(ctx context.Context, id string) (of gitrepo.Range, ok bool, err error) {
	repo := s.view.Current().Repo()
	if strings.Contains(id, "..") {
		of, err = repo.ParseRange(ctx, id)
		return of, true, err
	}
	if id != branch {
		return of, false, nil
	}
	if _, err := repo.Commit(ctx, branch); !errors.Is(err, gitrepo.ErrNoSuchRevision) {
		return of, false, nil //nolint:nilerr // The caller asks for the commit, and meets the same error.
	}
	of, _, err = repo.Branch(ctx)
	return of, true, err
}

// item returns what an id, or any revision, names.
func (s source) item(ctx context.Context, id string) (capabilities.Item, error) {
	before, after, hasPath := strings.Cut(id, ":")
	h, err := s.headOf(ctx, before)
	switch {
	case err != nil:
		return capabilities.Item{}, err
	case hasPath || h.isLog():
		t, err := s.targetOf(ctx, h, after)
		return t.item(), err
	case h.hash == "":
		return group(id), nil
	}
	commit, err := s.view.Current().Repo().Commit(ctx, h.hash)
	if err != nil {
		return capabilities.Item{}, err
	}
	if len(id) < minHashLength || !strings.HasPrefix(commit.Hash, strings.ToLower(id)) {
		commit.Ref = id
	}
	return commitItem(commit), nil
}

// Children implements [providers.Source]. A group's entries are its files that still exist; a commit has none.
func (s source) Children(ctx context.Context, id string, list providers.List) (providers.Page, error) {
	if isGroup(id) {
		paths, err := s.view.Changed(ctx, id == staged)
		if err != nil {
			return providers.Page{}, err
		}
		return s.view.PageOfMembers(ctx, paths, list)
	}
	if id != "" {
		_, err := s.item(ctx, id)
		return providers.Page{}, err
	}
	items, err := s.all(ctx)
	if err != nil {
		return providers.Page{}, err
	}
	return view.PageOfItems(ctx, items, list)
}

// Resolve implements [providers.Source].
func (s source) Resolve(ctx context.Context, text string) (capabilities.Resolution, error) {
	if before, after, hasPath := strings.Cut(text, ":"); hasPath {
		h, err := s.headOf(ctx, before)
		if err != nil {
			return view.Resolution(capabilities.Item{}, err)
		}
		return s.resolvePath(ctx, h, after)
	}
	item, err := s.item(ctx, text)
	if err == nil && item.Kind == capabilities.KindCommit && item.Label == text {
		repo := s.view.Current().Repo()
		if _, name, failure := repo.Branch(ctx); failure == nil && path.Base(text) == name {
			item.Warning = fmt.Sprintf("this is only the last commit of %s; all that your branch changes is git:branch", text)
		}
	}
	return view.Resolution(item, err)
}

// Prepare implements [providers.Source].
func (s source) Prepare(ctx context.Context, id string) (providers.Prepared, error) {
	return view.Lazy(s.item(ctx, id))
}
