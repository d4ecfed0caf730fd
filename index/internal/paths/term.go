package paths

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// The cost of a term in one name, where a query has several terms.
const (
	costWordPrefix = 2  // "sched": sched_fair.c, scheduler.c
	costMidWord    = 10 // "order": orders.sql, border.css
	costFuzzyTerm  = 8  // "srv": srvctl/, server/
	costNotFirst   = 2  // "x/user": x/user_list.go, x/list_user.go
	costNotWhole   = 1  // "x/user": x/user.go, x/user_list.go
)

// term is a part of a query that is matched against one name at a time.
type term struct {
	text string // folded
	// fuzzy is text without its naming style. Dots stay, as an extension is meant literally.
	fuzzy *pattern
	// letters is text with no separator at all, and runes the same where it is not ASCII.
	letters []byte
	runes   []rune
	count   uint8
	dots    int
	// The character classes of fuzzy, and of letters.
	mask, letterMask uint64

	// The columns of its pairs of letters, and of a word that starts as fuzzy does.
	unbroken, initial []int
	// The columns for the [bitset] methods of the same names.
	inOrder, abbreviating, holding, starting []int
}

// withoutStyle drops the separators that naming styles differ in.
func withoutStyle(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, text)
}

func newTerm(text string) *term {
	t := termToPlace(text)
	t.chooseColumns()
	return t
}

// termToPlace returns a term that can be placed in a name, but not looked up in columns.
func termToPlace(text string) *term {
	loose := cmp.Or(withoutStyle(text), text)
	t := &term{text: text, fuzzy: newPattern(loose), letters: appendSqueezed(nil, text), dots: strings.Count(text, "."), mask: charMask(loose)}
	t.count, t.letterMask = clampByte(len(t.letters)), charMask(string(t.letters))
	if utf8.RuneCount(t.letters) < len(t.letters) {
		t.runes = []rune(string(t.letters))
	}
	return t
}

// commonest has the characters that most names hold, the commonest last.
const commonest = "bhlmdpnoaristce."

func (t *term) chooseColumns() {
	for rare := t.mask &^ charMask(commonest); rare != 0; rare &= rare - 1 {
		t.inOrder = append(t.inOrder, bits.TrailingZeros64(rare))
	}
	for _, c := range []byte(commonest) {
		if t.mask&(1<<charColumn(c)) != 0 {
			t.inOrder = append(t.inOrder, charColumn(c))
		}
	}
	if t.text != "" {
		t.initial = []int{initialColumn(t.fuzzy.text[0])}
	}
	for i := 1; i < min(len(t.letters), alignWindow); i++ {
		t.unbroken = append(t.unbroken, pairColumn(t.letters[i-1], t.letters[i]))
	}
	t.abbreviating, t.holding = slices.Concat(t.initial, t.inOrder), slices.Concat(t.unbroken, t.inOrder)
	t.starting = t.holding
	if len(t.letters) > 0 {
		t.starting = slices.Concat([]int{firstColumn(t.letters[0])}, t.holding)
	}
}

// mayEqual rules out by length alone most of what isStemOf would refuse, and every other exact match.
func (t *term) mayEqual(e *packedEntry) bool {
	return e.stemLetters == t.count || e.nameLetters == t.count
}

// isStemOf reports whether the term is the name, or its stem, in some naming style.
func (t *term) isStemOf(folded string) bool {
	stem := stemOf(folded)
	if t.text == stem {
		return true
	}
	// "user_" is on its way to something longer than "user".
	if t.text == "" || isSeparator(t.text[0]) || isSeparator(t.text[len(t.text)-1]) {
		return false
	}
	loose, found, end := t.fuzzy.text, 0, 0
	for ; end < len(folded) && found < len(loose); end++ {
		if folded[end] == loose[found] {
			found++
		} else if !isSeparator(folded[end]) {
			return false
		}
	}
	if found < len(loose) {
		return false
	}
	if end <= len(stem) {
		return strings.Trim(stem[end:], "_-. ") == ""
	}
	// "ipc3-c" is on its way to ipc3-control.c, and is not ipc3.c.
	extension := len(folded) - len(stem)
	return end == len(folded) && (len(t.text) < extension || !strings.ContainsRune("_-", rune(t.text[len(t.text)-extension])))
}

// find returns where the term best stands unbroken in a name, and what that costs.
func (t *term) find(n name) (at int, cost int32) {
	at, cost = -1, noMatch
	for from := 0; cost > 0 && from < len(n.folded); {
		i := strings.Index(n.folded[from:], t.text)
		if i < 0 {
			break
		}
		i += from
		here := int32(costMidWord)
		if isSeparator(n.folded[i]) || n.startsWord(i) {
			here = costWordPrefix
			if n.endsWord(i + len(t.text)) {
				here = 0
			}
		}
		if here < cost {
			at, cost = i, here
		}
		from = i + 1
	}
	return at, cost
}

// wordCost is the cost of the term as one of several words.
func (t *term) wordCost(a *aligner, n name) int32 {
	_, cost := t.place(a, n)
	return cost
}

// place returns the bytes of the name that the term matches as one of several words, and the cost.
func (t *term) place(a *aligner, n name) (marks uint64, cost int32) {
	if at, cost := t.find(n); cost < noMatch {
		return (1<<len(t.text) - 1) << at, cost
	}
	best := a.within(t.fuzzy, n)
	return best.marks, costFuzzyTerm + best.cost
}

// segmentCost is the cost of the term as a path segment, where a whole name or its start is likeliest.
func (t *term) segmentCost(a *aligner, n name) int32 {
	if t.text == n.folded || t.isStemOf(n.folded) {
		return 0
	}
	cost := t.wordCost(a, n) + costNotWhole
	if !strings.HasPrefix(n.folded, t.text) {
		cost += costNotFirst
	}
	return cost
}
