package service

import (
	"cmp"
	"context"

	"math"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/view"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// mostFiles is how many paths the files mode counts before its count is a floor.
const mostFiles = 10_000

type searchPage = aggregate.Page[capabilities.SearchResult]

// Search implements [capabilities.Service].
func (s *Service) Search(ctx context.Context, p capabilities.SearchParams) (capabilities.SearchResult, error) {
	p.Mode = cmp.Or(p.Mode, capabilities.ModeQ)
	c := call{params: p, common: p.Common, content: true}
	l := listOf(&p, &p.Paging, &p.Common, 20)
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.SearchResult, error) {
		result, cursor, err := turnPage(ctx, s, r, l, func(ctx context.Context, limit int) (aggregate.Page[capabilities.SearchResult], error) {
			if _, err := r.files(); err != nil {
				return aggregate.Page[capabilities.SearchResult]{}, err
			}
			return runSearch(ctx, r.view, p, limit)
		})
		result.Cursor, result.Truncated, result.Shared = cursor, cursor != "", r.fellBack
		return result, err
	})
}

// runSearch returns the first page.
func runSearch(ctx context.Context, v *view.View, p capabilities.SearchParams, limit int) (searchPage, error) {
	var include func(string) bool
	if p.Include != "" {
		var err error
		if include, err = index.CompileInclude(p.Include); err != nil {
			return searchPage{}, capabilities.Errorf(capabilities.InvalidParams, "include: %v", err)
		}
	}
	if p.Mode == capabilities.ModeFiles {
		return byName(ctx, v, p, include, limit)
	}
	result, err := v.Current().Search(ctx, index.Search{
		Mode: string(p.Mode), Text: p.Query, Literal: p.Literal, Word: p.Word, CaseSensitive: p.CaseSensitive,
		Include: include, IncludeIgnored: p.IncludeIgnored, Wait: v.Wait, Limit: limit,
	})
	return pageOf(v, p.Mode, result), err
}

func pageOf(v *view.View, mode capabilities.Mode, r index.SearchResult) searchPage {
	page := searchPage{Result: capabilities.SearchResult{
		Mode: mode, Total: r.Total, Files: r.Files, Freshness: view.Freshness(r.Progress), Partial: r.Partial,
		Note: r.Note, Hint: r.Hint, Candidates: r.Candidates, Features: r.Skipped, Groups: make([]capabilities.Group, len(r.Groups)),
	}}
	if v.Current().State().Building {
		page.Result.Freshness.State, page.Result.Partial = capabilities.Building, true
	}
	for _, related := range r.Related {
		page.Result.Related = append(page.Result.Related, capabilities.Related(related))
	}
	for i, group := range r.Groups {
		hits := make([]capabilities.Hit, len(group.Hits))
		for k, hit := range group.Hits {
			stretches := make([][2]int, len(hit.Spans))
			for s, span := range hit.Spans {
				stretches[s] = [2]int{span.Start, span.End}
			}
			hits[k] = capabilities.Hit{Line: hit.Line, Text: hit.Text, Spans: view.Spans(hit.Text, stretches), Tags: []capabilities.Tag{}, Context: hit.Context}
			for _, tag := range hit.Tags {
				hits[k].Tags = append(hits[k].Tags, capabilities.Tag{Kind: tag.Kind, Score: rounded(tag.Score)})
			}
		}
		page.Result.Groups[i] = capabilities.Group{Path: group.Path, Score: rounded(group.Score), Capped: group.Capped, Hits: hits}
		page.Result.Shown += len(hits)
	}
	if r.Next != nil {
		page.Next = func(ctx context.Context, limit int) (searchPage, error) {
			next, err := r.Next(ctx, limit)
			return pageOf(v, mode, next), err
		}
	}
	return page
}

func rounded(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// byName ranks files as completion does. A restricted one is left out, as from every search.
func byName(ctx context.Context, v *view.View, p capabilities.SearchParams, include func(string) bool, limit int) (searchPage, error) {
	root := v.Current()
	text, err := v.Place(strings.ReplaceAll(p.Query, `\`, "/"))
	if err != nil {
		return searchPage{}, err
	}
	ranking, err := root.Match(ctx, index.Query{Text: text.Path, IncludeIgnored: p.IncludeIgnored, Wait: v.Wait, Keep: func(e index.Entry) bool {
		return !e.Folder && (p.IncludeIgnored || !e.Ignored) && (include == nil || include(e.Path)) && !e.Restricted()
	}})
	if err != nil {
		return searchPage{}, err
	}
	var from func(ctx context.Context, start, limit int) (index.SearchResult, error)
	from = func(ctx context.Context, start, limit int) (index.SearchResult, error) {
		const mostCandidates = 5
		end, asked := start+limit, max(start+limit+1, mostFiles)
		matches, err := ranking.Top(ctx, asked)
		result := index.SearchResult{Files: len(matches), Partial: len(matches) == asked}
		for i := start; i < min(end+mostCandidates, len(matches)); i++ {
			if i < end {
				result.Groups = append(result.Groups, index.SearchGroup{Path: matches[i].Path, Score: 1 / float64(i+1)})
			} else {
				result.Candidates = append(result.Candidates, matches[i].Path+":1")
			}
		}
		if end < len(matches) {
			result.Next = func(ctx context.Context, limit int) (index.SearchResult, error) { return from(ctx, end, limit) }
		}
		return result, err
	}
	result, err := from(ctx, 0, limit)
	return pageOf(v, p.Mode, result), err
}
