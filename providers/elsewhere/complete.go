package elsewhere

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// rows returns the first so many rows of one stretch of a list, or all there are.
type rows func(ctx context.Context, count int) ([]capabilities.Item, error)

// completion is one list in the making.
type completion struct {
	*Source
	catalog   *Catalog
	query     providers.Query
	stretches []rows
	freshness capabilities.Freshness
	// failure says what the list lacks, if anything.
	failure error
}

// Complete implements [providers.Source].
func (s *Source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	catalog, failure := s.shelf.Catalog(ctx, s.view, false)
	if catalog == nil {
		return providers.Page{}, failure
	}
	c := &completion{Source: s, catalog: catalog, query: query, failure: failure}
	if err := c.plan(ctx); err != nil {
		return providers.Page{}, err
	}
	same := func(item capabilities.Item) capabilities.Item { return item }
	page, err := view.Pager[capabilities.Item]{First: c.first, Item: same, Freshness: c.freshness}.Page(ctx, query.Limit)
	page.Failure = c.failure
	return page, err
}

func (c *completion) first(ctx context.Context, count int) (items []capabilities.Item, err error) {
	for _, stretch := range c.stretches {
		if len(items) >= count {
			break
		}
		more, err := stretch(ctx, count)
		if err != nil {
			return nil, err
		}
		more = slices.DeleteFunc(slices.Clone(more), func(item capabilities.Item) bool {
			return !c.query.AllowsKind(item.Kind) || c.query.Types != nil && item.Kind != capabilities.KindFile
		})
		items = view.Distinct(append(items, more...), func(item capabilities.Item) string { return item.Ref.ID })
	}
	return items[:min(len(items), count)], ctx.Err()
}

func (c *completion) addItems(items ...capabilities.Item) {
	c.stretches = append(c.stretches, func(context.Context, int) ([]capabilities.Item, error) { return items, nil })
}

func (c *completion) addTrees(least index.Strength) {
	c.stretches = append(c.stretches, func(ctx context.Context, count int) ([]capabilities.Item, error) {
		trees, err := c.catalog.matching(ctx, c.query.Text, least, count)
		return c.treeItems(trees), err
	})
}

// plan settles what the list is made of.
func (c *completion) plan(ctx context.Context) error {
	text := c.query.Text
	spots, isBare := c.catalog.split(text, c.view.Home().Path)
	if len(spots) == 1 && !isBare {
		err := c.addInside(ctx, spots[0].tree, spots[0].rest)
		// One tree's name may start another's, as those of Go's modules do.
		for _, other := range c.catalog.Trees {
			if other.Name != "" && strings.HasPrefix(other.Name, text) {
				c.addItems(topItem(c.id, other))
			}
		}
		return err
	}
	if text == "" {
		c.addFrames(ctx)
	}
	if isBare {
		for _, at := range spots {
			c.addItems(topItem(c.id, at.tree))
		}
		spots = nil
	}
	c.addTrees(index.Strong)
	err := c.addFiles(ctx, spots)
	c.addTrees(index.Weak)
	return err
}

// addFiles lists the files that the text may mean, where it leads into no one tree. spots are the trees that share its start.
func (c *completion) addFiles(ctx context.Context, spots []spot) error {
	if finder, ok := c.shelf.(Finder); ok {
		c.addFound(ctx, finder)
		return nil
	}
	if len(spots) > 1 {
		// Several of Python's distributions may fill one package.
		for _, at := range spots[:min(len(spots), maxTried)] {
			if t, err := c.open(ctx, at.tree, Need{Matching, at.rest}); err == nil {
				c.addMatches(t, at.rest)
			}
		}
		return ctx.Err()
	}
	return c.addInLikeliest(ctx)
}

// addInside lists what the text after a tree's name matches.
func (c *completion) addInside(ctx context.Context, in *Tree, text string) error {
	if in.Absent != nil {
		return errors.New(in.Absent.Error()) // Without a code, it is shown beside the list and fails no request.
	}
	folder, name, hasName := strings.Cut(text, "#")
	isOfFolder := hasName && folder == ""
	var t *tree
	if !isOfFolder {
		var err error
		if t, err = c.open(ctx, in, Need{Matching, folder}); err != nil {
			return err
		}
		folder = strings.TrimSuffix(folder, "/")
		entry, err := t.Snapshot.Lookup(folder)
		isOfFolder = hasName && err == nil && entry.Folder
	}
	if isOfFolder {
		items, freshness, err := c.definitionItems(ctx, in, folder, name)
		c.addItems(items...)
		c.freshness = freshness
		return err
	}
	if text == "" && in.Name != "" {
		c.addItems(topItem(c.id, in))
	}
	c.freshness = t.inner.PathFreshness()
	if t.Building {
		c.freshness.State = capabilities.Building
	}
	c.addMatches(t, text)
	return nil
}

func (c *completion) addMatches(t *tree, text string) {
	c.stretches = append(c.stretches, func(ctx context.Context, count int) ([]capabilities.Item, error) {
		asked := c.query
		asked.Text, asked.Limit, asked.Open = text, count, nil
		page, err := t.files().Complete(ctx, asked)
		return t.items(page.Items), err
	})
}

// addInLikeliest takes the text up to a slash for a tree's name that was cut short, as in "padl/str".
func (c *completion) addInLikeliest(ctx context.Context) error {
	const maxSlashes = 4
	text := c.query.Text
	if !strings.ContainsAny(text, "/#") {
		return ctx.Err()
	}
	if named, _ := c.catalog.matching(ctx, text, index.Strong, 1); len(named) > 0 && !strings.HasSuffix(text, "/") {
		return nil
	}
	var best *Tree
	rest := ""
	for end, slashes := 1, 0; end < len(text) && slashes < maxSlashes; end++ {
		if text[end] != '/' && text[end] != '#' {
			continue
		}
		slashes++
		if trees, _ := c.catalog.matching(ctx, text[:end], index.Strong, 1); len(trees) > 0 && trees[0].Absent == nil {
			best, rest = trees[0], strings.TrimPrefix(text[end:], "/")
		}
	}
	if best == nil {
		return ctx.Err()
	}
	return c.addInside(ctx, best, rest)
}

// addFound lists the files of all trees whose names match.
func (c *completion) addFound(ctx context.Context, finder Finder) {
	paths, failure := finder.Find(ctx, c.catalog, c.query.Text)
	if failure != nil {
		c.failure = failure
	}
	if paths == nil {
		return
	}
	all := c.view.Current().Beside(index.Tree{Listing: index.NewListing(paths), RuleTexts: map[string]string{}})
	t := &tree{Tree: &Tree{}, inner: c.view.Only(all), prefix: c.id}
	c.stretches = append(c.stretches, func(ctx context.Context, count int) (items []capabilities.Item, err error) {
		entryOf := func(e index.Entry) view.Entry { return view.Entry{Root: t.inner.Current(), Entry: e} }
		keep := func(e index.Entry) bool { return c.catalog.holds(e.Path) && view.Passes(c.query.Filter, entryOf(e)) }
		ranking, err := all.Match(ctx, index.Query{Text: strings.TrimSuffix(c.query.Text, "/"), Keep: keep})
		if err != nil {
			return nil, err
		}
		matches, err := ranking.Top(ctx, count)
		for _, m := range matches {
			item := t.inner.Item(entryOf(m.Entry), nil)
			// Only the files that matched were fetched, so a folder's count would be too low.
			item.Matches, item.ChildCount = view.Spans(m.Path, m.Spans()), nil
			items = append(items, t.item(item))
		}
		return items, err
	})
}

// addFrames lists the functions of libraries that the prompt's traces pass through, the innermost first.
func (c *completion) addFrames(ctx context.Context) {
	const maxFrames, maxFunctionLines = 8, 300
	if _, ok := c.shelf.(Speller); !ok {
		return
	}
	frames := resolve.New(c.view, nil).LibraryFrames(ctx, c.query.Prompt)
	if strings.Contains(c.query.Prompt, "most recent call last") {
		slices.Reverse(frames)
	}
	for _, frame := range frames[:min(len(frames), maxFrames)] {
		found, ok := c.atFrame(ctx, frame)
		if !ok || found.Item.Restricted {
			continue
		}
		inner := found.tree.inner
		entry, _ := inner.Lookup(view.Place{Root: inner.Current(), Path: found.Item.Path})
		// A file that cannot be read or outlined is offered at the frame's own line.
		_, text, _ := inner.Text(entry.Place())
		outline, _ := inner.Outline(ctx, entry)
		holder, _ := excerpt.Split(text).HolderOf(outline.Symbols, frame.Range.StartLine)
		found.Item.Reason = "in the trace"
		if holder.IsFunction && holder.Lines.EndLine-holder.Lines.StartLine <= maxFunctionLines {
			found.Item.Range, found.Item.Reason = &holder.Lines, phrase.Join(", ", holder.Name, found.Item.Reason)
		}
		c.addItems(found.tree.item(*found.Item))
	}
}
