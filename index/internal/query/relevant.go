package query

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/cores"
	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/indexer"
)

// Relevance says how well a file answers a text. Each measure is from 0 to 1.
type Relevance struct {
	Path string
	// Words and Symbols are BM25 scores over the file's text and over the names that it defines, as shares of the best file's.
	Words, Symbols float64
	// Defines is a name in the text, written as code, that the file defines.
	Defines string
}

// Words returns the stems of a text's words in order, without those that any sentence has.
func Words(text string) (stems []string) {
	fulltext.Split([]byte(text), func(start, end int) {
		if word := strings.ToLower(text[start:end]); !isFiller(word) {
			stems = append(stems, fulltext.Stem(word))
		}
	})
	return stems
}

// Relevant returns up to limit files by each measure of how well they answer a text.
// It reads no file, and answers from what is indexed so far.
func (e *Searcher) Relevant(ctx context.Context, text string, limit int) []Relevance {
	e.index.PrepareQuickly()
	q := &question{form: formName}
	var words []string
	fulltext.Split([]byte(text), func(start, end int) { words = append(words, strings.ToLower(text[start:end])) })
	for i, word := range words {
		if !isFiller(word) && len(q.concepts) < maxConcepts {
			q.addConcept(word, words[:i], words[i+1:])
		}
	}
	var byWords, bySymbols []fulltext.Ranked
	var defining []Relevance
	steps := [...]func(){
		func() {
			byWords = e.rankQuickly(ctx, indexer.Words, q.concepts, limit, fulltext.Body, fulltext.Opening, fulltext.FileName, fulltext.Folders)
		},
		func() {
			bySymbols = e.rankQuickly(ctx, indexer.Symbols, q.concepts, limit, fulltext.NameWords)
			defining = e.definingAny(ctx, codeNames(text))
		},
	}
	// A step fails only by finding nothing.
	_ = cores.Each(ctx, len(steps), len(steps), func(_, i int) error {
		steps[i]()
		return nil
	})
	return e.mergeRelevance(byWords, bySymbols, defining)
}

func (e *Searcher) rankQuickly(ctx context.Context, stage indexer.Stage, concepts []fulltext.Concept, limit int, fields ...fulltext.Field) (files []fulltext.Ranked) {
	e.index.ReadQuickly(stage, func(r *fulltext.Reader) error {
		keep := func(file fulltext.File) bool { return !e.disk.Restricted(file.Path) }
		ranking, err := r.Rank(ctx, fulltext.Request{Concepts: concepts, Fields: fields, Keep: keep, Limit: limit})
		files = ranking.Files
		return err
	})
	return files
}

// definingAny returns the files that define one of the names, unless so many do that the name tells nothing.
func (e *Searcher) definingAny(ctx context.Context, names []string) (found []Relevance) {
	const maxDefiners = 8
	for _, name := range names {
		if leads := e.definingLeads(ctx, name, maxDefiners); len(leads) <= maxDefiners {
			for _, lead := range leads {
				found = append(found, Relevance{Path: lead.Path, Defines: name})
			}
		}
	}
	return found
}

// mergeRelevance gives each file one entry. The index lags, so it drops the files that are gone or restricted.
func (e *Searcher) mergeRelevance(byWords, bySymbols []fulltext.Ranked, defining []Relevance) (all []Relevance) {
	var paths []string
	of := func(path string) *Relevance {
		at := slices.Index(paths, path)
		if at < 0 {
			at, paths, all = len(paths), append(paths, path), append(all, Relevance{Path: path})
		}
		return &all[at]
	}
	for _, file := range byWords {
		of(file.Path).Words = file.Score / byWords[0].Score
	}
	for _, file := range bySymbols {
		of(file.Path).Symbols = file.Score / bySymbols[0].Score
	}
	for _, file := range defining {
		of(file.Path).Defines = file.Defines
	}
	present := e.index.Present(paths)
	return slices.DeleteFunc(all, func(r Relevance) bool { return !present[r.Path] })
}
