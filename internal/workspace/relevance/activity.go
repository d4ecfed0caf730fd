package relevance

import (
	"cmp"
	"context"
	"slices"

	"github.com/mentionls/mentionls/internal/history"
)

// These signals follow what the user is doing, and need no prompt.

// maxListed limits the used paths, and the changed ones, that count.
const maxListed = 1000

// used favours what was mentioned lately or often. Paths of equal weight get equal strengths.
func used(_ context.Context, in *input, add addFunc) {
	uses := in.history.LatestUses()
	uses = slices.Clone(uses[:min(len(uses), maxListed)])
	slices.SortFunc(uses, func(a, b history.Use) int { return cmp.Compare(b.Weight, a.Weight) })
	place := 0
	for i, use := range uses {
		if i > 0 && use.Weight < uses[i-1].Weight {
			place = i
		}
		add(use.Path, fading(place, 10), "")
	}
}

// changed favours what differs from HEAD. The more files do, the less that says of each.
func changed(_ context.Context, in *input, add addFunc) {
	if in.changes == nil {
		return
	}
	files := in.changes.Files[:min(len(in.changes.Files), maxListed)]
	for _, change := range files {
		add(change.Path, fading(len(files), 50), "")
	}
}

func open(_ context.Context, in *input, add addFunc) {
	for place, path := range in.open {
		add(path, fading(place, 10), "open")
	}
}

// fading is 1 for the first place, and a half at the place given.
func fading(place, half int) float64 { return float64(half) / float64(half+place) }
