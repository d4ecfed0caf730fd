package query

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/meaning"
)

const (
	// minCosine is how near a file has to be for meaning alone to put it forward.
	minCosine = 0.2
	// minSpan keeps a slight difference between files from counting as a large one.
	minSpan = 0.2
	// maxNear is how many files meaning may put forward.
	maxNear = 50
)

// asksByMeaning reports whether the query is words, and not a name. A single plain word is tried by meaning only if no file has it.
func (in *asking) asksByMeaning() bool {
	return in.form == formQuestion || len(in.files) == 0 && len(in.concepts) == 1 && !in.query.Word && !in.query.CaseSensitive
}

// gatherMeaning compares the question's vector with those of all files. It needs the words' rarity.
func (in *asking) gatherMeaning(ctx context.Context) error {
	if in.models.Static == nil || !in.asksByMeaning() {
		return nil
	}
	stored, open := in.index.Meanings()
	if !open || in.index.Progress(indexer.Vectors).Building {
		// The files that come first would otherwise be favoured.
		in.skipped = append(in.skipped, tagSem)
		return nil
	}
	asked, known := meaning.NewQuestion(stored.Model, in.words, in.rarity)
	if !known || !asked.HasKnownWord && len(in.files) == 0 {
		return nil
	}
	compared, err := asked.Nearest(ctx, stored.Set, in.view.includes, maxRanked)
	var nearest []meaning.Nearness
	for _, n := range compared {
		if len(nearest) < maxRanked && in.view.keeps(n.File.File) {
			nearest = append(nearest, n)
		}
	}
	if err != nil || len(nearest) == 0 {
		return err
	}
	for _, n := range nearest[:min(len(nearest), maxNear)] {
		if n.Cosine >= minCosine {
			in.about(in.view.Get(n.Path))
		}
	}
	// Models differ in their cosines, so nearness runs from the last of those files to the first.
	best, floor := nearest[0].Cosine, min(nearest[len(nearest)-1].Cosine, nearest[0].Cosine-minSpan)
	for path, e := range in.files {
		if f := stored.Get(path); f != nil && !f.IsEmpty() {
			n := asked.Compare(f)
			e.meaning = min(max((n.Cosine-floor)/(best-floor), 0), 1)
			if n.Cosine >= minCosine {
				e.near = n
			}
		}
	}
	return nil
}

// meaningMarks marks the line of the chunk that is nearest in meaning, if the text is the one that was embedded.
func meaningMarks(e *evidence, text []byte) []mark {
	if e.near.File == nil || e.near.Sum != grep.Checksum(text) {
		return nil
	}
	return []mark{{line: e.near.Line, tags: []capabilities.Tag{{Kind: tagSem, Score: rounded(e.near.Cosine)}}}}
}
