package grep

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxSpellings bounds how many strings a part of a pattern is spelled out into.
	maxSpellings = 16
	// maxNeedles is the most strings to search for one by one; the automaton is faster past it.
	maxNeedles = 8
	// strongNeedle is a length at which a string is rare enough to need no other help.
	strongNeedle = 4
)

// requirement is case-folded text that every matching line holds: one string,
// all of several requirements, or any of them. Nil requires nothing.
type requirement struct {
	text  string
	parts []*requirement
	any   bool
}

func allOf(parts []*requirement) *requirement {
	parts = slices.DeleteFunc(parts, func(r *requirement) bool { return r == nil })
	if len(parts) == 0 {
		return nil
	}
	return &requirement{parts: parts}
}

func anyOf(parts []*requirement) *requirement {
	if len(parts) == 0 || slices.Contains(parts, nil) {
		return nil
	}
	return &requirement{parts: parts, any: true}
}

// shape is what is known of a part of a pattern: every string that it can
// match if they are few, and otherwise what it requires.
type shape struct {
	spellings []string
	requires  *requirement
}

func (s shape) requirement() *requirement {
	if s.spellings == nil {
		return s.requires
	}
	parts := make([]*requirement, len(s.spellings))
	for i, text := range s.spellings {
		if text != "" {
			parts[i] = &requirement{text: text}
		}
	}
	return anyOf(parts)
}

func analyze(re *syntax.Regexp) shape {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return shape{spellings: []string{""}}
	case syntax.OpLiteral:
		return shape{spellings: []string{strings.Map(fold, string(re.Rune))}}
	case syntax.OpCharClass:
		return shape{spellings: spellClass(re.Rune)}
	case syntax.OpCapture:
		return analyze(re.Sub[0])
	case syntax.OpQuest:
		return alternate([]shape{analyze(re.Sub[0]), {spellings: []string{""}}})
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpPlus || re.Min > 0 {
			return shape{requires: analyze(re.Sub[0]).requirement()}
		}
	case syntax.OpConcat:
		return concatenate(analyzeAll(re.Sub))
	case syntax.OpAlternate:
		return alternate(analyzeAll(re.Sub))
	}
	return shape{}
}

func analyzeAll(parts []*syntax.Regexp) []shape {
	shapes := make([]shape, len(parts))
	for i, part := range parts {
		shapes[i] = analyze(part)
	}
	return shapes
}

// spellClass lists the folded members of a small class, given as pairs of bounds.
func spellClass(bounds []rune) []string {
	const maxMembers = 4
	var members []string
	for pair := range slices.Chunk(bounds, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			if member := string(fold(r)); !slices.Contains(members, member) {
				members = append(members, member)
			}
			if len(members) > maxMembers {
				return nil
			}
		}
	}
	return members
}

func concatenate(shapes []shape) shape {
	var required []*requirement
	stretch := []string{""}
	for _, next := range shapes {
		if next.spellings != nil && len(stretch)*len(next.spellings) <= maxSpellings {
			stretch = product(stretch, next.spellings)
			continue
		}
		required = append(required, shape{spellings: stretch}.requirement(), next.requires)
		stretch = next.spellings
		if stretch == nil {
			stretch = []string{""}
		}
	}
	if required == nil {
		return shape{spellings: stretch}
	}
	return shape{requires: allOf(append(required, shape{spellings: stretch}.requirement()))}
}

func product(heads, tails []string) []string {
	joined := make([]string, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}

func alternate(shapes []shape) shape {
	var spellings []string
	required := make([]*requirement, len(shapes))
	spelled := true
	for i, branch := range shapes {
		spelled = spelled && branch.spellings != nil
		spellings = append(spellings, branch.spellings...)
		required[i] = branch.requirement()
	}
	if spelled && len(spellings) <= maxSpellings {
		return shape{spellings: spellings}
	}
	return shape{requires: anyOf(required)}
}

// needles returns a few strings of which every matching line holds one, or nil.
func (r *requirement) needles() []string {
	if r == nil {
		return nil
	}
	if r.text != "" {
		return longestPlainPart(r.text)
	}
	var chosen []string
	for _, part := range r.parts {
		texts := part.needles()
		switch {
		case r.any && (texts == nil || len(chosen)+len(texts) > maxNeedles):
			return nil
		case r.any:
			chosen = append(chosen, texts...)
		case worth(texts) > worth(chosen):
			chosen = texts
		}
	}
	return chosen
}

// worth scores a set of needles. Longer ones are better up to a point, and then fewer.
func worth(texts []string) int {
	if texts == nil {
		return 0
	}
	return min(shortest(texts), 2*strongNeedle)*maxNeedles - 2*(len(texts)-1) + maxNeedles
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// longestPlainPart avoids the letters whose other case a needle cannot see.
func longestPlainPart(text string) []string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r })
	if len(parts) == 0 {
		return nil
	}
	return []string{slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })}
}

// fold maps all the cases of a letter to one of them, which for ASCII is the lower.
func fold(r rune) rune {
	if r >= utf8.RuneSelf {
		for first, other := r, unicode.SimpleFold(r); other != first; other = unicode.SimpleFold(other) {
			r = min(r, other)
		}
	}
	if r < utf8.RuneSelf {
		return rune(lower(byte(r)))
	}
	return r
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c | caseBit
	}
	return c
}
