package paths

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mentionls/mentionls/internal/cores"
)

// soloTime is how long a scan runs before it is worth waking the other cores.
const soloTime = 100 * time.Microsecond

// candidate is a match that may reach the page.
type candidate struct {
	rank rank
	position
	typo  bool
	split uint8
}

func (c candidate) compare(other candidate) int {
	if c.rank != other.rank {
		return cmp.Compare(other.rank, c.rank)
	}
	// The rest chooses between two ways of one entry, so that it does not matter which was tried first.
	return cmp.Or(c.position.compare(other.position), cmp.Compare(c.split, other.split), cmp.Compare(count(other.typo), count(c.typo)))
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// bestOfEach sorts candidates, and keeps each entry's first.
func bestOfEach(found []candidate, limit int) []candidate {
	slices.SortFunc(found, candidate.compare)
	seen := make(map[position]bool, min(len(found), limit))
	found = slices.DeleteFunc(found, func(c candidate) bool {
		drop := len(seen) >= limit || seen[c.position]
		if !drop {
			seen[c.position] = true
		}
		return drop
	})
	return found
}

// scan is one run of a plan over a table. A task is one round over the boosted entries
// or over one segment. The best tiers come first, so that a full page spares the costly passes.
type scan struct {
	table  *Table
	plan   *plan
	query  Query
	rounds []round
	next   atomic.Int64
	// floor is a rank that the last of the page is known to reach.
	floor atomic.Uint64
}

func (t *Table) scan(ctx context.Context, p *plan, q Query) ([]candidate, error) {
	s := &scan{table: t, plan: p, query: q, rounds: p.rounds()}
	first := s.newWorker()
	workers := []*worker{first}
	for start := time.Now(); ctx.Err() == nil && first.runTask(); {
		if time.Since(start) > soloTime {
			workers = s.finishTogether(ctx, first)
		}
	}
	var found []candidate
	for _, w := range workers {
		found = append(found, w.found...)
	}
	return bestOfEach(found, q.Limit), ctx.Err()
}

func (s *scan) finishTogether(ctx context.Context, first *worker) []*worker {
	drain := func(w *worker) {
		for more := true; more && ctx.Err() == nil; {
			more = w.runTask()
		}
	}
	workers := []*worker{first}
	var helping sync.WaitGroup
	for range max(min(cores.Count(), len(s.table.segments)), 1) - 1 {
		w := s.newWorker()
		workers = append(workers, w)
		helping.Go(func() { drain(w) })
	}
	drain(first)
	helping.Wait()
	return workers
}
