package query

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/cores"
)

const (
	// maxHits is how many lines one file shows.
	maxHits = 50
	// maxCountedLines is how far matching lines are counted before a page is answered.
	maxCountedLines = 10_000
	// maxParsedBytes limits how much code is parsed before a page is answered. It takes a few seconds.
	maxParsedBytes = 8 << 20
)

// match is a file that answers a query.
type match struct {
	file  *indexer.File
	score float64
	// count is the number of matching lines, of which hits has the first or the best.
	count int
	hits  []hit
	// size and state are of the text that the hits are from; state only if its checksum is known.
	size  int64
	state fulltext.File
	// outlined says that the hits have their context.
	outlined bool
	// symbols are the definitions that matched, best first, where that is what was asked.
	symbols []scoredSymbol
}

type scoredSymbol struct {
	outline.Symbol
	score float64
}

func bestFirst(a, b *match) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.file.Rank, b.file.Rank), strings.Compare(a.file.Path, b.file.Path))
}

// outcome is what came of examining one file.
type outcome struct {
	match  *match
	parsed int
	// failure says why the file could not be searched.
	failure error
}

// sweep examines files in order, a wave at a time.
type sweep struct {
	workers int
	rest    []*indexer.File
	// maxFiles, if set, is how many matching files are counted before a page is answered.
	maxFiles int
	// admits is the quick test, and examine the full one.
	admits  func(*indexer.File) bool
	examine func(context.Context, *indexer.File) outcome
}

// putFirst returns the files that pass a test and then the others, both in the order that they had.
func putFirst(files []*indexer.File, test func(*indexer.File) bool) []*indexer.File {
	var first []*indexer.File
	others := make([]*indexer.File, 0, len(files))
	for _, file := range files {
		if test(file) {
			first = append(first, file)
		} else {
			others = append(others, file)
		}
	}
	return append(first, others...)
}

// tally is the sum of some outcomes.
type tally struct {
	lines, files, parsed int
	capped               bool
	failures             int
	firstFailed          string
	firstFailure         error
}

func (t *tally) add(file *indexer.File, o outcome) {
	t.parsed += o.parsed
	if o.match != nil {
		t.lines, t.files = t.lines+o.match.count, t.files+1
		t.capped = t.capped || o.match.count > maxHits
	}
	if o.failure != nil && !indexer.IsAbsent(o.failure) {
		t.failures++
		if t.failures == 1 {
			t.firstFailed, t.firstFailure = file.Path, o.failure
		}
	}
}

var errEnough = errors.New("the wave is complete")

// wave examines files until enough says so, and returns the matches best first.
// It ends at the same file however the work was shared out. What it finds is added to total.
func (s *sweep) wave(ctx context.Context, total *tally, enough func(tally) bool) ([]*match, error) {
	// Short strides keep the workers on the same few files, so little is done past the end.
	stride := min(32, 1+len(s.rest)/1024)
	type examined struct {
		at int
		outcome
	}
	var (
		mu       sync.Mutex
		outcomes []examined
		running  tally
	)
	err := cores.Each(ctx, s.workers, (len(s.rest)+stride-1)/stride, func(_, i int) (err error) {
		for at := i * stride; at < min((i+1)*stride, len(s.rest)); at++ {
			if !s.admits(s.rest[at]) {
				continue
			}
			if o := s.examine(ctx, s.rest[at]); o.match != nil || o.parsed > 0 || o.failure != nil {
				mu.Lock()
				outcomes = append(outcomes, examined{at, o})
				running.add(s.rest[at], o)
				if enough(running) {
					err = errEnough
				}
				mu.Unlock()
			}
		}
		return err
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	slices.SortFunc(outcomes, func(a, b examined) int { return a.at - b.at })
	var matches []*match
	var counted tally
	end := len(s.rest)
	for _, o := range outcomes {
		counted.add(s.rest[o.at], o.outcome)
		total.add(s.rest[o.at], o.outcome)
		if o.match != nil {
			matches = append(matches, o.match)
		}
		if enough(counted) {
			end = o.at + 1
			break
		}
	}
	s.rest = s.rest[end:]
	slices.SortFunc(matches, bestFirst)
	return matches, nil
}

// extend is the sweep as a listing's source of matches. It goes on past the page, to count lines.
func (s *sweep) extend(ctx context.Context, total *tally, count int) ([]*match, bool, error) {
	before := total.files
	found, err := s.wave(ctx, total, func(t tally) bool {
		return before+t.files > count && (t.lines > maxCountedLines || t.parsed > maxParsedBytes || s.maxFiles > 0 && t.files > s.maxFiles)
	})
	return found, len(s.rest) > 0, err
}
