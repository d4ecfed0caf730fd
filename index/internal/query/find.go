package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp/syntax"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
)

// In a tree of more than largeTree files, find answers once it has counted maxCountedFiles that match.
// To count all the lines of a common word there takes ten times as long as to fill the page.
const largeTree, maxCountedFiles = 10_000, 200

func (e *Searcher) find(ctx context.Context, q Query) (*listing, error) {
	pattern, note, err := compile(q)
	if err != nil {
		return nil, err
	}
	l := e.findPattern(ctx, e.view(q), pattern)
	l.about.Note, l.about.Hint = note, findHint(q)
	return l, nil
}

func (e *Searcher) findPattern(ctx context.Context, v *view, pattern *grep.Pattern) *listing {
	s := e.grep(ctx, v, pattern, v.ByRank())
	if v.Len() > largeTree {
		// The files whose names match score highest, so a count that stops early must reach them.
		s.rest = putFirst(s.rest, func(file *indexer.File) bool { return pattern.Matches(path.Base(file.Path)) })
		s.maxFiles = maxCountedFiles
	}
	return &listing{
		searcher: e, extend: s.extend, about: capabilities.SearchResult{Freshness: e.index.Progress(indexer.Filters).Freshness()},
		complete: func(_ context.Context, m *match) *match {
			markSpans(m.hits, pattern)
			return m
		},
	}
}

// compile falls back to fixed text, and then returns a note that says so.
func compile(q Query) (pattern *grep.Pattern, note string, err error) {
	options := grep.Options{Literal: q.Literal, Word: q.Word, CaseSensitive: q.CaseSensitive}
	text := strings.ToValidUTF8(q.Query, "\ufffd")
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

// compileText returns the pattern for a text as it stands.
func compileText(text string, options grep.Options) (*grep.Pattern, error) {
	options.Literal = true
	return grep.Compile(strings.ToValidUTF8(text, "\ufffd"), options)
}

func findHint(q Query) string {
	switch {
	case strings.Contains(q.Query, "\n") || !q.Literal && strings.Contains(q.Query, `\n`):
		return "A match lies within one line: search for a single line of the text."
	case q.Include != "":
		return "No line matches in the files that include keeps: try without it."
	case !q.Literal && strings.ContainsAny(q.Query, `()[]{}*+?|^$`):
		return "No line matches the query as a pattern: set literal to search for it as it stands."
	case q.CaseSensitive || q.Word:
		return "No line matches: try without caseSensitive and word."
	}
	return "No line matches: try mode q for related words, or includeIgnored for ignored files."
}

// grep returns a sweep for the lines of some files that match. Its hits have no spans yet.
func (e *Searcher) grep(ctx context.Context, v *view, pattern *grep.Pattern, among []*indexer.File) *sweep {
	return &sweep{
		workers: e.workers, rest: e.candidates(ctx, v, pattern, among),
		admits: func(file *indexer.File) bool { return v.mayMatch(file, pattern) },
		examine: func(ctx context.Context, file *indexer.File) outcome {
			return v.scan(ctx, file, pattern, grep.Limits{Keep: maxHits, Count: maxCountedLines + 1})
		},
	}
}

func (v *view) scan(ctx context.Context, file *indexer.File, pattern *grep.Pattern, limits grep.Limits) outcome {
	open := v.disk.Open
	if file.Known && !v.Unverified {
		open = v.disk.Reopen
	}
	opened, err := open(file.Path)
	if err != nil {
		return outcome{failure: err}
	}
	defer opened.Close()
	var filter *grep.Filter
	if file.Known && file.Stamp == opened.Stamp {
		filter = &file.Filter
	}
	found, err := pattern.Scan(ctx, opened, filter, limits)
	if err != nil || found.Count == 0 {
		return outcome{failure: err}
	}
	m := &match{file: file, count: found.Count, size: opened.Stamp.Size, hits: make([]hit, len(found.Lines))}
	if filter != nil {
		m.state = file.State()
	}
	for i, line := range found.Lines {
		m.hits[i] = hit{Line: line.Number, Text: line.Text}
	}
	m.score = scoreOfCount(file, found.Count)
	if pattern.Matches(path.Base(file.Path)) {
		m.score *= 2
	}
	return outcome{match: m}
}

// scoreOfCount is from 0 to 1. It grows slowly with the matches, and falls slowly with the depth.
func scoreOfCount(file *indexer.File, count int) float64 {
	many := math.Log1p(float64(min(count, maxHits))) / math.Log1p(maxHits)
	return file.Role.Weight() * (0.6 + 0.4*many) * shallowness(file)
}

func shallowness(file *indexer.File) float64 {
	return 1 / (1 + 0.02*float64(strings.Count(file.Path, "/")))
}

func markSpans(hits []hit, pattern *grep.Pattern) {
	for i := range hits {
		hits[i].Spans = nil
		for _, found := range pattern.Spans(hits[i].Text) {
			hits[i].Spans = append(hits[i].Spans, lineSpan{found[0], found[1]})
		}
		hits[i].tag(capabilities.Tag{Kind: tagText})
	}
}
