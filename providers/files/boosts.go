package files

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/history"
	"github.com/mentionls/mentionls/internal/project"
)

const (
	// maxBoosted limits the used paths, and the changed ones, that each keystroke weighs one by one.
	maxBoosted = 1000
	// smallTree is the number of entries up to which git status is quick enough for a keystroke to wait on it.
	smallTree = 10_000
)

// cachedBoosts holds the boosts that follow from one history and one list of changes.
type cachedBoosts struct {
	history *history.State
	changes *project.ChangeList
	boosts  *index.Boosts
}

// boostsOf lifts the files that the user mentioned lately, and those that differ from HEAD.
func boostsOf(ctx context.Context, s *project.Snapshot, wait bool) *index.Boosts {
	now := cachedBoosts{history: s.History(ctx)}
	if wait && s.State().Files+s.State().Directories <= smallTree {
		now.changes = s.ChangeList(ctx, project.Forever)
	} else if !s.OneShot() {
		now.changes = s.ChangeList(ctx, 0)
	}
	cache := project.Cache[atomic.Pointer[cachedBoosts]](s)
	if last := cache.Load(); last != nil && last.history == now.history && last.changes == now.changes {
		return last.boosts
	}
	byPath := usedBoosts(now.history.Uses())
	if now.changes != nil {
		for _, change := range now.changes.Files[:min(len(now.changes.Files), maxBoosted)] {
			byPath[change.Path] = index.Boost{Used: byPath[change.Path].Used, Changed: true}
		}
	}
	now.boosts = index.NewBoosts(byPath)
	cache.Store(&now)
	return now.boosts
}

// usedBoosts gives each distinct weight a level of its own, from the top, until the levels run out.
func usedBoosts(uses []history.Use) map[string]index.Boost {
	uses = slices.Clone(uses[:min(len(uses), maxBoosted)])
	slices.SortFunc(uses, func(a, b history.Use) int { return cmp.Compare(b.Weight, a.Weight) })
	byPath, level := map[string]index.Boost{}, uint8(index.MaxUsed)
	for i, use := range uses {
		if i > 0 && use.Weight < uses[i-1].Weight && level > 1 {
			level--
		}
		byPath[use.Path] = index.Boost{Used: level}
	}
	return byPath
}
