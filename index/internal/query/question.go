package query

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/prompt"
	"github.com/mentionls/mentionls/index/internal/role"
)

// form is what kind of thing a query is.
type form int

const (
	formName     form = iota // RenewLease, Store.renew, use-cart
	formPattern              // renew\w+\(, x := y
	formQuestion             // where are leases renewed?
)

// question is a prompt or a query of mode q, understood.
type question struct {
	text string
	form form
	// words are the distinct words, until choose has kept those that count.
	words []*word
	// sequence has the words as they were written, with nil at the end of each line.
	sequence []*word
	// turned is how far the sentence at the cursor takes the first line's place as the subject, from 0 to 1.
	turned float64
	// names are the words that are written as code is, and so may be defined somewhere. The weightiest come first.
	names []written
	// paths are those of files, and frames those of a trace, the innermost first.
	paths, frames []written
	// asksFor are the roles that the text asks for, such as tests.
	asksFor []role.Role

	chosen
}

// word is all the uses of one stem.
type word struct {
	text, stem string
	// uses counts them, each by what its line is worth.
	uses float64
	// inFirst says that the first line has it, and inCurrent that the sentence at the cursor does.
	inFirst, inCurrent bool
	// joined lists what it makes with its neighbours there, since code runs words together: a "page fault" is also a pagefault.
	joined []string
}

// written is a name or a path, and what the best line that has it is worth.
type written struct {
	text  string
	worth float64
}

// lineWorth is what a word, a name or a path counts for in each kind of line.
var lineWorth = [...]float64{prompt.Prose: 1, prompt.Code: 0.5, prompt.Frame: 0.3, prompt.Boilerplate: 0.05}

// parseQuestion reads a text of some form. With a cursor, that is at the text's end.
func parseQuestion(text string, f form, hasCursor bool) *question {
	q, p := &question{text: strings.TrimSpace(text), form: f}, prompt.Read(text)
	current := ""
	if hasCursor {
		current = q.turnTo(p)
	}
	first := firstLine(p)
	reader := wordReader{question: q, byStem: map[string]*word{}, byText: map[string]*word{}}
	reader.keepsFillers = f == formName || !hasCursor && len(Words(text)) == 0
	reader.readSubject(current, func(w *word) { w.inCurrent = true })
	reader.readSubject(first.Opening(), func(w *word) { w.inFirst = true })
	for i, line := range p.Lines {
		reader.read(line.Text, func(w *word, _ string) { w.uses, q.sequence = w.uses+lineWorth[line.Kind], append(q.sequence, w) })
		q.sequence = append(q.sequence, nil)
		q.noteCode(line, line == first || q.turned > 0 && i == len(p.Lines)-1)
	}
	q.names, q.paths = weightiest(q.names), weightiest(q.paths)
	if p.EndsInnermost() {
		slices.Reverse(q.frames)
	}
	switch {
	case f == formName:
		q.names = []written{{q.text, 1}}
	case len(p.Lines) == 1:
		q.asksFor = rolesAskedFor(first.Text)
	default:
		// A report speaks of tests and documents in passing, so only its last words can ask for them.
		q.asksFor = rolesAskedFor(current)
	}
	return q
}

// tellingWords counts the words of a text that may tell one file from another.
func tellingWords(text string) int {
	return len(slices.DeleteFunc(lowerWords(text), func(word string) bool { return isFiller(word) || isWeak(word) }))
}

// firstLine returns the line that is likeliest to be a title. "Please fix this:" and "Describe the bug" are none.
func firstLine(p prompt.Prompt) prompt.Line {
	const maxLines, enough = 6, 2
	for _, line := range p.Lines[:min(len(p.Lines), maxLines)] {
		if line.Kind != prompt.Code && tellingWords(line.Opening()) >= enough {
			return line
		}
	}
	if len(p.Lines) == 0 {
		return prompt.Line{}
	}
	return p.Lines[0]
}

// turnTo returns the end of the cursor's paragraph that says something. If that is not finished, the mention is likely about it.
func (q *question) turnTo(p prompt.Prompt) (current string) {
	const enough, most = 3, 0.8
	said := 0
	for current = range p.LastSentences() {
		said = tellingWords(current)
		if said >= enough {
			break
		}
	}
	if !prompt.IsFinished(current) {
		q.turned = most * min(max(float64(said-1)/4, 0), 1)
	}
	return current
}

// noteCode records the names and the paths in a line. The subject's names count most.
func (q *question) noteCode(line prompt.Line, isSubject bool) {
	worth, nameWorth := lineWorth[line.Kind], lineWorth[line.Kind]/2
	if isSubject {
		nameWorth = 1
	}
	for name := range line.Names() {
		q.names = append(q.names, written{name, nameWorth})
	}
	for _, path := range line.Paths() {
		if line.Kind == prompt.Frame {
			q.frames = append(q.frames, written{path, 1})
		} else {
			q.paths = append(q.paths, written{path, worth})
		}
	}
}

// weightiest keeps each text once, and only as many as are worth looking up.
func weightiest(all []written) (kept []written) {
	const limit = 40
	slices.SortStableFunc(all, func(a, b written) int { return cmp.Compare(b.worth, a.worth) })
	for _, w := range all {
		if len(kept) < limit && !slices.ContainsFunc(kept, func(other written) bool { return other.text == w.text }) {
			kept = append(kept, w)
		}
	}
	return kept
}

// wordReader adds the words of lines to a question.
type wordReader struct {
	question       *question
	keepsFillers   bool
	byStem, byText map[string]*word
}

// read visits each word of a line that counts, with the word as it was written before it, if that counts too.
func (r wordReader) read(line string, visit func(w *word, before string)) {
	before := ""
	for _, text := range lowerWords(prompt.WithoutAddresses(line)) {
		if !r.keepsFillers && isFiller(text) {
			before = ""
			continue
		}
		if r.byText[text] == nil {
			stem := fulltext.Stem(text)
			if r.byStem[stem] == nil {
				r.byStem[stem] = &word{text: text, stem: stem}
				r.question.words = append(r.question.words, r.byStem[stem])
			}
			r.byText[text] = r.byStem[stem]
		}
		visit(r.byText[text], before)
		before = text
	}
}

// readSubject reads the first line or the sentence at the cursor, whose words are worth several look-ups each.
func (r wordReader) readSubject(line string, mark func(*word)) {
	r.read(line, func(w *word, before string) {
		mark(w)
		if before != "" {
			w.joined, r.byText[before].joined = append(w.joined, before+w.text), append(r.byText[before].joined, before+w.text)
		}
	})
}

// mayBeHeld reports whether a text could be a piece of one line of a file.
func mayBeHeld(text string) bool {
	const maxCharacters = 4096
	return !strings.Contains(text, "\n") && utf8.RuneCountInString(text) <= maxCharacters
}

func formOf(text string) form {
	if !mayBeHeld(text) {
		return formQuestion
	}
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

// needsAll reports whether a file must have all the words. Only a question has some to spare.
func (q *question) needsAll() bool { return q.form != formQuestion }

// rolesAskedFor finds the kinds of file that a sentence wants. "A test for" asks for one, and "the test client" does not.
func rolesAskedFor(sentence string) (roles []role.Role) {
	words := lowerWords(sentence)
	for i, word := range words {
		next := ""
		if i+1 < len(words) {
			next = words[i+1]
		}
		endsPhrase := next == "" || i == 0 || isFiller(next) || isWeak(next) || slices.Contains([]string{"case", "cases", "file", "files", "page", "suite"}, next)
		switch word {
		case "tests", "tested", "specs":
			roles = append(roles, role.Test)
		case "test", "spec", "fixture", "fixtures":
			if endsPhrase {
				roles = append(roles, role.Test)
			}
		case "docs", "documentation", "documented", "readme", "tutorial", "changelog", "faq":
			roles = append(roles, role.Prose)
		case "doc", "guide", "manual":
			if endsPhrase {
				roles = append(roles, role.Prose)
			}
		case "example", "examples", "sample", "demo":
			if endsPhrase && (i == 0 || words[i-1] != "for") {
				roles = append(roles, role.Example)
			}
		case "generated", "vendored":
			roles = append(roles, role.Generated, role.Vendored)
		case "document":
			if i == 0 || words[i-1] == "please" {
				roles = append(roles, role.Prose)
			}
		case "how":
			// "How do I" and "how to" ask for instructions, where "how does it" asks for code.
			if next == "to" || next == "can" || strings.Contains(strings.ToLower(sentence), "how do i ") {
				roles = append(roles, role.Prose)
			}
		}
	}
	return roles
}
