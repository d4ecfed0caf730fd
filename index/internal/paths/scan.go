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

// keepBest cuts found down to each entry's best candidate, in order, and to a page of them.
func (w *worker) keepBest() {
	slices.SortFunc(w.found, candidate.compare)
	clear(w.seen)
	kept := w.found[:0]
	for _, c := range w.found {
		if len(kept) == w.scan.query.Limit {
			break
		}
		w.seen[c.position] = true
		if len(w.seen) > len(kept) {
			kept = append(kept, c)
		}
	}
	w.found = kept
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
	for start := time.Now(); ctx.Err() == nil && first.runTask(); {
		if time.Since(start) > soloTime {
			s.finishTogether(ctx, first)
		}
	}
	first.keepBest()
	return first.found, ctx.Err()
}

// finishTogether runs the remaining tasks on every core, and gives all that is found to the first worker.
func (s *scan) finishTogether(ctx context.Context, first *worker) {
	drain := func(w *worker) {
		for more := true; more && ctx.Err() == nil; {
			more = w.runTask()
		}
	}
	helpers := make([]*worker, max(min(cores.Count(), len(s.table.segments)), 1)-1)
	var helping sync.WaitGroup
	for i := range helpers {
		helping.Go(func() {
			helpers[i] = s.newWorker()
			drain(helpers[i])
		})
	}
	drain(first)
	helping.Wait()
	for _, helper := range helpers {
		first.found = append(first.found, helper.found...)
	}
}
