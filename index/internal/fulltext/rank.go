package fulltext

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mentionls/mentionls/internal/cores"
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
	// Worth is how much each concept counts, beside its rarity. Each is above zero.
	Worth []float64
	// All keeps only the files that have every concept.
	All bool
	// Keep is asked of the best files in turn, until it has accepted Limit of them.
	Keep  func(File) bool
	Limit int
	// Also lists files to measure however they rank.
	Also []File
}

// Ranked is a file, and how far it holds each concept, from 0 to 1.
type Ranked struct {
	File
	Holds []float32
}

// Ranking is the answer to [Reader.Rank].
type Ranking struct {
	// Files has the best by BM25F, and then those of the others that were asked for and that the index holds.
	Files []Ranked
	// More says that other files hold some of the words too.
	More bool
	// Rarity is what each concept's inverse document frequency makes it worth, and Held says whether any file has it.
	Rarity []float64
	Held   []bool
}

// weighting is a field's part in BM25F.
type weighting struct {
	boost float32
	// A field of usual length counts its terms at face value. Another is
	// corrected by the share lengthEffect (BM25's b). The usual length is fixed,
	// so that a file's score does not drift as others come and go.
	usualLength, lengthEffect float32
}

func (f Field) weighting() weighting {
	switch f {
	case fileName:
		return weighting{boost: 5, usualLength: 3, lengthEffect: 0.5}
	case folderNames:
		return weighting{boost: 4, usualLength: 2, lengthEffect: 0.3}
	case opening:
		return weighting{boost: 1, usualLength: 1}
	case NameWords:
		return weighting{boost: 1, usualLength: 80, lengthEffect: 0.6}
	}
	return weighting{boost: 1, usualLength: 1200, lengthEffect: 0.85}
}

func (w weighting) frequency(count, length float32) float32 {
	const minCorrection = 0.3 // A word in a tiny file is not worth more than one in its name.
	correction := 1 - w.lengthEffect + w.lengthEffect*length/w.usualLength
	if correction < minCorrection {
		correction = minCorrection
	}
	return w.boost * count / correction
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

// size returns how many numbers the documents have taken, and how many documents there are.
func (r *Reader) size() (numbers, live int64) {
	for _, s := range r.snapshot.Segments() {
		numbers, live = numbers+s.FullSize(), live+s.LiveSize()
	}
	return numbers, live
}

// rarity is the root of a word's inverse document frequency. The root keeps one rare word of a question from outweighing all the others.
func rarity(holders int, live int64) float64 {
	return math.Sqrt(math.Log(1 + (float64(live)-float64(holders)+0.5)/(float64(holders)+0.5)))
}

// Holders returns how many files have each stem in their text, and its rarity.
func (r *Reader) Holders(ctx context.Context, stems []string) (holders []int, rarities []float64, err error) {
	_, live := r.size()
	holders, rarities = make([]int, len(stems)), make([]float64, len(stems))
	err = spread(ctx, len(stems), r.lists, func(l *lists, i int) (err error) {
		holders[i], err = l.holders(stems[i])
		rarities[i] = rarity(holders[i], live)
		return err
	})
	return holders, rarities, err
}

// spread does some jobs on all cores. Each goroutine makes its own tools.
func spread[T any](ctx context.Context, jobs int, makeTools func() *T, do func(tools *T, job int) error) error {
	tools := make([]*T, cores.Count())
	return cores.Each(ctx, len(tools), jobs, func(worker, job int) error {
		if tools[worker] == nil {
			tools[worker] = makeTools()
		}
		return guard(func() error { return do(tools[worker], job) })
	})
}

// holding says how far one document holds a concept.
type holding struct {
	number uint32
	share  float32
}

// measurer finds the documents that hold concepts. It is for one goroutine.
type measurer struct {
	*lists
	live              int64
	frequencies, best accumulator
}

// measure returns the documents that hold a concept, and its rarity.
func (m *measurer) measure(concept Concept) (holdings []holding, worth float64, err error) {
	for i, term := range concept {
		for _, field := range [...]Field{Body, opening, fileName, folderNames} {
			if err := m.addFrequencies(field, term.Stem, &m.frequencies); err != nil {
				return nil, 0, err
			}
		}
		own := rarity(len(m.frequencies.held), m.live)
		if i == 0 {
			worth = own
		}
		// A rare variant of a common word says no more than the word does.
		weight := term.Weight * min(own/worth, 1)
		m.frequencies.drain(func(number uint32, frequency float64) {
			if share, best := float32(weight*saturate(frequency)), m.best.at(number); share > *best {
				*best = share
			}
		})
	}
	holdings = make([]holding, 0, len(m.best.held))
	m.best.drain(func(number uint32, share float64) { holdings = append(holdings, holding{number, float32(share)}) })
	return holdings, worth, nil
}

// Rank returns the best files by BM25F. Bleve's own scorer treats each field
// apart, and so counts a word once for each.
func (r *Reader) Rank(ctx context.Context, request Request) (Ranking, error) {
	size, live := r.size()
	newAccumulator := func() accumulator { return accumulator{values: make([]float32, size)} }
	ranking := Ranking{Rarity: make([]float64, len(request.Concepts)), Held: make([]bool, len(request.Concepts))}
	holdings := make([][]holding, len(request.Concepts))
	newMeasurer := func() *measurer { return &measurer{r.lists(), live, newAccumulator(), newAccumulator()} }
	err := spread(ctx, len(holdings), newMeasurer, func(m *measurer, i int) (err error) {
		holdings[i], ranking.Rarity[i], err = m.measure(request.Concepts[i])
		return err
	})
	if err != nil {
		return Ranking{}, err
	}
	totals, met := newAccumulator(), make([]uint8, size) // met is how many concepts each document has
	for i, all := range holdings {
		ranking.Held[i] = len(all) > 0
		worth := float32(request.Worth[i] * ranking.Rarity[i])
		for _, h := range all {
			*totals.at(h.number) += worth * h.share
			met[h.number]++
		}
	}
	// Positive floats order as their bits do, and plain integers sort fastest.
	order := make([]uint64, 0, len(totals.held))
	totals.drain(func(number uint32, score float64) {
		if !request.All || int(met[number]) == len(request.Concepts) {
			order = append(order, uint64(math.Float32bits(float32(score)))<<32|uint64(number))
		}
	})
	chosen := choice{places: make([]int32, size)}
	if ranking.More, err = r.collect(order, request, &chosen); err != nil {
		return Ranking{}, err
	}
	for _, file := range request.Also {
		id, err := r.snapshot.InternalID(file.id())
		if err != nil {
			return Ranking{}, err
		}
		if id != nil {
			chosen.add(id.Value(), file, len(request.Concepts))
		}
	}
	for i, all := range holdings {
		for _, h := range all {
			if place := chosen.places[h.number]; place > 0 {
				chosen.files[place-1].Holds[i] = h.share
			}
		}
	}
	ranking.Files = chosen.files
	return ranking, nil
}

// choice is the files of a ranking. places has, by a document's number, its place among them from 1.
type choice struct {
	files  []Ranked
	places []int32
}

func (c *choice) add(number uint64, file File, concepts int) {
	if c.places[number] == 0 {
		c.files = append(c.files, Ranked{file, make([]float32, concepts)})
		c.places[number] = int32(len(c.files))
	}
}

// collect looks up the best documents. Each key is a score's bits above a document's number.
func (r *Reader) collect(keys []uint64, request Request, chosen *choice) (more bool, err error) {
	for step := 2 * request.Limit; len(keys) > 0; step *= 4 {
		var best []uint64
		best, keys = splitBest(keys, step)
		for _, key := range slices.Backward(best) {
			file, err := r.file(key & math.MaxUint32)
			if err != nil {
				return false, err
			}
			if !request.Keep(file) {
				continue
			}
			if len(chosen.files) == request.Limit {
				return true, nil
			}
			chosen.add(key&math.MaxUint32, file, len(request.Concepts))
		}
	}
	return false, nil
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
