package fulltext

import (
	"cmp"
	"context"
	"slices"

	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"

	"github.com/mentionls/mentionls/index/internal/outline"
)

// Reader is one unchanging view of an index.
type Reader struct{ snapshot *scorch.IndexSnapshot }

func (r *Reader) file(number uint64) (File, error) {
	id, err := r.snapshot.ExternalID(index.NewIndexInternalID(nil, number))
	if err != nil {
		return File{}, err
	}
	return fileOf(id)
}

func (r *Reader) postings(ctx context.Context, field Field, term string) (index.TermFieldReader, error) {
	return r.snapshot.TermFieldReader(ctx, []byte(term), string(field), true, true, false)
}

// each visits the documents that hold a term, until visit returns false.
func (r *Reader) each(ctx context.Context, field Field, term string, visit func(*index.TermFieldDoc) bool) error {
	postings, err := r.postings(ctx, field, term)
	if err != nil {
		return err
	}
	defer postings.Close()
	var scratch index.TermFieldDoc
	for {
		posting, err := postings.Next(scratch.Reset())
		if posting == nil || err != nil || !visit(posting) {
			return err
		}
	}
}

// Outline returns the symbols of that state of the file, if it is the one that is indexed.
func (r *Reader) Outline(file File) (all []outline.Symbol, found bool, err error) {
	stored, err := r.snapshot.Document(file.id())
	if stored == nil || err != nil {
		return nil, false, err
	}
	stored.VisitFields(func(f index.Field) {
		if f.Name() == string(symbols) {
			all, err = decodeOutline(f.Value())
			found = err == nil
		}
	})
	return all, found, err
}

// Holding returns up to limit files in which field has all the terms, those
// that say most about them first. It compares only the first few that it finds,
// so that common words cost no more than rare ones.
func (r *Reader) Holding(ctx context.Context, field Field, terms []string, limit int) ([]File, error) {
	const maxCompared = 256
	lists := make([]index.TermFieldReader, len(terms))
	for i, term := range terms {
		postings, err := r.postings(ctx, field, term)
		if err != nil {
			return nil, err
		}
		defer postings.Close()
		lists[i] = postings
		if postings.Count() == 0 {
			return nil, nil
		}
	}
	slices.SortFunc(lists, func(a, b index.TermFieldReader) int { return cmp.Compare(a.Count(), b.Count()) })
	found, err := intersect(lists, field.weighting(), max(limit, maxCompared))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(found, byScore)
	files := make([]File, min(limit, len(found)))
	for i := range files {
		if files[i], err = r.file(found[i].number); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// intersect lets each list in turn skip to the furthest document that any has reached.
func intersect(lists []index.TermFieldReader, w weighting, limit int) (found []scored, err error) {
	if len(lists) == 0 {
		return nil, nil
	}
	at := make([]index.TermFieldDoc, len(lists))
	var target index.IndexInternalID
	for next := (scored{}); len(found) < limit; {
		agreed := true
		next.score = 0
		for i := 0; agreed && i < len(lists); i++ {
			if len(at[i].ID) == 0 || at[i].ID.Value() < next.number {
				target = index.NewIndexInternalID(target, next.number)
				if posting, err := lists[i].Advance(target, at[i].Reset()); posting == nil || err != nil {
					return found, err
				}
			}
			agreed = i == 0 || at[i].ID.Value() == next.number
			next.number = at[i].ID.Value()
			next.score += saturate(float64(w.frequency(float32(at[i].Freq), float32(1/(at[i].Norm*at[i].Norm)))))
		}
		if agreed {
			found = append(found, next)
			next.number++
		}
	}
	return found, nil
}
