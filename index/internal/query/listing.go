package query

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/secret"
)

// maxCandidates is how many places beyond a page are named.
const maxCandidates = 10

// listing is the whole answer to a query, found as far as its pages have needed.
type listing struct {
	searcher *Searcher
	// about holds what every page says. Its hint is for an empty answer only.
	about capabilities.SearchResult
	// complete, if set, gives a match that is about to be shown its final hits.
	// It returns nil if the file no longer matches.
	complete func(context.Context, *match) *match
	// relate, if set, finds what is related to the first page's best match.
	relate func(context.Context, *match) []capabilities.Related

	// extend, if set, finds further matches until there are more than count in all, and adds them to total.
	extend func(ctx context.Context, total *tally, count int) (found []*match, more bool, err error)

	mu      sync.Mutex // guards the fields below, and is held while extend runs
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
func (e *Searcher) listOf(matches []*match) *listing {
	var total tally
	for _, m := range matches {
		total.add(m.file, outcome{match: m})
	}
	return &listing{searcher: e, matches: matches, waves: []waveEnd{{tally: total}}}
}

// reach finds more than count matches, if there are that many.
func (l *listing) reach(ctx context.Context, count int) ([]*match, waveEnd, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waves == nil || len(l.matches) <= count && l.waves[len(l.waves)-1].unfinished {
		var end waveEnd
		if l.waves != nil {
			end = l.waves[len(l.waves)-1]
		}
		found, more, err := l.extend(ctx, &end.tally, count)
		if err != nil {
			return nil, waveEnd{}, err
		}
		end.unfinished = more
		l.matches, l.waves = append(l.matches, found...), append(l.waves, end)
	}
	end := l.waves[len(l.waves)-1]
	if at := slices.IndexFunc(l.waves, func(w waveEnd) bool { return w.files > count }); at >= 0 {
		end = l.waves[at]
	}
	return l.matches[:end.files], end, nil
}

// page returns up to limit matches, starting at a position in the listing.
func (l *listing) page(ctx context.Context, from, limit int) (Page, error) {
	l.searcher.disk.Expire()
	result := l.about
	result.Groups = []capabilities.Group{}
	var (
		matches, shown []*match
		counts         waveEnd
	)
	to, gone := from, 0
	// Files that no longer match are left out, and the next ones take their places.
	for more := true; more; more = len(shown) < limit && to < len(matches) {
		var err error
		if matches, counts, err = l.reach(ctx, to+limit-len(shown)); err != nil {
			return Page{}, err
		}
		batch := matches[to:min(to+limit-len(shown), len(matches))]
		finished, err := l.finish(ctx, batch)
		if err != nil {
			return Page{}, err
		}
		for i, m := range finished {
			result.Total -= batch[i].count
			if m == nil {
				gone++
				continue
			}
			result.Total += m.count
			shown = append(shown, m)
		}
		to += len(batch)
	}
	result.Total, result.Files = result.Total+counts.lines, counts.files-gone
	result.Partial = result.Partial || counts.unfinished || counts.capped || counts.failures > 0
	if counts.failures > 0 {
		failed := indexer.AndOthers(counts.firstFailed, counts.failures)
		result.Note = phrase.Notes(result.Note, fmt.Sprintf("%s could not be searched: %v", failed, counts.firstFailure))
	}
	for _, m := range shown {
		result.Groups = append(result.Groups, m.group())
		result.Shown += len(m.hits)
	}
	if len(matches) > gone {
		result.Hint = ""
	}
	if from > 0 {
		l.noteChanges(&result.Freshness, matches[from:to])
	} else if len(shown) > 0 && l.relate != nil {
		result.Related = l.relate(ctx, shown[0])
	}
	page := Page{Result: result}
	if to < len(matches) {
		page.Result.Candidates, page.Result.Truncated = candidatesOf(matches[to:]), true
		page.Next = func(ctx context.Context, limit int) (Page, error) {
			var t turn
			defer t.leave()
			if err := t.take(ctx); err != nil {
				return Page{}, err
			}
			return l.page(ctx, to, max(limit, 1))
		}
	}
	return page, ctx.Err()
}

// noteChanges marks a later page as stale if some of its files were written after the search began.
func (l *listing) noteChanges(freshness *capabilities.Freshness, matches []*match) {
	for _, m := range matches {
		if !m.file.Known {
			continue
		}
		if _, stamp, err := l.searcher.disk.Stat(m.file.Path); err != nil || stamp != m.file.Stamp {
			freshness.Behind++
		}
	}
	if freshness.Behind > 0 && freshness.State == capabilities.Fresh {
		freshness.State = capabilities.Stale
	}
}

func (m *match) group() capabilities.Group {
	hits := make([]capabilities.Hit, len(m.hits))
	for i := range m.hits {
		hits[i] = m.hits[i].public()
	}
	return capabilities.Group{Path: m.file.Path, Score: rounded(m.score), Capped: m.count > maxHits, Hits: hits}
}

// finish does the work that only the matches on show deserve. It works on copies.
func (l *listing) finish(ctx context.Context, matches []*match) ([]*match, error) {
	shown := make([]*match, len(matches))
	parse := affordable(matches)
	err := cores.Each(ctx, l.searcher.workers, len(matches), func(_, i int) error {
		m := new(*matches[i])
		if l.searcher.disk.Restricted(m.file.Path) {
			return nil // The rules have changed since the first page.
		}
		m.hits = slices.Clone(m.hits)
		if l.complete != nil {
			m = l.complete(ctx, m)
		}
		if m == nil {
			return nil
		}
		if !m.outlined && len(m.hits) > 0 {
			setContext(m.hits, l.searcher.cheapOutline(ctx, m, i < parse))
		}
		for h := range m.hits {
			// A file that was known to be clean may have been written while it was read.
			if !l.searcher.disk.Allowed(m.file.Path) {
				m.hits[h].Text, _ = secret.MaskString(m.hits[h].Text, secret.Source)
			}
			m.hits[h].shorten()
		}
		shown[i] = m
		return nil
	})
	return shown, err
}

func candidatesOf(matches []*match) (places []string) {
	for _, m := range matches[:min(len(matches), maxCandidates)] {
		line := 1
		if len(m.hits) > 0 {
			line = m.hits[0].Line
		}
		places = append(places, fmt.Sprintf("%s:%d", m.file.Path, line))
	}
	return places
}

func rounded(score float64) float64 { return math.Round(score*1e4) / 1e4 }
