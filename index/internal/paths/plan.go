package paths

import "strings"

// plan is a query, taken apart once for all workers.
type plan struct {
	text  string // folded
	typed string // the last segment, as it was typed
	near  string // the prefix of the folder being written in
	// dirPart is text up to and with its last slash, and last the rest.
	dirPart string
	last    *term
	// A query has words if it holds a space; otherwise it has segments before last if it holds a slash.
	words, segments []*term
	// spread is the query as it may be scattered over a path, and slashed the same with its slashes.
	spread  *pattern
	slashed string
	// joinable is the length of a query that may be a folder's name and then an entry's, or 0.
	joinable int
	// lenient forgives a typo in part of a name, or in a folder's name.
	lenient bool
	// strict leaves out scattered matches.
	strict bool
	// mask has the character classes of the query, without its separators.
	mask uint64
}

func newPlan(q Query) *plan {
	typed := strings.Trim(q.Text, " ")
	// Folding turns other spaces into plain ones, such as the wide one of a Japanese keyboard.
	p := &plan{text: strings.Trim(Fold(typed), " "), near: prefixOf(q.Near), strict: q.Strict}
	p.mask = charMask(strings.ReplaceAll(string(appendSqueezed(nil, p.text)), "/", ""))
	_, p.typed = Split(typed)
	slash := strings.LastIndexByte(p.text, '/') + 1
	p.dirPart, p.last = p.text[:slash], newTerm(p.text[slash:])
	if strings.Contains(p.text, " ") {
		for word := range strings.FieldsFuncSeq(p.text, func(r rune) bool { return r == ' ' || r == '/' }) {
			p.words = append(p.words, newTerm(word))
		}
	}
	if p.words != nil {
		return p
	}
	for segment := range strings.FieldsFuncSeq(p.dirPart, func(r rune) bool { return r == '/' }) {
		t := newTerm(segment)
		p.segments = append(p.segments, t)
		p.slashed += t.fuzzy.text + "/"
	}
	p.slashed += p.last.fuzzy.text
	p.spread = newPattern(strings.ReplaceAll(p.slashed, "/", ""))
	if p.dirPart == "" && len(p.text) <= alignWindow {
		p.joinable = len(p.text)
	}
	return p
}

// joinedAt returns the length of the folder's own name if the query starts with that, and goes on as a name might.
func (p *plan) joinedAt(f *folder) int {
	const minLetters = 2
	size := int(f.ownSize)
	if size < minLetters || size+minLetters > p.joinable || f.ownFirst != p.text[0] || !strings.HasPrefix(p.text, f.folded[len(f.folded)-size-1:][:size]) {
		return 0
	}
	return size
}

// lettersIn returns how many bytes of spread the first so many of slashed hold.
func (p *plan) lettersIn(size int) int { return size - strings.Count(p.slashed[:size], "/") }

// mayRetryLeniently reports whether a lenient run could find what a strict one did not.
func (p *plan) mayRetryLeniently() bool {
	return p.words == nil && (p.segments != nil || len(p.last.letters) > minTypoLetters)
}
