package query

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/meaning"
	"github.com/mentionls/mentionls/internal/ranking"
)

const (
	// minCosine is how near a file has to be for meaning alone to put it forward.
	minCosine = 0.2
	// maxNear is how many files meaning may put forward.
	maxNear = 50
	// fewWords is the most that a question may have for that. A longer one has words enough to find its files by.
	fewWords = 24
)

// asksByMeaning reports whether the query is words, and not a name. A single plain word is tried by meaning only if no file has it.
func (in *weighing) asksByMeaning() bool {
	return in.form == formQuestion || len(in.sheet.Files) == 0 && len(in.concepts) == 1
}

// gatherMeaning compares the question's vector with those of the files. It needs the words' rarity.
func (in *weighing) gatherMeaning(ctx context.Context) error {
	if in.models.Static == nil || !in.asksByMeaning() {
		return nil
	}
	stored, open := in.index.Meanings()
	if !open || in.index.Progress(indexer.Vectors).Building {
		// The files that come first would otherwise be favoured.
		in.skipped = append(in.skipped, tagSem)
		return nil
	}
	words, weights := make([]string, len(in.words)), make([]float64, len(in.words))
	for i, w := range in.words {
		words[i], weights[i] = w.text, in.rarity[i]*in.worth(w)
	}
	asked, known := meaning.NewQuestion(stored.Model, words, weights)
	if !known || !asked.HasKnownWord && len(in.sheet.Files) == 0 {
		return nil
	}
	if len(in.words) <= fewWords {
		if err := in.gatherNearest(ctx, asked, stored.Set); err != nil {
			return err
		}
	}
	in.near = map[string]meaning.Nearness{}
	for _, file := range in.sheet.Files {
		vectors := stored.Get(file.Path)
		if vectors == nil || vectors.IsEmpty() || !in.keeps(file.Path) {
			continue
		}
		n := asked.Compare(vectors)
		file.Add(ranking.Meaning, n.Cosine, "near in meaning")
		if n.Cosine >= minCosine {
			in.near[file.Path] = n
		}
	}
	return nil
}

// gatherNearest puts forward the files that are near in meaning, whatever words they have.
func (in *weighing) gatherNearest(ctx context.Context, asked *meaning.Question, set *meaning.Set) error {
	nearest, err := asked.Nearest(ctx, set, in.includes, maxRanked)
	found := 0
	for _, n := range nearest {
		if found < maxNear && n.Cosine >= minCosine && in.keeps(n.Path) {
			in.stored = append(in.stored, n.Path)
			in.sheet.Enter(n.Path)
			found++
		}
	}
	return err
}

// meaningMarks marks the line of the chunk that is nearest in meaning, if the text is the one that was embedded.
func meaningMarks(near meaning.Nearness, text []byte) []mark {
	if near.File == nil || near.Sum != grep.Checksum(text) {
		return nil
	}
	return []mark{{line: near.Line, tags: []capabilities.Tag{{Kind: tagSem, Score: rounded(near.Cosine)}}}}
}
