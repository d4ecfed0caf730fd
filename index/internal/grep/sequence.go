package grep

import (
	"math"
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// maxSequence leaves room in a word for the eight steps that are taken at once.
const maxSequence = 56

// classSequence finds a fixed sequence of ASCII classes, such as \d{3}-\d{4}, for a
// pattern that has no good needle. It is the shift-or algorithm.
type classSequence struct {
	// mismatches has, for each byte, a bit for each place that it cannot fill.
	mismatches [256]uint64
	length     int
}

// class is a set of ASCII characters.
type class [2]uint64

func (c *class) add(r rune) { c[r/64] |= 1 << (r % 64) }

// information is roughly how many bits it tells about a byte of text that it is in the classes.
func information(classes []class) (total float64) {
	const printable = 96
	for _, c := range classes {
		total += max(0, math.Log2(printable/float64(1+bits.OnesCount64(c[0])+bits.OnesCount64(c[1]))))
	}
	return total
}

// bestSequence returns the rarest sequence that every match of re holds,
// or nil if a needle of that length would do as well.
func bestSequence(re *syntax.Regexp, needleLength int) *classSequence {
	const minUseful, perNeedleByte = 6, 6
	var f sequenceFinder
	f.add(re)
	f.cut()
	if needleLength >= strongNeedle || information(f.best) <= max(minUseful, float64(needleLength*perNeedleByte)) {
		return nil
	}
	s := &classSequence{length: len(f.best)}
	for b := range s.mismatches {
		for place, c := range f.best {
			if b >= utf8.RuneSelf || c[b/64]>>(b%64)&1 == 0 || b == '\n' {
				s.mismatches[b] |= 1 << place
			}
		}
	}
	return s
}

// sequenceFinder collects the sequences of a pattern, from left to right.
type sequenceFinder struct{ current, best []class }

func (f *sequenceFinder) cut() {
	if information(f.current) > information(f.best) {
		f.best = f.current
	}
	f.current = nil
}

func (f *sequenceFinder) extend(c class, times int) {
	for range min(times, maxSequence) {
		if len(f.current) == maxSequence {
			f.cut()
		}
		f.current = append(f.current, c)
	}
	if times > maxSequence {
		f.cut()
	}
}

func (f *sequenceFinder) add(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range re.Sub {
			f.add(part)
		}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			f.addLetter(r, re.Flags&syntax.FoldCase != 0)
		}
	case syntax.OpCharClass:
		f.addRepeat(re, 1, 1)
	case syntax.OpPlus:
		f.addRepeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		f.addRepeat(re.Sub[0], re.Min, re.Max)
	default:
		f.cut()
	}
}

func (f *sequenceFinder) addLetter(r rune, anyCase bool) {
	if r >= utf8.RuneSelf {
		f.cut()
		return
	}
	var c class
	c.add(r)
	if anyCase && 'a' <= fold(r) && fold(r) <= 'z' {
		c.add(r ^ caseBit)
	}
	f.extend(c, 1)
}

// addRepeat lets a repeat of no fixed length end one sequence and start the next.
func (f *sequenceFinder) addRepeat(re *syntax.Regexp, minCount, maxCount int) {
	c, ok := classOf(re)
	if !ok {
		f.cut()
		return
	}
	f.extend(c, minCount)
	if minCount != maxCount {
		f.cut()
		f.extend(c, minCount)
	}
}

// classOf ignores the two letters of [foldsToASCII], since the prefilter is not used on a text that has them.
func classOf(re *syntax.Regexp) (c class, ok bool) {
	if re.Op != syntax.OpCharClass {
		return c, false
	}
	for pair := range slices.Chunk(re.Rune, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			if r < utf8.RuneSelf {
				c.add(r)
			} else if fold(r) >= utf8.RuneSelf {
				return c, false
			}
		}
	}
	return c, true
}

// index returns where the sequence first starts in text at or after from, or len(text).
func (s *classSequence) index(text []byte, from int) int {
	// Bit n of failed is clear if the last n+1 bytes fit the first n+1 places.
	failed, m := ^uint64(0), &s.mismatches
	last := uint(s.length-1) % 64
	for ; from+8 <= len(text); from += 8 {
		b := text[from : from+8 : from+8]
		next := failed<<8 | m[b[0]]<<7 | m[b[1]]<<6 | m[b[2]]<<5 | m[b[3]]<<4 | m[b[4]]<<3 | m[b[5]]<<2 | m[b[6]]<<1 | m[b[7]]
		if byte(next>>last) != 0xff {
			break
		}
		failed = next
	}
	for ; from < len(text); from++ {
		failed = failed<<1 | m[text[from]]
		if failed>>last&1 == 0 {
			return from + 1 - s.length
		}
	}
	return len(text)
}
