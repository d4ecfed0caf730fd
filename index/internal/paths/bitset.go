package paths

import (
	"iter"
	"math/bits"
	"slices"
)

// bitset is a set of one segment's entries. The methods that return one reuse the receiver's memory.
type bitset []uint64

// full returns every entry, and perhaps some bits past the last.
func (b bitset) full(s *segment) bitset {
	b = slices.Grow(b[:0], s.words)[:s.words]
	for i := range b {
		b[i] = ^uint64(0)
	}
	return b
}

// and keeps the entries that have all the columns. It stops once none is left, so the rarest should come first.
func (b bitset) and(s *segment, columns ...int) bitset {
	for left := uint64(1); len(columns) > 0 && left != 0; {
		// Three at a time overlap their cache misses. A column may be taken twice.
		last := min(len(columns), 3) - 1
		one, two, three := s.column(columns[0])[:len(b)], s.column(columns[last/2])[:len(b)], s.column(columns[last])[:len(b)]
		columns, left = columns[last+1:], 0
		for i, word := range b {
			word &= one[i] & two[i] & three[i]
			b[i], left = word, left|word
		}
	}
	return b
}

func (b bitset) or(other bitset) bitset {
	for i, word := range other {
		b[i] |= word
	}
	return b
}

// inOrder keeps the entries whose names may hold t as a subsequence.
func (b bitset) inOrder(s *segment, t *term) bitset { return b.and(s, t.inOrder...) }

// abbreviating keeps those that may also have a word that starts as it does.
func (b bitset) abbreviating(s *segment, t *term) bitset { return b.and(s, t.abbreviating...) }

// holding keeps those that may hold it unbroken, separators aside.
func (b bitset) holding(s *segment, t *term) bitset { return b.and(s, t.holding...) }

// starting keeps those that may start with it.
func (b bitset) starting(s *segment, t *term) bitset { return b.and(s, t.starting...) }

// mistyped keeps those that t may be a typo for. One typo loses at most one
// of its letters, and leaves its first half or its second unbroken.
func (b bitset) mistyped(s *segment, t *term) bitset {
	n := len(t.letters)
	switch {
	case n < minTypoLetters:
		clear(b)
		return b
	case t.runes != nil:
		return b
	}
	// Two pairs in the middle belong to neither half, as a swap breaks three in a row.
	middle := len(t.unbroken) / 2
	first, front, back := s.column(firstColumn(t.letters[0])), t.unbroken[:middle-1], t.unbroken[middle+1:]
	for i := range b {
		all := s.within(b[i]&first[i], i, front) | s.within(b[i], i, back)
		allButOne := all
		for classes := t.letterMask; classes != 0 && allButOne != 0; classes &= classes - 1 {
			has := s.columns[bits.TrailingZeros64(classes)*s.words+i]
			allButOne, all = allButOne&has|all, all&has
		}
		b[i] = allButOne
	}
	return b
}

// within narrows word i of a set to the entries that have all the columns.
func (s *segment) within(word uint64, i int, columns []int) uint64 {
	for at := 0; at < len(columns) && word != 0; at++ {
		word &= s.columns[columns[at]*s.words+i]
	}
	return word
}

// window returns word i of the set, less the bits outside start and end.
func (b bitset) window(i, start, end int) uint64 {
	word := b[i]
	if start > i*64 {
		word &^= 1<<(start%64) - 1
	}
	if end < (i+1)*64 {
		word &= 1<<(end%64) - 1
	}
	return word
}

// between yields the members from start up to end.
func (b bitset) between(start, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := start / 64; i*64 < end; i++ {
			for word := b.window(i, start, end); word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (b bitset) has(i int) bool { return b[i>>6]&(1<<(i&63)) != 0 }

func (b bitset) anyIn(f *folder) bool {
	if f.start == f.end {
		return false
	}
	first, last := f.start>>6, (f.end-1)>>6
	word := b[first] &^ (1<<(f.start&63) - 1)
	for ; first < last && word == 0; first++ {
		word = b[first+1]
	}
	return first < last || word<<(63-(f.end-1)&63) != 0
}
