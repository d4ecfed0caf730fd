package paths

import (
	"strings"
	"unicode/utf8"
)

// costBreak is charged for each gap in a scattered match. It orders, for "mlek": dmlxek.c, dmxlxexk.c.
const costBreak = 4

// scattering is the first place of each of a needle's characters in turn, as far as a text has them.
type scattering struct {
	// found counts the needle's bytes, and breaks the gaps between them.
	found, breaks int
	marks         uint64
}

func scatter(text, needle string) (s scattering) {
	for from := 0; s.found < len(needle); {
		at, size := 0, 1
		if c := needle[s.found]; c < utf8.RuneSelf {
			at = strings.IndexByte(text[from:], c)
		} else {
			_, size = utf8.DecodeRuneInString(needle[s.found:])
			at = strings.Index(text[from:], needle[s.found:][:size])
		}
		if at < 0 {
			break
		}
		if at > 0 && s.found > 0 {
			s.breaks++
		}
		s.marks |= (1<<size - 1) << (from + at)
		from, s.found = from+at+size, s.found+size
	}
	return s
}

func (s scattering) cost() int32 { return weakCost + costBreak*int32(1+s.breaks) }

func holdsInOrder(text, needle string) bool { return scatter(text, needle).found == len(needle) }
