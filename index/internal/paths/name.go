package paths

import (
	"strings"
	"unicode/utf8"
)

// stemOf drops a name's extension. A leading dot starts no extension.
func stemOf(name string) string {
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		return name[:dot]
	}
	return name
}

// name is a path segment, as spelled and as folded.
type name struct{ spelled, folded string }

// firstCJKByte starts the scripts in which each character counts as a word.
const firstCJKByte = 0xe3

// startsWord reports whether a word begins at folded[i].
func (n name) startsWord(i int) bool {
	c := n.folded[i]
	if isSeparator(c) || isContinuation(c) {
		return false
	}
	if i == 0 {
		return true
	}
	before := n.folded[i-1]
	if c >= firstCJKByte || isDigit(c) != isDigit(before) || before < utf8.RuneSelf && !isLower(before) && !isDigit(before) {
		return true
	}
	// Where folding moved the bytes, humps cannot be placed.
	s := n.spelled
	return len(s) == len(n.folded) && isUpper(s[i]) && (!isUpper(s[i-1]) || i+1 < len(s) && isLower(s[i+1]))
}

// endsWord reports whether a word ends just before folded[i].
func (n name) endsWord(i int) bool {
	return i >= len(n.folded) || isSeparator(n.folded[i]) || n.startsWord(i)
}

// shape has a bit for each of a name's first 64 bytes.
type shape struct {
	starts, separators uint64
	vowels             uint64 // those that start no word
}

// The traits of an ASCII byte, each in a lane of its own, so that one shift places them all.
const (
	laneWidth = 8

	traitLower, traitUpper, traitDigit, traitSeparator, traitVowel, traitForeign = 0, 1, 2, 3, 4, 5
)

var traits = func() (all [256]uint64) {
	for c := range all {
		for lane, has := range [...]bool{
			traitLower: isLower(byte(c)), traitUpper: isUpper(byte(c)), traitDigit: isDigit(byte(c)), traitSeparator: isSeparator(byte(c)),
			traitVowel: strings.ContainsRune("aeiouAEIOU", rune(c)), traitForeign: c >= utf8.RuneSelf,
		} {
			if has {
				all[c] |= 1 << (lane * laneWidth)
			}
		}
	}
	return all
}()

// shape gives the same result as plainShape, without a branch for each byte. It looks up
// the traits of eight bytes at a time, which gives a bit mask for each trait, and finds
// the starts of words by shifting those masks against each other.
func (n name) shape() shape {
	if len(n.spelled) != len(n.folded) || len(n.folded) >= alignWindow {
		return n.plainShape()
	}
	var lower, upper, digits, separators, vowels, foreign uint64
	for from := 0; from < len(n.spelled); from += laneWidth {
		var lanes uint64
		for i, c := range []byte(n.spelled[from:min(from+laneWidth, len(n.spelled))]) {
			lanes |= traits[c] << (i & (laneWidth - 1))
		}
		lane := func(trait int) uint64 {
			return lanes >> (trait * laneWidth) & (1<<laneWidth - 1) << (from & (alignWindow - 1))
		}
		lower, upper, digits = lower|lane(traitLower), upper|lane(traitUpper), digits|lane(traitDigit)
		separators, vowels, foreign = separators|lane(traitSeparator), vowels|lane(traitVowel), foreign|lane(traitForeign)
	}
	if foreign != 0 {
		return n.plainShape()
	}
	humps := upper & (^(upper << 1) | lower>>1)
	starts := (^((lower | upper | digits) << 1) | (digits ^ digits<<1) | humps) &^ separators & (1<<len(n.spelled) - 1)
	return shape{starts, separators, vowels &^ starts}
}

func (n name) plainShape() (s shape) {
	for i := range min(len(n.folded), alignWindow) {
		switch c := n.folded[i]; {
		case isSeparator(c):
			s.separators |= 1 << i
		case n.startsWord(i):
			s.starts |= 1 << i
		case strings.IndexByte("aeiou", c) >= 0:
			s.vowels |= 1 << i
		}
	}
	return s
}
