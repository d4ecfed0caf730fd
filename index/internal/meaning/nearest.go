package meaning

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/model"
)

// maxCompared is how many vectors one search compares in full. In a larger workspace the highest plane chooses them.
const maxCompared = 20_000

// File is one state of a file, with its vectors.
type File struct {
	fulltext.File
	Vectors
}

// Question is the vector of a question.
type Question struct {
	vectors Vectors
	words   int
	// HasKnownWord is false if the model knows each word only in pieces, as it does any nonsense.
	HasKnownWord bool
}

// NewQuestion returns the vector of some words, each with its weight. It reports false if the model knows none of them.
func NewQuestion(m *model.Static, words []string, weights []float64) (*Question, bool) {
	sum, known := make([]float32, m.Dimensions()), false
	for i, word := range words {
		vector, tokens := make([]float32, len(sum)), tokensOf(m, word)
		known = known || len(tokens) == 1
		m.Add(vector, tokens)
		vek32.MulNumber_Inplace(vector, float32(weights[i]))
		vek32.Add_Inplace(sum, vector)
	}
	if !model.Normalize(sum) {
		return nil, false
	}
	q := &Question{newVectors(0, len(sum)), wordsFor(len(sum)), known}
	q.vectors.set(0, sum)
	return q, true
}

// Nearness says how near a file is to a question.
type Nearness struct {
	*File
	// Cosine is the mean of two cosines: that of the nearest chunk, and that of the whole file.
	Cosine float64
	// Line is the one to show for the nearest chunk.
	Line int
}

// Compare returns how near one file is.
func (q *Question) Compare(f *File) Nearness {
	n, best := Nearness{File: f, Line: 1}, -1.0
	for chunk, line := range f.lines {
		if cosine := q.cosine(&f.Vectors, chunk+1); cosine > best {
			best, n.Line = cosine, int(line)
		}
	}
	n.Cosine = (best + q.cosine(&f.Vectors, 0)) / 2
	return n
}

func (q *Question) cosine(v *Vectors, vector int) float64 {
	const fullProduct = 15 * 15
	differences := 0
	for i := range planes {
		theirs := v.plane(vector, i, q.words)
		for j := range planes {
			differences += differing(q.vectors.bits[j*q.words:][:q.words], theirs) << (2*(planes-1) - i - j)
		}
	}
	return (fullProduct - 2*float64(differences)/float64(64*q.words)) * step * step / 4
}

// Set is some files, laid out for a search. It never changes.
type Set struct {
	files []*File
	// signs holds the highest plane of all their vectors side by side, which is several times quicker to scan.
	signs []uint64
	// ends has the offset in signs at which each file ends.
	ends []int
}

// NewSet returns the set of those files that have vectors.
func NewSet(files iter.Seq[*File]) *Set {
	s, size := &Set{}, 0
	for f := range files {
		if !f.IsEmpty() {
			size += len(f.bits) / planes
			s.files, s.ends = append(s.files, f), append(s.ends, size)
		}
	}
	s.signs = make([]uint64, 0, size)
	for _, f := range s.files {
		s.signs = append(s.signs, f.bits[:len(f.bits)/planes]...)
	}
	return s
}

// roughDistance is Compare by one file's highest planes alone, as a count of differing bits.
func (q *Question) roughDistance(signs []uint64) int {
	asked, nearest := q.vectors.bits[:q.words], 64*q.words
	for at := q.words; at < len(signs); at += q.words {
		nearest = min(nearest, differing(asked, signs[at:]))
	}
	return nearest + differing(asked, signs)
}

// Nearest returns the files that are nearest, in order, among those whose paths are wanted. There are at least so many, if the set has them.
func (q *Question) Nearest(ctx context.Context, set *Set, wanted func(path string) bool, atLeast int) ([]Nearness, error) {
	const stride = 1024
	distances := make([]int, len(set.files))
	err := cores.Each(ctx, cores.Count(), (len(distances)+stride-1)/stride, func(_, part int) error {
		start := 0
		if part > 0 {
			start = set.ends[part*stride-1]
		}
		for i := part * stride; i < min((part+1)*stride, len(distances)); i++ {
			distances[i], start = q.roughDistance(set.signs[start:set.ends[i]]), set.ends[i]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Distances are small numbers, so the files are sorted by dealing them out.
	byDistance := make([][]int32, 2*64*q.words+1)
	for i, distance := range distances {
		byDistance[distance] = append(byDistance[distance], int32(i))
	}
	var found []Nearness
	for compared := 0; len(byDistance) > 0 && (compared < maxCompared || len(found) < atLeast); byDistance = byDistance[1:] {
		for _, i := range byDistance[0] {
			if f := set.files[i]; wanted(f.Path) {
				found, compared = append(found, Nearness{File: f}), compared+f.count()
			}
		}
	}
	err = cores.Each(ctx, cores.Count(), len(found), func(_, i int) error {
		found[i] = q.Compare(found[i].File)
		return nil
	})
	slices.SortFunc(found, func(a, b Nearness) int { return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(a.Path, b.Path)) })
	return found, err
}
