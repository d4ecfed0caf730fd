package paths

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// minTypoLetters is the shortest name in which a typo is forgiven.
	minTypoLetters = 4
	// A typo in the start of a name is convincing if that start is so long, and so many right letters follow it.
	minStartLetters, minLettersAfter = 8, 1
	// shortTypoLetters is the length up to which a query is a letter away from many names by chance.
	shortTypoLetters = 5
)

// The cost of a typo grows with the number of names that it could be a typo for.
const (
	costTypo        = 3 // "mian": main.go, my_index_and_names.go
	costStrayLetter = 1 // "encodr": encoder.go, encode.go
	costShortStray  = 2 // "tits": ti_tsc.c, bits.h
	costFirstLetter = 2 // "nfssysctl": nfs4_sysctl.c, xfs_sysctl.c
	costMissingDot  = 4 // "pgllc": pgalloc.c, poll.c
)

// typo is one mistake in typing.
type typo struct {
	cost int32 // noMatch if there is none, or more than one
	// after is how many letters were typed after it.
	after int
}

// oneTypo finds the one swap, or wrong, missing or extra letter, that turns meant into typed.
// A single typo must lie where the two first differ, so it tries each kind there and compares
// the rest. With partial, typed may stop short of the end. A digit is never a typo.
func oneTypo[T byte | rune](typed, meant []T, partial bool) typo {
	if len(meant) < minTypoLetters || len(typed) < minTypoLetters {
		return typo{cost: noMatch}
	}
	same := 0
	for same < len(typed) && same < len(meant) && typed[same] == meant[same] {
		same++
	}
	cost, stray := int32(costTypo), int32(costStrayLetter)
	if same == 0 {
		cost += costFirstLetter
	}
	if len(typed) <= shortTypoLetters {
		stray += costShortStray
	}
	doubled := same > 0 && same < len(typed) && typed[same] == typed[same-1]
	typed, meant = typed[same:], meant[same:]
	// skip reports whether the two agree once so many letters of each are passed over.
	skip := func(t, m int) bool {
		if t > len(typed) || m > len(meant) || hasDigit(typed[:t]) || hasDigit(meant[:m]) {
			return false
		}
		return agree(typed[t:], meant[m:], partial)
	}
	switch swapped := len(typed) > 1 && len(meant) > 1 && typed[0] == meant[1] && typed[1] == meant[0]; {
	case swapped && skip(2, 2):
		return typo{cost, len(typed) - 2}
	case skip(0, 1):
		return typo{cost, len(typed)}
	case doubled && skip(1, 0):
		return typo{cost, len(typed) - 1}
	case skip(1, 1) || skip(1, 0):
		return typo{cost + stray, len(typed) - 1}
	}
	return typo{cost: noMatch}
}

func hasDigit[T byte | rune](letters []T) bool {
	for _, c := range letters {
		if unicode.IsDigit(rune(c)) {
			return true
		}
	}
	return false
}

func agree[T byte | rune](typed, meant []T, partial bool) bool {
	if len(typed) > len(meant) || len(typed) < len(meant) && !partial {
		return false
	}
	for i, c := range typed {
		if c != meant[i] {
			return false
		}
	}
	return true
}

// typoCost is the cost of the term as a name, or its stem, with one typo, in any naming style.
func (t *term) typoCost(folded string) int32 {
	if len(t.letters) < minTypoLetters {
		return noMatch
	}
	cost := t.typoIn(folded, false).cost
	// "main.go" is no typo for the stem of "mango.rs".
	if stem := stemOf(folded); len(stem) < len(folded) && t.dots <= strings.Count(stem, ".") {
		return min(cost+costMissingDot, t.typoIn(stem, false).cost)
	}
	return cost
}

// typoInStart scores the term as the start of a name with one typo. Unless lenient, it must be convincing.
func (t *term) typoInStart(folded string, lenient bool) score {
	if !lenient && !t.mayStartWithTypo() {
		return score{}
	}
	if s := t.typoIn(folded, true); s.cost < noMatch && (lenient || s.after >= minLettersAfter) {
		return score{tier: tierPartialTypo, cost: s.cost, typo: true}
	}
	return score{}
}

func (t *term) mayStartWithTypo() bool { return t.runes == nil && len(t.letters) >= minStartLetters }

// sharesStart rules out by its first letters most of what typoInStart would refuse: one typo spares one of the term's first two.
func (t *term) sharesStart(folded string) bool {
	seen := 0
	for i := 0; i < len(folded) && seen < 2 && t.runes == nil; i++ {
		if c := folded[i]; c == t.letters[0] || c == t.letters[1] {
			return true
		} else if !isSeparator(c) {
			seen++
		}
	}
	return t.runes != nil
}

func (t *term) typoIn(folded string, partial bool) typo {
	var buffer [alignWindow]byte
	meant := appendSqueezed(buffer[:0], folded)
	if t.runes != nil {
		return oneTypo(t.runes, []rune(string(meant)), partial)
	}
	return oneTypo(t.letters, meant, partial)
}

// mayBeTypo rules out by length alone most of what typoCost would refuse.
func (t *term) mayBeTypo(e *packedEntry) bool {
	slack := 1
	if t.runes != nil {
		slack = utf8.UTFMax
	}
	near := func(letters uint8) bool { return max(int(letters)-int(t.count), int(t.count)-int(letters)) <= slack }
	return near(e.stemLetters) || near(e.nameLetters)
}
