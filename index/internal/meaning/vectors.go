package meaning

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// planes is how many bits each number of a vector is kept in.
const planes = 4

// Vectors are those of one file: the first is of the whole, and the others of its chunks. They never change.
//
// A number is rounded to one of the odd levels from -15 to 15, which is a sum of ±8, ±4, ±2 and ±1. A plane
// holds one of those signs for every number of a vector, so a dot product is made of counts of differing bits.
type Vectors struct {
	// bits holds the highest plane of every vector, then the next plane of every vector, and so on.
	bits []uint64
	// lines has the line to show for each chunk.
	lines []uint32
}

func newVectors(chunks, dimensions int) Vectors {
	return Vectors{make([]uint64, planes*(chunks+1)*wordsFor(dimensions)), make([]uint32, chunks)}
}

func wordsFor(dimensions int) int { return (dimensions + 63) / 64 }

// IsEmpty reports whether these are the zero Vectors.
func (v *Vectors) IsEmpty() bool { return v.bits == nil }

func (v *Vectors) count() int { return len(v.lines) + 1 }

// plane returns one plane of one vector, which takes so many words.
func (v *Vectors) plane(vector, plane, words int) []uint64 {
	return v.bits[(plane*v.count()+vector)*words:][:words]
}

// step is the distance between two levels that rounds a normal distribution best, in standard deviations.
const step = 0.335

// set stores a vector of length one.
func (v *Vectors) set(vector int, values []float32) {
	words := wordsFor(len(values))
	values = spread(values, 64*words)
	scale := float32(math.Sqrt(float64(len(values))) / step)
	for word := range words {
		var packed [planes]uint64
		for i, value := range values[64*word:][:64] {
			level := uint64(min(max(int(value*scale+8), 0), 15))
			for plane := range packed {
				packed[plane] |= level >> (planes - 1 - plane) & 1 << i
			}
		}
		for plane := range packed {
			v.plane(vector, plane, words)[word] = packed[plane]
		}
	}
}

// spread rotates a vector into size numbers that are all about as large, whatever the model, so that one
// scale suits them all. A rotation changes no dot product. Each round takes sums and differences of pairs.
func spread(values []float32, size int) []float32 {
	both := make([]float32, 2*size)
	from, to := both[:size], both[size:]
	copy(from, values)
	for range bits.Len(uint(size)) - 1 {
		for i, a := range from[:size/2] {
			b := from[size/2+i]
			to[2*i], to[2*i+1] = (a+b)/math.Sqrt2, (a-b)/math.Sqrt2
		}
		from, to = to, from
	}
	return from
}

func differing(a, b []uint64) (count int) {
	b = b[:len(a)]
	for i, word := range a {
		count += bits.OnesCount64(word ^ b[i])
	}
	return count
}

// EncodedLength is how many bytes [Vectors.Append] adds.
func (v *Vectors) EncodedLength() int { return 4 + 4*len(v.lines) + 8*len(v.bits) }

// Append adds the vectors to data, in the form that [Decode] reads.
func (v *Vectors) Append(data []byte) []byte {
	order := binary.LittleEndian
	data = order.AppendUint32(data, uint32(len(v.lines)))
	for _, line := range v.lines {
		data = order.AppendUint32(data, line)
	}
	for _, word := range v.bits {
		data = order.AppendUint64(data, word)
	}
	return data
}

var errMalformed = errors.New("the vectors are malformed")

// Decode reads the vectors that fill data, of a model with so many dimensions. It keeps none of data's memory.
func Decode(data []byte, dimensions int) (Vectors, error) {
	order := binary.LittleEndian
	if len(data) < 4 {
		return Vectors{}, errMalformed
	}
	chunks := int64(order.Uint32(data))
	if int64(len(data)) != 4+4*chunks+8*planes*(chunks+1)*int64(wordsFor(dimensions)) {
		return Vectors{}, errMalformed
	}
	v := newVectors(int(chunks), dimensions)
	data = data[4:]
	for i := range v.lines {
		v.lines[i], data = order.Uint32(data), data[4:]
	}
	for i := range v.bits {
		v.bits[i], data = order.Uint64(data), data[8:]
	}
	return v, nil
}
