package fulltext

import (
	"cmp"
	"context"
	"math"
	"slices"

	index "github.com/blevesearch/bleve_index_api"
)

// Term is a stem to look for, and how much it counts, from 0 to 1.
type Term struct {
	Stem   string
	Weight float64
}

// Concept is one word of a question, and the other ways to write it. A file scores by the best of them.
type Concept []Term

// Request is what to rank files by.
type Request struct {
	Concepts []Concept
	// All keeps only the files that have every concept.
	All    bool
	Fields []Field
	// Keep is asked of the best files in turn, until it has accepted Limit of them.
	Keep  func(File) bool
	Limit int
}

// Ranked is a file with its BM25 score.
type Ranked struct {
	File
	Score float64
}

// Ranking is the answer to [Reader.Rank].
type Ranking struct {
	Files []Ranked
	// More says that other files hold some of the words too.
	More bool
	// Rarity is each concept's inverse document frequency.
	Rarity []float64
}

// weighting is a field's part in BM25F.
type weighting struct {
	boost float64
	// A field of usual length counts its terms at face value. Another is
	// corrected by the share lengthEffect (BM25's b). The usual length is fixed,
	// so that a file's score does not drift as others come and go.
	usualLength, lengthEffect float64
}

func (f Field) weighting() weighting {
	switch f {
	case FileName:
		return weighting{boost: 5, usualLength: 3, lengthEffect: 0.5}
	case Folders:
		return weighting{boost: 4, usualLength: 2, lengthEffect: 0.3}
	case Opening:
		return weighting{boost: 1, usualLength: 1}
	case NameWords:
		return weighting{boost: 1, usualLength: 80, lengthEffect: 0.6}
	}
	return weighting{boost: 1, usualLength: 1200, lengthEffect: 0.85}
}

func (w weighting) frequency(posting *index.TermFieldDoc) float64 {
	length := 1 / (posting.Norm * posting.Norm)
	const minCorrection = 0.3 // A word in a tiny file is not worth more than one in its name.
	return w.boost * float64(posting.Freq) / max(1-w.lengthEffect+w.lengthEffect*length/w.usualLength, minCorrection)
}

// saturate makes each further occurrence count for less, up to 1 in all.
func saturate(frequency float64) float64 {
	const k1 = 4
	return frequency / (frequency + k1)
}

type scored struct {
	number uint64
	score  float64
}

func byScore(a, b scored) int { return cmp.Compare(b.score, a.score) }

// accumulator holds a positive number for some of an index's documents. It is a
// dense array with a list of the places in use, so clearing it costs no more than filling it did.
type accumulator struct {
	values []float32
	held   []uint32
}

func (t *accumulator) at(number uint32) *float32 {
	if t.values[number] == 0 {
		t.held = append(t.held, number)
	}
	return &t.values[number]
}

// drain visits the numbers, and forgets them.
func (t *accumulator) drain(visit func(number uint32, value float64)) {
	for _, number := range t.held {
		visit(number, float64(t.values[number]))
		t.values[number] = 0
	}
	t.held = t.held[:0]
}

// Rank returns the best files by BM25F. Bleve's own scorer treats each field
// apart, and so counts a word once for each.
func (r *Reader) Rank(ctx context.Context, request Request) (Ranking, error) {
	var size, live int64
	for _, s := range r.snapshot.Segments() {
		size, live = size+s.FullSize(), live+s.LiveSize()
	}
	newAccumulator := func() *accumulator { return &accumulator{values: make([]float32, size)} }
	frequencies, best, totals := newAccumulator(), newAccumulator(), newAccumulator()
	ranking := Ranking{Rarity: make([]float64, len(request.Concepts))}
	met := make([]uint8, size) // how many concepts each document has
	for i, concept := range request.Concepts {
		for j, term := range concept {
			if err := r.count(ctx, term.Stem, request.Fields, frequencies); err != nil {
				return Ranking{}, err
			}
			holders := float64(len(frequencies.held))
			rarity := math.Log(1 + (float64(live)-holders+0.5)/(holders+0.5))
			if j == 0 {
				ranking.Rarity[i] = rarity
			}
			// A rare variant of a common word says no more than the word does.
			// The root keeps one rare word of a question from outweighing all the others.
			worth := term.Weight * math.Sqrt(min(rarity, ranking.Rarity[i]))
			frequencies.drain(func(number uint32, frequency float64) {
				score := best.at(number)
				*score = max(*score, float32(worth*saturate(frequency)))
			})
		}
		best.drain(func(number uint32, score float64) {
			*totals.at(number) += float32(score)
			met[number]++
		})
	}
	// Positive floats order as their bits do, and plain integers sort fastest.
	order := make([]uint64, 0, len(totals.held))
	totals.drain(func(number uint32, score float64) {
		if !request.All || int(met[number]) == len(request.Concepts) {
			order = append(order, uint64(math.Float32bits(float32(score)))<<32|uint64(number))
		}
	})
	var err error
	ranking.Files, ranking.More, err = r.collect(order, request)
	return ranking, err
}

func (r *Reader) count(ctx context.Context, stem string, fields []Field, frequencies *accumulator) error {
	for _, field := range fields {
		w := field.weighting()
		err := r.each(ctx, field, stem, func(posting *index.TermFieldDoc) bool {
			*frequencies.at(uint32(posting.ID.Value())) += float32(w.frequency(posting))
			return true
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// collect looks up the best documents. Each key is a score's bits above a document's number.
func (r *Reader) collect(keys []uint64, request Request) (files []Ranked, more bool, err error) {
	for step := 2 * request.Limit; len(keys) > 0; step *= 4 {
		var best []uint64
		best, keys = splitBest(keys, step)
		for _, key := range slices.Backward(best) {
			file, err := r.file(key & math.MaxUint32)
			if err != nil {
				return nil, false, err
			}
			if !request.Keep(file) {
				continue
			}
			if len(files) == request.Limit {
				return files, true, nil
			}
			files = append(files, Ranked{file, float64(math.Float32frombits(uint32(key >> 32)))})
		}
	}
	return files, false, nil
}

// splitBest sorts about count of the greatest keys, and leaves the rest unsorted. A sample says where to cut.
func splitBest(keys []uint64, count int) (best, rest []uint64) {
	const stride = 16
	cut := 0
	if len(keys) > 4*max(count, stride) {
		var sample []uint64
		for i := 0; i < len(keys); i += stride {
			sample = append(sample, keys[i])
		}
		slices.Sort(sample)
		threshold := sample[len(sample)-1-count/stride]
		for i, key := range keys {
			if key < threshold {
				keys[i], keys[cut] = keys[cut], key
				cut++
			}
		}
	}
	slices.Sort(keys[cut:])
	return keys[cut:], keys[:cut]
}
