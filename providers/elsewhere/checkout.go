package elsewhere

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Checkout is the shelf of one folder that is a project in its own right, with its own index and rules. It gives a snapshot of that.
type Checkout func(ctx context.Context, need index.Need) (*project.Snapshot, error)

// Catalog implements [Shelf].
func (c Checkout) Catalog(context.Context, *view.View, bool) (*Catalog, error) {
	only := &Tree{Files: c}
	return &Catalog{Trees: []*Tree{only}, byName: map[string]*Tree{"": only}}, nil
}

// Open implements [Files].
func (c Checkout) Open(ctx context.Context, v *view.View, need Need) (Opened, error) {
	current := index.CurrentPaths
	switch {
	case need.For == Matching && !v.Wait:
		current = index.QuickScan
	case need.For == Defining:
		current = index.CurrentContent
	}
	snapshot, err := c(ctx, current)
	return Opened{Snapshot: snapshot}, err
}

// MatchDefinitions implements [Files].
func (c Checkout) MatchDefinitions(ctx context.Context, v *view.View, text string) ([]index.Definition, capabilities.Freshness, error) {
	opened, err := c.Open(ctx, v, Need{For: Matching})
	if err != nil {
		return nil, capabilities.Freshness{}, err
	}
	found, progress, err := opened.Snapshot.Definitions(ctx, text, false, v.Wait, MaxDefinitions)
	return found, progress.Freshness(), err
}

// Gather implements [Shelf].
func (c Checkout) Gather(ctx context.Context, v *view.View, _ *Catalog, _ capabilities.SearchParams) (Gathered, error) {
	need := index.FirstResults
	if v.Wait {
		need = index.CurrentContent
	}
	snapshot, err := c(ctx, need)
	return Gathered{Parts: map[string]*project.Snapshot{"": snapshot}}, err
}
