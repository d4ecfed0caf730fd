package query

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/role"
)

// maxConcepts is how many of a query's words count. A line's are kept as the bits of one number.
const maxConcepts = 24

// form is what kind of thing a query is.
type form int

const (
	formName     form = iota // RenewLease, Store.renew, use-cart
	formPattern              // renew\w+\(, x := y
	formQuestion             // where are leases renewed?
)

// question is a query of mode q, understood.
type question struct {
	text     string
	form     form
	concepts []fulltext.Concept
	// words has the word that each concept stands for.
	words []string
	// names are the words that are written as code is, and so may be defined somewhere.
	names []string
	// asksFor are the roles that the query names, such as tests.
	asksFor []role.Role
	// rarity is each concept's share of the question. They add up to 1.
	rarity []float64
}

func parseQuestion(text string) *question {
	q := &question{text: strings.TrimSpace(text)}
	q.form = formOf(q.text)
	var words []string
	fulltext.Split([]byte(q.text), func(start, end int) { words = append(words, strings.ToLower(q.text[start:end])) })
	if q.form == formName {
		q.names = []string{q.text}
	} else {
		q.names = codeNames(q.text)
		q.asksFor = rolesAskedFor(q.text, words)
	}
	keepAll := q.form == formName || !slices.ContainsFunc(words, func(word string) bool { return !isFiller(word) })
	for i, word := range words {
		if (keepAll || !isFiller(word)) && len(q.concepts) < maxConcepts {
			q.addConcept(word, words[:i], words[i+1:])
		}
	}
	q.setRarity(slices.Repeat([]float64{1}, len(q.concepts)))
	return q
}

func formOf(text string) form {
	isPlain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' }
	fields := strings.Fields(text)
	if len(fields) == 1 && !strings.ContainsFunc(text, func(r rune) bool { return !isPlain(r) && !strings.ContainsRune(".:-/", r) }) {
		return formName
	}
	// Prose may quote a little code, but most of its words are only words.
	code := 0
	for _, field := range fields {
		if strings.ContainsAny(strings.TrimRight(field, "?!"), `\^$*+?|()[]{}<>=;&`) {
			code++
		}
	}
	if 3*code >= len(fields) {
		return formPattern
	}
	return formQuestion
}

// codeNames returns the words of text that have an underscore or a capital inside.
func codeNames(text string) (names []string) {
	const limit = 3
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !isIdentifier(string(r)) }) {
		parts := 0
		fulltext.Split([]byte(word), func(int, int) { parts++ })
		if parts > 1 && len(names) < limit && word[0] <= unicode.MaxASCII {
			names = append(names, word)
		}
	}
	return names
}

func (q *question) addConcept(word string, before, after []string) {
	stem := fulltext.Stem(word)
	if slices.ContainsFunc(q.concepts, func(c fulltext.Concept) bool { return c[0].Stem == stem }) {
		return
	}
	worth := 1.0
	if q.form != formName && isWeak(word) {
		worth = weakWorth
	}
	concept := fulltext.Concept{{Stem: stem, Weight: worth}}
	add := func(spelling string, weight float64) {
		stem := fulltext.Stem(spelling)
		if !slices.ContainsFunc(concept, func(t fulltext.Term) bool { return t.Stem == stem }) {
			concept = append(concept, fulltext.Term{Stem: stem, Weight: weight})
		}
	}
	// Code runs words together: a "page fault" is also a pagefault.
	if len(before) > 0 && !isFiller(before[len(before)-1]) {
		add(before[len(before)-1]+word, 1)
	}
	if len(after) > 0 {
		add(word+after[0], 1)
	}
	if q.form != formName {
		for _, other := range variants(stem) {
			add(other.Stem, worth*other.Weight)
		}
	}
	q.concepts, q.words = append(q.concepts, concept), append(q.words, word)
}

func (q *question) setRarity(rarity []float64) {
	total := 0.0
	q.rarity = make([]float64, len(rarity))
	for i, r := range rarity {
		q.rarity[i] = r * q.concepts[i][0].Weight
		total += q.rarity[i]
	}
	for i := range q.rarity {
		q.rarity[i] /= total
	}
}

// coverage is the share of the question that a set of concepts makes up.
func (q *question) coverage(concepts uint32) (share float64) {
	for i := 0; concepts != 0; i, concepts = i+1, concepts>>1 {
		if concepts&1 != 0 {
			share += q.rarity[i]
		}
	}
	return share
}

// needsAll reports whether a file must have all the words. Only a question has some to spare.
func (q *question) needsAll() bool { return q.form != formQuestion }

// weight is how much a file of some role is wanted.
func (q *question) weight(r role.Role) float64 {
	if slices.Contains(q.asksFor, r) {
		return 1.2
	}
	return r.Weight()
}

func rolesAskedFor(text string, words []string) (roles []role.Role) {
	for i, word := range words {
		switch word {
		case "test", "tests", "tested", "spec", "specs", "fixture", "fixtures":
			roles = append(roles, role.Test)
		case "doc", "docs", "documentation", "documented", "guide", "readme", "manual", "tutorial", "changelog":
			roles = append(roles, role.Prose)
		case "example", "examples", "sample", "demo":
			roles = append(roles, role.Example)
		case "generated", "vendored":
			roles = append(roles, role.Generated, role.Vendored)
		case "how":
			// "How do I" and "how to" ask for instructions, where "how does it" asks for code.
			if rest := words[i+1:]; len(rest) > 0 && (rest[0] == "to" || rest[0] == "can" || strings.Contains(strings.ToLower(text), "how do i ")) {
				roles = append(roles, role.Prose)
			}
		}
	}
	return roles
}
