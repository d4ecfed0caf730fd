package query

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
)

// mostCandidates is how many places beyond a page are named.
const mostCandidates = 10

// listing is the whole answer to a query, found as far as its pages have needed.
type listing struct {
	engine *Engine
	// about holds what every page says. Its hint is for an empty answer only.
	about Result
	// complete, if set, gives a match that is about to be shown its final hits.
	complete func(context.Context, *match) *match
	// relate, if set, finds what is related to the first page's best match.
	relate func(context.Context, *match) []Related

	mu      sync.Mutex
	sweep   *sweep // guarded by mu; nil if matches is all there is
	matches []*match
	waves   []waveEnd
}

// waveEnd is the counts as they stood after a wave. A page reports those of the
// wave that it needed, so it is the same whenever it is asked for.
type waveEnd struct {
	tally
	unfinished bool
}

// listOf returns the listing of matches that are all found and in order.
func (e *Engine) listOf(matches []*match) *listing {
	var total tally
	for _, m := range matches {
		total.add(m.entry, outcome{match: m})
	}
	return &listing{engine: e, matches: matches, waves: []waveEnd{{tally: total}}}
}

// reach finds more than count matches, if there are that many.
func (l *listing) reach(ctx context.Context, count int) ([]*match, waveEnd, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sweep != nil && (l.waves == nil || len(l.matches) <= count && len(l.sweep.rest) > 0) {
		var end waveEnd
		if l.waves != nil {
			end = l.waves[len(l.waves)-1]
		}
		found, err := l.sweep.wave(ctx, &end.tally, func(t tally) bool {
			return len(l.matches)+t.files > count && (t.lines > mostLines || t.parsed > mostParsed)
		})
		if err != nil {
			return nil, waveEnd{}, err
		}
		end.unfinished = len(l.sweep.rest) > 0
		l.matches, l.waves = append(l.matches, found...), append(l.waves, end)
	}
	end := l.waves[len(l.waves)-1]
	if at := slices.IndexFunc(l.waves, func(w waveEnd) bool { return w.files > count }); at >= 0 {
		end = l.waves[at]
	}
	return l.matches[:end.files], end, nil
}

func (l *listing) page(ctx context.Context, from, limit int) (Result, error) {
	limit = max(limit, 1)
	matches, counts, err := l.reach(ctx, from+limit)
	if err != nil {
		return Result{}, err
	}
	to := min(from+limit, len(matches))
	shown, err := l.finish(ctx, matches[from:to])
	if err != nil {
		return Result{}, err
	}
	result := l.about
	result.Total, result.Files = counts.lines, counts.files
	result.Partial = result.Partial || counts.unfinished || counts.capped || counts.failures > 0
	if counts.failures > 0 {
		result.Note = joinNotes(result.Note, fmt.Sprintf("%s could not be searched: %v", andOthers(counts.firstFailed, counts.failures), counts.firstFailure))
	}
	for i, m := range shown {
		result.Total += m.count - matches[from+i].count
		result.Groups = append(result.Groups, Group{Path: m.entry.path, Score: rounded(m.score), Capped: m.count > mostHits, Hits: m.hits})
	}
	if len(matches) > 0 {
		result.Hint = ""
	}
	if from == 0 && len(shown) > 0 && l.relate != nil {
		result.Related = l.relate(ctx, shown[0])
	}
	if to < len(matches) {
		result.Candidates = candidatesOf(matches[to:])
		result.Next = func(ctx context.Context, limit int) (Result, error) { return l.page(ctx, to, limit) }
	}
	return result, ctx.Err()
}

// finish does the work that only the matches on show deserve. It works on copies.
func (l *listing) finish(ctx context.Context, matches []*match) ([]*match, error) {
	shown := make([]*match, len(matches))
	parse := affordable(matches)
	err := inParallel(ctx, l.engine.workers, len(matches), func(_, i int) error {
		m := new(*matches[i])
		m.hits = slices.Clone(m.hits)
		if l.complete != nil {
			m = l.complete(ctx, m)
		}
		if !m.outlined && len(m.hits) > 0 {
			setContext(m.hits, l.engine.cheapOutline(ctx, m, i < parse))
		}
		for h := range m.hits {
			m.hits[h].shorten()
		}
		shown[i] = m
		return nil
	})
	return shown, err
}

func candidatesOf(matches []*match) (places []string) {
	for _, m := range matches[:min(len(matches), mostCandidates)] {
		line := 1
		if len(m.hits) > 0 {
			line = m.hits[0].Line
		}
		places = append(places, fmt.Sprintf("%s:%d", m.entry.path, line))
	}
	return places
}

func rounded(score float64) float64 { return math.Round(score*1000) / 1000 }

func joinNotes(first, second string) string {
	if first == "" {
		return second
	}
	return first + "; " + second
}
