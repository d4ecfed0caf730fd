package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp/syntax"
	"strings"

	"github.com/mentionls/mentionls/index/internal/grep"
)

func (e *Engine) find(_ context.Context, q Query) (*listing, error) {
	pattern, note, err := compile(q)
	if err != nil {
		return nil, err
	}
	l := e.findPattern(e.view(q), pattern)
	l.about.Note, l.about.Hint = note, findHint(q)
	return l, nil
}

func (e *Engine) findPattern(v *view, pattern *grep.Pattern) *listing {
	return &listing{
		engine: e, sweep: e.grep(v, pattern, v.byRank()), about: Result{Progress: e.progress(filterStage)},
		complete: func(_ context.Context, m *match) *match {
			markSpans(m.hits, pattern)
			return m
		},
	}
}

// compile falls back to fixed text, and then returns a note that says so.
func compile(q Query) (pattern *grep.Pattern, note string, err error) {
	options := grep.Options{Literal: q.Literal, Word: q.Word, CaseSensitive: q.CaseSensitive}
	text := strings.ToValidUTF8(q.Text, "\ufffd")
	if pattern, err = grep.Compile(text, options); err == nil {
		return pattern, "", nil
	}
	cause := err.Error()
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		cause = invalid.Code.String()
	}
	options.Literal = true
	if pattern, err = grep.Compile(text, options); err != nil {
		return nil, "", fmt.Errorf("compiling the query: %w", err)
	}
	return pattern, fmt.Sprintf("the query is not a valid RE2 pattern (%s), so it was searched for as fixed text", cause), nil
}

func findHint(q Query) string {
	switch {
	case strings.Contains(q.Text, "\n") || !q.Literal && strings.Contains(q.Text, `\n`):
		return "A match lies within one line: search for a single line of the text."
	case q.Include != nil:
		return "No line matches in the files that include keeps: try without it."
	case !q.Literal && strings.ContainsAny(q.Text, `()[]{}*+?|^$`):
		return "No line matches the query as a pattern: set literal to search for it as it stands."
	case q.CaseSensitive || q.Word:
		return "No line matches: try without caseSensitive and word."
	}
	return "No line matches: try mode q for related words, or includeIgnored for ignored files."
}

// grep returns a sweep for the lines of some files that match. Its hits have no spans yet.
func (e *Engine) grep(v *view, pattern *grep.Pattern, among []*entry) *sweep {
	return &sweep{
		workers: e.workers, rest: among, screen: v.screen(pattern),
		admits: func(en *entry) bool { return v.mayMatch(en, pattern) },
		examine: func(ctx context.Context, en *entry) outcome {
			return v.scan(ctx, en, pattern, grep.Limits{Keep: mostHits, Count: mostLines + 1})
		},
	}
}

func (v *view) scan(ctx context.Context, en *entry, pattern *grep.Pattern, limits grep.Limits) outcome {
	open := v.disk.Open
	if en.known && !v.unverified {
		open = v.disk.Reopen
	}
	file, err := open(en.path)
	if err != nil {
		return outcome{failure: err}
	}
	defer file.Close()
	var filter *grep.Filter
	if en.known && en.stamp == file.Stamp {
		filter = &en.filter
	}
	found, err := pattern.Scan(ctx, file, filter, limits)
	if err != nil || found.Count == 0 {
		return outcome{failure: err}
	}
	m := &match{entry: en, count: found.Count, size: file.Stamp.Size, hits: make([]Hit, len(found.Lines))}
	if filter != nil {
		m.state = en.file()
	}
	for i, line := range found.Lines {
		m.hits[i] = Hit{Line: line.Number, Text: line.Text}
	}
	m.score = scoreOfCount(en, found.Count)
	if pattern.Matches(path.Base(en.path)) {
		m.score *= 2
	}
	return outcome{match: m}
}

// scoreOfCount is from 0 to 1. It grows slowly with the matches, and falls slowly with the depth.
func scoreOfCount(en *entry, count int) float64 {
	many := math.Log1p(float64(min(count, mostHits))) / math.Log1p(mostHits)
	return en.role.weight() * (0.6 + 0.4*many) * shallowness(en)
}

func shallowness(en *entry) float64 { return 1 / (1 + 0.02*float64(strings.Count(en.path, "/"))) }

func markSpans(hits []Hit, pattern *grep.Pattern) {
	for i := range hits {
		hits[i].Spans = nil
		for _, span := range pattern.Spans(hits[i].Text) {
			hits[i].Spans = append(hits[i].Spans, Span{span[0], span[1]})
		}
		hits[i].tag(Tag{Kind: tagText})
	}
}
