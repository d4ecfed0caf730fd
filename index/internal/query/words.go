package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/ranking"
)

// The evidence here comes from the stores of words and of symbols.

const (
	// maxLookedUp is how many of a long text's words are asked for their rarity.
	maxLookedUp = 256
	// maxHolders is the most files that may have one of the words beyond its subject. A commoner word costs much, and says little.
	maxHolders = 10_000
	// weakScore is added to the best BM25 score before the others are compared with it, so that the best of poor matches is still poor.
	weakScore = 1.5
)

// gatherWords measures the files that hold most of the question, and the best of those that are on the sheet for other reasons.
func (in *weighing) gatherWords(ctx context.Context) {
	in.sheet.Rank()
	request := fulltext.Request{All: in.needsAll(), Keep: func(file fulltext.File) bool { return in.keeps(file.Path) }, Limit: in.limit}
	for _, file := range in.sheet.Files[:min(len(in.sheet.Files), maxRanked)] {
		if known := in.describe(file.Path); known.Known && in.keeps(file.Path) {
			request.Also = append(request.Also, known.State())
		}
	}
	var found fulltext.Ranking
	ok := in.read(indexer.Words, func(r *fulltext.Reader) (err error) {
		if err = in.keepRarest(ctx, r); err != nil {
			return err
		}
		in.choose()
		for _, w := range in.words {
			request.Worth = append(request.Worth, in.worth(w)+in.plainWorth(w)*in.inSubject(w)/2)
		}
		request.Concepts = in.concepts
		found, err = r.Rank(ctx, request)
		return err
	})
	in.holding = map[string]float64{}
	if !ok {
		in.choose()
		in.skipped = append(in.skipped, tagBM25)
		return
	}
	in.cut = in.cut || found.More
	// A store that is behind may lack a word that a file has.
	if !in.index.Fresh(indexer.Words) {
		found.Held = slices.Repeat([]bool{true}, len(found.Held))
	}
	in.setRarity(found.Rarity, found.Held)
	in.weighWords(found)
}

// keepRarest cuts a long text down to the words that say most.
func (in *weighing) keepRarest(ctx context.Context, r *fulltext.Reader) error {
	if len(in.words) <= maxConcepts {
		return nil
	}
	in.keepBest(maxLookedUp, in.worth)
	stems := make([]string, len(in.words))
	for i, w := range in.words {
		stems[i] = w.stem
	}
	holders, rarities, err := r.Holders(ctx, stems)
	if err != nil {
		return err
	}
	worths := map[*word]float64{}
	for i, w := range in.words {
		if holders[i] > 0 && (holders[i] <= maxHolders || in.inSubject(w) > 0) {
			worths[w] = in.worth(w) * rarities[i]
		}
	}
	in.keepBest(maxConcepts, func(w *word) float64 { return worths[w] })
	return nil
}

func (in *weighing) weighWords(found fulltext.Ranking) {
	count := len(in.words)
	whole, subject, current := make([]float64, count), make([]float64, count), make([]float64, count)
	for i, w := range in.words {
		if !found.Held[i] {
			continue
		}
		once := in.rarity[i] * in.plainWorth(w)
		whole[i], subject[i] = in.rarity[i]*in.worth(w), once*in.inSubject(w)
		if w.inCurrent {
			current[i] = once
		}
	}
	bestWhole, bestSubject := 0.0, 0.0
	for _, file := range found.Files {
		bestWhole, bestSubject = max(bestWhole, scoreOf(file, whole)), max(bestSubject, scoreOf(file, subject))
	}
	currentLength := lengthOf(current)
	for _, file := range found.Files {
		in.holding[file.Path] = scoreOf(file, whole) / (bestWhole + weakScore)
		in.stored = append(in.stored, file.Path)
		entry := in.sheet.Enter(file.Path)
		entry.Add(ranking.Subject, scoreOf(file, subject)/(bestSubject+weakScore), in.saidBy(file, whole))
		entry.Add(ranking.Cursor, in.turned*scoreOf(file, current)/currentLength, "")
	}
}

func scoreOf(file fulltext.Ranked, weights []float64) (score float64) {
	for i, share := range file.Holds {
		score += weights[i] * float64(share)
	}
	return score
}

// saidBy names the word or two that speak most for a file.
func (in *weighing) saidBy(file fulltext.Ranked, weights []float64) string {
	var words [2]string
	var scores [2]float64
	for i, share := range file.Holds {
		switch score := weights[i] * float64(share); {
		case score > scores[0]:
			words, scores = [2]string{in.words[i].text, words[0]}, [2]float64{score, scores[0]}
		case score > scores[1]:
			words[1], scores[1] = in.words[i].text, score
		}
	}
	return "about " + strings.TrimSuffix(words[0]+", "+words[1], ", ")
}

// gatherDefinitions favours the files that define the question's names: the more the names, and the fewer the files, the more.
func (in *weighing) gatherDefinitions(ctx context.Context) {
	const maxDefiners = 10
	sums, reasons := map[string]float64{}, map[string]string{}
	ok := in.read(indexer.Symbols, func(r *fulltext.Reader) error {
		for _, name := range in.names {
			found, err := r.Definers(ctx, strings.ToLower(name.text), maxDefiners+1, func(file fulltext.File) bool { return in.keeps(file.Path) })
			if err != nil {
				return err
			}
			if len(found) > maxDefiners {
				continue
			}
			found = slices.DeleteFunc(found, func(d fulltext.Definer) bool { return !d.Defines })
			// A name of one word may well be meant as that word.
			worth := name.worth * min(float64(len(lowerWords(name.text))), 2) / 2
			for _, d := range found {
				sums[d.Path] += worth / math.Sqrt(float64(len(found)))
				reasons[d.Path] = cmp.Or(reasons[d.Path], "defines "+name.text)
			}
		}
		return nil
	})
	if !ok {
		in.skipped = append(in.skipped, "symbols")
	}
	for path, sum := range sums {
		in.stored = append(in.stored, path)
		in.sheet.Add(ranking.Defines, path, 2*sum/(1+sum), reasons[path])
	}
}
