package meaning

import (
	"cmp"
	"context"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/mentionls/mentionls/index/internal/cores"
	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/internal/model"
)

// maxCompared is how many vectors one search compares in full. In a larger workspace the highest plane chooses them.
const maxCompared = 30_000

// File is one state of a file, with its vectors.
type File struct {
	fulltext.File
	Vectors
}

// Question is the vector of a question.
type Question struct {
	vectors Vectors
	words   int
}

// NewQuestion returns the vector of some words, each with its weight. It reports false if the model knows none of them.
func NewQuestion(m *model.Static, words []string, weights []float64) (*Question, bool) {
	sum := make([]float32, m.Dimensions())
	for i, word := range words {
		vector := make([]float32, len(sum))
		m.Add(vector, tokensOf(m, word))
		vek32.MulNumber_Inplace(vector, float32(weights[i]))
		vek32.Add_Inplace(sum, vector)
	}
	if !model.Normalize(sum) {
		return nil, false
	}
	q := &Question{newVectors(0, len(sum)), wordsFor(len(sum))}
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

// roughDistance is Compare by the highest planes alone, as a count of differing bits.
func (q *Question) roughDistance(v *Vectors) int {
	signs, nearest := q.vectors.bits[:q.words], 64*q.words
	for at := q.words; at < v.count()*q.words; at += q.words {
		nearest = min(nearest, differing(signs, v.bits[at:]))
	}
	return nearest + differing(signs, v.bits)
}

// Nearest returns up to limit of the files that keep accepts, the nearest first.
func (q *Question) Nearest(ctx context.Context, files []*File, keep func(fulltext.File) bool, limit int) ([]Nearness, error) {
	const stride = 1024
	distances := make([]int, len(files))
	err := cores.Each(ctx, cores.Count(), (len(files)+stride-1)/stride, func(_, part int) error {
		for i := part * stride; i < min((part+1)*stride, len(files)); i++ {
			distances[i] = q.roughDistance(&files[i].Vectors)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Distances are small numbers, so the files are sorted by dealing them out.
	byDistance := make([][]*File, 2*64*q.words+1)
	for i, distance := range distances {
		byDistance[distance] = append(byDistance[distance], files[i])
	}
	var found []Nearness
	for compared := 0; len(byDistance) > 0 && (compared < maxCompared || len(found) < limit); byDistance = byDistance[1:] {
		for _, f := range byDistance[0] {
			if keep(f.File) {
				found, compared = append(found, q.Compare(f)), compared+f.count()
			}
		}
	}
	slices.SortFunc(found, func(a, b Nearness) int { return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(a.Path, b.Path)) })
	return found[:min(limit, len(found))], nil
}
