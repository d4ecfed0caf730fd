package outline

import (
	"bytes"
	"slices"
	"strings"
)

const (
	// maxTokens is how much of a line is looked at for a definition.
	maxTokens = 48
	// maxLookahead is how far past its first line's start a signature may reach.
	maxLookahead = 2 << 10

	modifiers = "export default declare pub public private protected internal fileprivate open final abstract sealed " +
		"static async override virtual inline extern unsafe local suspend operator infix tailrec data annotation inner " +
		"value case implicit lazy mutating nonisolated indirect partial readonly typedef mutable recursive pure " +
		"shared friend overrides external convenience required companion expect actual"
	// controlWords start statements that look like definitions or calls.
	controlWords = "if else elif elseif for foreach while do switch case when catch try finally return throw new delete " +
		"await yield using lock fixed goto sizeof typeof function assert synchronized with import super this defined"
)

// token is a word or one byte of punctuation.
type token struct {
	text string
	at   int // from the start of the statement
}

func (t token) isName() bool {
	return t.text != "" && (isWord(t.text[0]) && !isDigit(t.text[0]) || t.text[0] == '$' || t.text[0] == '*' && len(t.text) > 1)
}

// statement is a line of masked code that may start a definition.
type statement struct {
	tokens []token
	text   []byte // from the line's first token, into the lines that follow
	indent int
	inType bool
	// afterType says that the line before holds its return type.
	afterType bool
}

// definition is what a statement defines.
type definition struct {
	name, kind, container string
	at                    int // of the name, from the start of the statement
	declaration           bool
}

func (d definition) symbol(line, indent int) Symbol {
	return Symbol{
		Name: d.name, Kind: d.kind, Container: d.container, Line: line, Column: indent + d.at,
		StartLine: line, EndLine: line, Declaration: d.declaration, Heuristic: true,
	}
}

func (g *guesser) statementAt(at, end, indent int) statement {
	s := statement{text: g.code[at:min(len(g.code), at+maxLookahead)], indent: indent}
	line := s.text[:min(end-at, lineEnd(s.text, 0))]
	for i := 0; i < len(line) && len(s.tokens) < maxTokens; i = skipSpace(line, i) {
		next := max(wordEnd(line, i, g.nameBytes), i+1)
		s.tokens = append(s.tokens, token{string(line[i:next]), i})
		i = next
	}
	return s
}

// token returns the i'th token, or an empty one beyond either end.
func (s statement) token(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

func (s statement) is(i int, text string) bool { return s.token(i).text == text }

func (s statement) index(text string) int {
	return slices.IndexFunc(s.tokens, func(t token) bool { return t.text == text })
}

// skipBrackets returns the index after the bracketed tokens that start at i, or i if none do.
func (s statement) skipBrackets(i int, open, end string) int {
	for depth := 0; i < len(s.tokens) && (depth > 0 || s.is(i, open)); {
		if s.is(i, open) {
			depth++
		} else if s.is(i, end) {
			depth--
		}
		i++
		if depth == 0 {
			break
		}
	}
	return i
}

// beforeArguments returns the index before the <type arguments> that end at i, or i if none do.
func (s statement) beforeArguments(i int) int {
	for depth := 0; i >= 0 && (depth > 0 || s.is(i, ">")); i-- {
		if s.is(i, ">") {
			depth++
		} else if s.is(i, "<") {
			depth--
		}
	}
	return i
}

// skipModifier returns the index after the modifier or annotation at i, or i if there is none.
func (s statement) skipModifier(i int) int {
	switch word := strings.ToLower(s.token(i).text); {
	case word == "@" && !s.is(i+1, "interface"):
		return s.skipBrackets(i+2, "(", ")")
	case word == "pub":
		return s.skipBrackets(i+1, "(", ")")
	case word == "template":
		return s.skipBrackets(i+1, "<", ">")
	case word == "@", word == `"` && i > 0, listed(modifiers, word):
		return i + 1
	}
	return i
}

func (s statement) skipModifiers() int {
	i := 0
	for s.skipModifier(i) > i && !s.is(i+1, "(") && !s.is(i+1, "=") {
		i = s.skipModifier(i)
	}
	return i
}

// name reads a name such as a, M.a, M:a or M::a at i, and returns the index after it.
func (s statement) name(i int, kind string) (def definition, next int, ok bool) {
	for s.token(i).isName() {
		if def.name != "prototype" {
			def.container = def.name
		}
		def.name, def.kind, def.at = s.tokens[i].text, kind, s.tokens[i].at
		next = i + 1
		for i++; s.is(i, ".") || s.is(i, ":"); {
			i++
		}
		if i == next || s.token(i).at != def.at+len(def.name)+i-next || !isCallable(kind) && !s.is(next, ".") && i-next == 1 {
			break
		}
	}
	if listed("self exports", def.container) {
		def.container = ""
	} else if def.container != "" && kind == KindFunction {
		def.kind = KindMethod
	}
	return def, next, def.name != ""
}

// afterParameters returns the text that follows the parentheses opening at token i.
func (s statement) afterParameters(i int) []byte {
	depth := 0
	for at := s.token(i).at; at < len(s.text); at++ {
		depth += bracketBalance(s.text[at : at+1])
		if depth == 0 {
			return bytes.TrimSpace(s.text[at+1 : min(len(s.text), at+maxName)])
		}
	}
	return nil
}
