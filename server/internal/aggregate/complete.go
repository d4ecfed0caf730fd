package aggregate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/paging"
	"github.com/mentionls/mentionls/providers"
)

// Page is one page of any list.
type Page[R any] = paging.Page[R]

// completion is a page of matches from several sources.
type completion = Page[capabilities.CompleteResult]

// Timeout says how long completion waits for a source, alone or among others. Zero means no limit.
type Timeout func(source providers.Source, alone bool) time.Duration

// feed is the rest of one source's list. It is copied for each page, so that a cursor can be used twice.
type feed struct {
	id      string
	timeout time.Duration
	items   []capabilities.Item
	next    func(ctx context.Context, limit int) (providers.Page, error)
}

// Complete asks the named sources, or else the one that the query's prefix names, or else
// the fallback. A connection that lacks the fallback has all its sources asked.
func (s Sources) Complete(ctx context.Context, named []string, fallback string, query providers.Query, timeout Timeout) (Page[capabilities.CompleteResult], error) {
	chosen, err := s.choose(named, fallback, &query)
	if err != nil {
		return completion{}, err
	}
	feeds := make([]feed, len(chosen))
	for i, source := range chosen {
		if err := checkProvenance(source.Info(), query.Provenance); err != nil {
			return completion{}, err
		}
		feeds[i] = feed{id: source.Info().ID, timeout: timeout(source, len(chosen) == 1),
			next: func(ctx context.Context, _ int) (providers.Page, error) { return source.Complete(ctx, query) }}
	}
	return merge(ctx, feeds, capabilities.Freshness{State: capabilities.Fresh}, query.Limit)
}

func (s Sources) choose(named []string, fallback string, query *providers.Query) (Sources, error) {
	var chosen Sources
	for i, id := range named {
		source, err := s.ByID(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(named[:i], id) {
			chosen = append(chosen, source)
		}
	}
	among := chosen
	if len(named) == 0 {
		among = s
	}
	if source, rest, ok := among.ByPrefix(query.Text); ok {
		query.Text = rest
		return Sources{source}, nil
	}
	if len(named) > 0 {
		return chosen, nil
	}
	if source, err := s.ByID(fallback); err == nil {
		return Sources{source}, nil
	}
	return s, nil
}

func checkProvenance(info capabilities.SourceInfo, p *capabilities.Provenance) error {
	if p == nil {
		return nil
	}
	for dimension, ids := range map[string][]string{"agents": p.Agents, "members": p.Members} {
		if ids != nil && !slices.Contains(info.Capabilities.Provenance, dimension) {
			return capabilities.Errorf(capabilities.FilterUnsupported, "the source %s cannot filter by provenance.%s; leave out one or the other", info.ID, dimension)
		}
	}
	return nil
}

// answer is what came of asking one feed for more.
type answer struct {
	page providers.Page
	err  error
}

// merge fills a page. Each source gets an equal share of it, and what one does not need goes to the others.
func merge(ctx context.Context, feeds []feed, freshness capabilities.Freshness, limit int) (completion, error) {
	feeds = slices.Clone(feeds)
	result := capabilities.CompleteResult{Items: []capabilities.Item{}, Freshness: freshness}
	for i, a := range askAll(ctx, feeds, limit) {
		f := &feeds[i]
		if a == nil {
			continue
		}
		if err := ctx.Err(); err != nil {
			return completion{}, err
		}
		f.items, f.next = joined(f.items, a.page.Items), a.page.Next
		if state := a.page.Freshness.State; state != "" && state != capabilities.Fresh {
			result.Freshness = a.page.Freshness
		}
		result.Errors = append(result.Errors, PartialFailure(f.id, a.page)...)
		switch code := capabilities.CodeOf(a.err); {
		case a.err == nil:
		case code == "" || code == capabilities.SourceFailed:
			result.Errors = append(result.Errors, capabilities.SourceError{Source: f.id, Code: capabilities.SourceFailed, Message: a.err.Error()})
		case code == capabilities.AuthorizationRequired || len(feeds) > 1 && code != capabilities.OutsideWorkspace:
			result.Errors = append(result.Errors, capabilities.SourceError{Source: f.id, Code: code, Message: a.err.Error()})
		default:
			return completion{}, a.err
		}
	}
	for i, share := range shares(feeds, limit) {
		result.Items, feeds[i].items = joined(result.Items, feeds[i].items[:share]), feeds[i].items[share:]
	}
	page := completion{Result: result}
	if slices.ContainsFunc(feeds, func(f feed) bool { return len(f.items) > 0 || f.next != nil }) {
		page.Next = func(ctx context.Context, limit int) (completion, error) {
			return merge(ctx, feeds, result.Freshness, limit)
		}
	}
	return page, nil
}

// PartialFailure returns the error of a page for which a part of its source did not answer, or none.
func PartialFailure(source string, page providers.Page) []capabilities.SourceError {
	if page.Failure == nil {
		return nil
	}
	return []capabilities.SourceError{{Source: source, Code: cmp.Or(capabilities.CodeOf(page.Failure), capabilities.SourceFailed), Message: page.Failure.Error()}}
}

// shares deals out a page's places to the feeds in turn, for as long as they have items.
func shares(feeds []feed, limit int) []int {
	taken := make([]int, len(feeds))
	for before := -1; limit > 0 && limit != before; {
		before = limit
		for i, f := range feeds {
			if limit > 0 && taken[i] < len(f.items) {
				taken[i], limit = taken[i]+1, limit-1
			}
		}
	}
	return taken
}

// askAll asks, at the same time, each feed that has less than a page at hand.
func askAll(ctx context.Context, feeds []feed, limit int) []*answer {
	answers := make([]*answer, len(feeds))
	waits := make([]func() answer, len(feeds))
	for i, f := range feeds {
		if f.next != nil && len(f.items) < limit {
			waits[i] = f.ask(ctx, limit-len(f.items))
		}
	}
	for i, wait := range waits {
		if wait != nil {
			answers[i] = new(wait())
		}
	}
	return answers
}

// ask starts on a feed's next page, and returns the way to wait for it. A
// source that passes its timeout is cancelled and left to end by itself, so that even
// one that ignores its context holds up nothing.
func (f feed) ask(ctx context.Context, limit int) (wait func() answer) {
	get := func(ctx context.Context) answer {
		page, err := f.next(ctx, limit)
		if err != nil {
			return answer{err: err}
		}
		return answer{page: page}
	}
	if f.timeout == 0 {
		return func() answer { return get(ctx) }
	}
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	done := make(chan answer, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- answer{err: fmt.Errorf("the source panicked: %v", cause)}
			}
		}()
		done <- get(ctx)
	}()
	return func() answer {
		defer cancel()
		a := answer{err: context.DeadlineExceeded}
		select {
		case a = <-done:
		case <-ctx.Done():
			if len(done) > 0 {
				a = <-done
			}
		}
		if errors.Is(a.err, context.DeadlineExceeded) {
			a.err = fmt.Errorf("it gave no answer within %v; ask again, or browse it", f.timeout)
		}
		return a
	}
}

// joined returns one list after the other. It changes neither, and copies only if both have items.
func joined(first, second []capabilities.Item) []capabilities.Item {
	if len(first) == 0 && len(second) > 0 {
		return slices.Clip(second)
	}
	return append(slices.Clip(first), second...)
}
