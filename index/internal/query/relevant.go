package query

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/indexer"
)

// Relevance says how well a file answers a text.
type Relevance struct {
	Path string
	// Words is the BM25 score of the file's text and path, as a share of the best file's.
	Words float64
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

// Relevant returns up to limit files that answer a text best, and those that define a name in it.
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
	var byWords []fulltext.Ranked
	e.index.ReadQuickly(indexer.Words, func(r *fulltext.Reader) error {
		keep := func(file fulltext.File) bool { return !e.disk.Restricted(file.Path) }
		fields := []fulltext.Field{fulltext.Body, fulltext.Opening, fulltext.FileName, fulltext.Folders}
		ranking, err := r.Rank(ctx, fulltext.Request{Concepts: q.concepts, Fields: fields, Keep: keep, Limit: limit})
		byWords = ranking.Files
		return err
	})
	return e.mergeRelevance(byWords, e.definingAny(ctx, codeNames(text)))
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
func (e *Searcher) mergeRelevance(byWords []fulltext.Ranked, defining []Relevance) (all []Relevance) {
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
	for _, file := range defining {
		of(file.Path).Defines = file.Defines
	}
	present := e.index.Present(paths)
	return slices.DeleteFunc(all, func(r Relevance) bool { return !present[r.Path] })
}
