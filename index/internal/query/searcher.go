// Package query answers searches of what a workspace's files hold. It only
// reads: package indexer keeps the indexes current.
//
// [Searcher.Search] picks a mode from the table in this file, and each mode has
// a file of its own. A mode returns a listing, which finds matches as far as
// the pages that are asked for need them. The exact modes sweep the files in
// order of rank, and pass over those whose filters rule them out. Mode q, in
// ask.go, ranks by the evidence that weigh.go gathers, as a bare @ does.
//
// The indexes only choose which files to read. Every line that is shown comes
// from the file as it is at that moment.
package query

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/model"
	"github.com/mentionls/mentionls/internal/paging"
	"github.com/mentionls/mentionls/internal/phrase"
)

// defaultLimit is how many files a page has unless the query says otherwise.
const defaultLimit = 20

// Searcher searches one workspace. It is safe for concurrent use.
type Searcher struct {
	index   *indexer.Indexer
	disk    *disk.Disk
	parser  *outline.Parser
	models  model.Models
	workers int
}

// NewSearcher returns a searcher over an indexer's files. The caller owns the indexer and the parser.
func NewSearcher(index *indexer.Indexer, d *disk.Disk, parser *outline.Parser, models model.Models) *Searcher {
	return &Searcher{index: index, disk: d, parser: parser, models: models, workers: cores.Count()}
}

// Page is one page of a search.
type Page = paging.Page[capabilities.SearchResult]

// Query is one search, with what it needs of the path table.
type Query struct {
	capabilities.SearchParams
	// Ignored, if set, lists ignored files to search as well. No index holds them.
	Ignored indexer.Paths
	// Names is needed by mode files. Mode q can do without it.
	Names Names
	// Withheld, if set, lists the restricted files, which no search covers.
	Withheld func() []string
	// Literally, if set, escapes the names in a glob that would be read as patterns.
	Literally func(glob string) string
	// Incomplete says that the path table is still being built.
	Incomplete bool

	include func(path string) bool
	turn    *turn
}

// Names matches the paths of files against a text, as completion does. It leaves out restricted files.
type Names interface {
	// Convincing returns the best few paths, without the weak matches.
	Convincing(ctx context.Context, text string, limit int) []string
	// All returns the best paths that keep accepts, however weakly they match.
	All(ctx context.Context, text string, keep func(path string) bool, limit int) ([]string, error)
	// Holding returns the best few files whose names hold the text as it stands.
	Holding(ctx context.Context, text string, limit int) []string
	// Named returns the files of a name.
	Named(name string) []string
}

func (q Query) waits() bool { return q.Wait != nil && *q.Wait }

func (q Query) limit() int {
	if q.Limit == nil {
		return defaultLimit
	}
	return max(*q.Limit, 1)
}

var modes = map[capabilities.Mode]func(*Searcher, context.Context, Query) (*listing, error){
	capabilities.ModeQ:     (*Searcher).ask,
	capabilities.ModeFind:  (*Searcher).find,
	capabilities.ModeFiles: (*Searcher).files,
	capabilities.ModeDef:   (*Searcher).def,
	capabilities.ModeSym:   (*Searcher).sym,
	capabilities.ModeRefs:  (*Searcher).refs,
	capabilities.ModeAST:   (*Searcher).ast,
}

// Search returns the first page of the answer to a query.
func (e *Searcher) Search(ctx context.Context, q Query) (Page, error) {
	q.Mode = cmp.Or(q.Mode, capabilities.ModeQ)
	search, ok := modes[q.Mode]
	if !ok {
		return Page{}, capabilities.Errorf(capabilities.InvalidParams, "there is no search mode %q", q.Mode)
	}
	if q.Include != "" {
		var err error
		if q.include, err = compileInclude(q.Include, q.Literally); err != nil {
			return Page{}, capabilities.Errorf(capabilities.InvalidParams, "include: %v", err)
		}
	}
	q.turn = new(turn)
	defer q.turn.leave()
	if err := q.turn.take(ctx); err != nil {
		return Page{}, err
	}
	e.disk.Expire()
	found, err := search(e, ctx, q)
	if err != nil {
		return Page{}, err
	}
	found.about.Mode = q.Mode
	if q.Incomplete {
		found.about.Freshness.State, found.about.Partial = capabilities.Building, true
	}
	page, err := found.page(ctx, 0, q.limit())
	if err == nil && len(page.Result.Groups) == 0 && q.Withheld != nil {
		page.Result.Note = phrase.Notes(page.Result.Note, q.withheldNote())
	}
	return page, err
}

// withheldNote says how many files were left out. It is the same whatever they hold, so it tells nothing of that.
func (q Query) withheldNote() string {
	count := 0
	for _, path := range q.Withheld() {
		if q.include == nil || q.include(path) {
			count++
		}
	}
	switch count {
	case 0:
		return ""
	case 1:
		return "1 restricted file was left out, as its content is withheld"
	}
	return fmt.Sprintf("%d restricted files were left out, as their content is withheld", count)
}
