package paths

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// fewestSlipLetters is the shortest name in which a slip is forgiven.
	fewestSlipLetters = 4
	// A slip in the start of a name is convincing if that start is so long, and so many right letters follow it.
	fewestStartLetters, fewestLettersAfter = 8, 1
	// shortSlipLetters is the length up to which a query is a letter away from many names by chance.
	shortSlipLetters = 5
)

// The cost of a slip grows with the number of names that it could be a slip for.
const (
	costSlip        = 3 // "mian": main.go, my_index_and_names.go
	costStrayLetter = 1 // "encodr": encoder.go, encode.go
	costShortStray  = 2 // "tits": ti_tsc.c, bits.h
	costFirstLetter = 2 // "nfssysctl": nfs4_sysctl.c, xfs_sysctl.c
	costMissingDot  = 4 // "pgllc": pgalloc.c, poll.c
)

// slip is one mistake in typing.
type slip struct {
	cost int32 // noMatch if there is none, or more than one
	// after is how many letters were typed after it.
	after int
}

// oneSlip finds the one swap, or wrong, missing or extra letter, but for
// which typed is meant. With partial, typed may stop short of the end.
func oneSlip[T byte | rune](typed, meant []T, partial bool) slip {
	if len(meant) < fewestSlipLetters || len(typed) < fewestSlipLetters {
		return slip{cost: noMatch}
	}
	same := 0
	for same < len(typed) && same < len(meant) && typed[same] == meant[same] {
		same++
	}
	cost, stray := int32(costSlip), int32(costStrayLetter)
	if same == 0 {
		cost += costFirstLetter
	}
	if len(typed) <= shortSlipLetters {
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
		return slip{cost, len(typed) - 2}
	case skip(0, 1):
		return slip{cost, len(typed)}
	case doubled && skip(1, 0):
		return slip{cost, len(typed) - 1}
	case skip(1, 1) || skip(1, 0):
		return slip{cost + stray, len(typed) - 1}
	}
	return slip{cost: noMatch}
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

// slipCost is the cost of the term as a name, or its stem, with one slip, in any naming style.
func (t *term) slipCost(folded string) int32 {
	if len(t.letters) < fewestSlipLetters {
		return noMatch
	}
	cost := t.slipIn(folded, false).cost
	// "main.go" is no slip for the stem of "mango.rs".
	if stem := stemOf(folded); len(stem) < len(folded) && t.dots <= strings.Count(stem, ".") {
		return min(cost+costMissingDot, t.slipIn(stem, false).cost)
	}
	return cost
}

// startSlip judges the term as the start of a name with one slip. Unless lenient, it must be convincing.
func (t *term) startSlip(folded string, lenient bool) verdict {
	if !lenient && !t.mayStartWithSlip() {
		return verdict{}
	}
	if s := t.slipIn(folded, true); s.cost < noMatch && (lenient || s.after >= fewestLettersAfter) {
		return verdict{tier: tierPartialSlip, cost: s.cost, slip: true}
	}
	return verdict{}
}

func (t *term) mayStartWithSlip() bool { return t.runes == nil && len(t.letters) >= fewestStartLetters }

// mayOpen rules out by its first letters most of what startSlip would refuse: one slip spares one of the term's first two.
func (t *term) mayOpen(folded string) bool {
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

func (t *term) slipIn(folded string, partial bool) slip {
	var buffer [alignWindow]byte
	meant := appendSqueezed(buffer[:0], folded)
	if t.runes != nil {
		return oneSlip(t.runes, []rune(string(meant)), partial)
	}
	return oneSlip(t.letters, meant, partial)
}

// mayBeSlip rules out by length alone most of what slipCost would refuse.
func (t *term) mayBeSlip(e *entry) bool {
	slack := 1
	if t.runes != nil {
		slack = utf8.UTFMax
	}
	near := func(letters uint8) bool { return max(int(letters)-int(t.count), int(t.count)-int(letters)) <= slack }
	return near(e.stemLetters) || near(e.nameLetters)
}
