// Package git is the source of a repository's uncommitted changes, commits, branches and tags.
//
// An id is "changes", "staged", a commit's full hash, or the name of a revision.
package git

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/view"
	"github.com/mentionls/mentionls/providers"
)

// sourceID is the source's id, and its prefix.
const sourceID = "git"

const (
	changes = "changes"
	staged  = "staged"
	// mostCommits is how far back commits are listed, and found by their subjects. A hash finds any.
	mostCommits = 5000
	// shortHash is long enough to stay unique in the largest repositories.
	shortHash, shortestHash = 12, 4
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
	detail := "all that is not committed"
	if id == staged {
		detail = "what the next commit would hold"
	}
	return view.Group(capabilities.Ref{Source: sourceID, ID: id}, id, detail, mention.FormatSource(sourceID, id))
}

func commitItem(c gitrepo.Commit) capabilities.Item {
	short := c.Hash[:min(len(c.Hash), shortHash)]
	item := capabilities.Item{Kind: capabilities.KindCommit, Ref: capabilities.Ref{Source: sourceID, ID: c.Ref}}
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
	commits, err := s.view.Current().Commits(ctx, mostCommits)
	for _, commit := range commits {
		if !isGroup(commit.Ref) {
			items = append(items, commitItem(commit))
		}
	}
	return items, err
}

// Complete implements [providers.Source].
func (s source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	all, err := s.all(ctx)
	if err != nil {
		return providers.Page{}, err
	}
	items, err := view.RankItems(ctx, all, query.Text)
	if err != nil {
		return providers.Page{}, err
	}
	// A hash, or an expression such as HEAD~2, is in no list.
	isHash := len(query.Text) >= shortestHash && strings.Trim(strings.ToLower(query.Text), "0123456789abcdef") == ""
	if isHash || strings.HasPrefix(query.Text, "HEAD") || strings.ContainsAny(query.Text, "~^") {
		if item, err := s.item(ctx, query.Text); err == nil {
			items = view.Distinct(slices.Insert(items, 0, item), func(item capabilities.Item) string { return item.Ref.ID })
		}
	}
	return view.PageOfItems(ctx, items, query.List)
}

// item returns what an id, or any revision, names.
func (s source) item(ctx context.Context, id string) (capabilities.Item, error) {
	if isGroup(id) {
		return group(id), nil
	}
	commit, err := s.view.Current().Commit(ctx, id)
	if errors.Is(err, gitrepo.ErrNoSuchRevision) {
		return capabilities.Item{}, capabilities.Errorf(capabilities.NotFound, "%.200q is not a commit, a branch or a tag", id)
	} else if err != nil {
		return capabilities.Item{}, err
	}
	if len(id) < shortestHash || !strings.HasPrefix(commit.Hash, strings.ToLower(id)) {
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
	return view.Resolution(s.item(ctx, text))
}

// Read implements [providers.Source]. The content is a patch.
func (s source) Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	var patch string
	var err error
	if isGroup(id) {
		patch, err = s.view.Current().Diff(ctx, id == staged)
	} else {
		patch, err = s.view.Current().Show(ctx, id)
	}
	if errors.Is(err, gitrepo.ErrNoSuchRevision) {
		return capabilities.ReadResult{}, nil
	} else if err != nil {
		return capabilities.ReadResult{}, err
	}
	result := providers.ReadBytes([]byte(strings.ReplaceAll(patch, "\x00", "\ufffd")), window)
	result.Mime = "text/x-diff"
	return result, nil
}

// Prepare implements [providers.Source].
func (s source) Prepare(ctx context.Context, id string) (providers.Prepared, error) {
	return view.Lazy(s.item(ctx, id))
}
