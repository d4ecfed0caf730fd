package query

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/meaning"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/ranking"
)

// This file is the ranker behind both a bare @ and mode q. It gathers what the indexes
// know of a text's files, reads the best of them, and ranks them by package ranking's table.

const (
	// maxRanked is how many files each source of evidence may put forward.
	maxRanked = 150
	// maxRead is how many of the best files are read before they are ranked for good. Past minRead, maxReadBytes limits them too.
	maxRead, minRead, maxReadBytes = 24, 8, 2 << 20
)

// weighing is one ranking of the files for a question.
type weighing struct {
	*Searcher
	*question
	sheet *ranking.Sheet
	// table finds files by their names. It may be nil.
	table Names
	// keeps says which files may be put forward, and describe what is known of one.
	keeps func(path string) bool
	// includes is a quicker part of keeps.
	includes func(path string) bool
	describe func(path string) *indexer.File
	// read opens a store.
	read func(indexer.Stage, func(*fulltext.Reader) error) bool
	// limit is how many files the words put forward, and cut says that more have them.
	limit int
	cut   bool
	// skipped names the stages that could not run.
	skipped []string
	// stored lists the files that a store put forward.
	stored []string
	// holding is how much of the question each file holds, beside the file that holds most.
	holding map[string]float64
	// near says where each file is nearest in meaning, if it is near enough to show.
	near map[string]meaning.Nearness
}

// Prompt is a text that someone is writing, with the cursor at its end.
type Prompt struct{ question *question }

// ReadPrompt takes a prompt apart.
func ReadPrompt(text string) Prompt { return Prompt{parseQuestion(text, formQuestion, true)} }

// Subject returns the stems of what a prompt is about.
func (p Prompt) Subject() (stems []string) {
	for _, w := range p.question.words {
		if p.question.inSubject(w) > 0 {
			stems = append(stems, w.stem)
		}
	}
	return stems[:min(len(stems), maxConcepts)]
}

// Weigh adds what a prompt says of the files to a sheet, and ranks it. It answers from what is indexed
// so far. Only the files that are wanted stay on the sheet. With skim it reads no file.
func (e *Searcher) Weigh(ctx context.Context, p Prompt, sheet *ranking.Sheet, table Names, wanted func(path string) bool, skim bool) error {
	e.index.PrepareQuickly()
	in := &weighing{Searcher: e, question: new(*p.question), sheet: sheet, table: table, describe: e.index.Described, read: e.index.ReadQuickly, limit: maxRanked}
	in.words, in.keeps = slices.Clone(in.words), func(path string) bool { return !e.disk.Restricted(path) }
	in.includes = func(string) bool { return true }
	if err := in.gather(ctx); err != nil {
		return err
	}
	if err := in.gatherMeaning(ctx); err != nil {
		return err
	}
	in.weighPaths()
	// A store lags behind the files. Those that are not wanted go last, since they show how strong the rest are.
	present := e.index.Present(in.stored)
	sheet.Keep(math.MaxInt, func(path string) bool {
		isPresent, isStored := present[path]
		return (isPresent || !isStored) && wanted(path)
	})
	sheet.Rank()
	if skim {
		return nil
	}
	return in.readBest(ctx, func(file *ranking.File, s *spotter) reading {
		var r reading
		(&view{disk: e.disk}).withText(in.describe(file.Path), indexer.MaxWordBytes, func(text []byte) outcome {
			r = s.read(file.Path, text, in.outlineOf(ctx, file.Path, text, false))
			return outcome{}
		})
		return r
	})
}

// gather puts files forward by the paths, the names and the words of the question.
func (in *weighing) gather(ctx context.Context) error {
	if in.table != nil && !in.needsAll() {
		in.gatherWritten()
		in.gatherCalled(ctx)
	}
	in.gatherDefinitions(ctx)
	in.gatherWords(ctx)
	slices.Sort(in.skipped)
	return ctx.Err()
}

// outlineOf returns a text's symbols if they are stored, or with parse if they are cheap to find.
func (in *weighing) outlineOf(ctx context.Context, path string, text []byte, parse bool) []outline.Symbol {
	symbols, stored := in.KnownOutline(path, text)
	if parse && !stored && len(text) <= maxContextBytes && outline.Outlines(path) {
		symbols, _ = in.parser.Outline(ctx, path, text) // The words can be weighed without symbols.
	}
	return symbols
}

// readBest has the best files of a ranked sheet read, adds what they say, and ranks it again.
func (in *weighing) readBest(ctx context.Context, read func(*ranking.File, *spotter) reading) error {
	count, size := 0, int64(0)
	for ; count < min(len(in.sheet.Files), maxRead) && (count < minRead || size < maxReadBytes); count++ {
		size += in.describe(in.sheet.Files[count].Path).Stamp.Size
	}
	best, readings := in.sheet.Files[:count], make([]reading, count)
	spotters := sync.Pool{New: func() any { return newSpotter(in.question) }}
	err := cores.Each(ctx, in.workers, count, func(_, i int) error {
		s := spotters.Get().(*spotter)
		defer spotters.Put(s)
		readings[i] = read(best[i], s)
		return nil
	})
	mostPhrases := 0.0
	for _, r := range readings {
		mostPhrases = max(mostPhrases, r.phrases)
	}
	for i, r := range readings {
		if r.generated && !slices.Contains(in.asksFor, role.Generated) {
			best[i].Weaken(ranking.Words, worthOfWords(best[i].Path, role.Generated))
			best[i].Weaken(ranking.Size, 0)
			best[i].Weaken(ranking.IsDefined, role.Generated.Weight())
		}
		best[i].Add(ranking.Symbol, in.scale*r.body, symbolReason(r.symbol))
		best[i].Add(ranking.Pairs, in.scale*r.pairs, "")
		best[i].Add(ranking.Phrase, r.phrases/(mostPhrases+0.03), "")
	}
	in.sheet.Rank()
	return err
}

// symbolReason names a symbol, unless it is too long for a row, as a heading may be.
func symbolReason(name string) string {
	const maxBytes = 40
	if len(name) > maxBytes {
		return ""
	}
	return "has " + name
}
