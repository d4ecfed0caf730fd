package outline

import (
	"bytes"
	"strings"
)

// skeleton reduces C or C++ to its declarations, with every position kept.
//
// The grammars do not expand macros, and one in the wrong place can cost every
// function after it. So directives, bodies and annotation macros are blanked
// first. That also leaves a small part of the text to parse.
type skeleton struct {
	code  []byte
	lines lineStarts
	isCPP bool
	// keep is a name whose surroundings must stay, or empty.
	keep string
	// found has the symbols that macros define, which the tree will not show.
	found []Symbol
}

// skeletonOf returns the skeleton of code, and the symbols that it no longer shows.
func skeletonOf(lang language, code []byte, keep string) ([]byte, []Symbol) {
	lex := heuristicsOf(lang).lexicon
	s := skeleton{code: lex.mask(code), lines: indexLines(code), isCPP: lang == langCPP, keep: keep}
	s.removeDirectives(lex, code)
	for at, typed := 0, false; at < len(s.code); {
		at, typed = s.reduceStatement(at, typed)
	}
	return s.code, s.found
}

// trimLineEnds drops, in place, the blanks at the end of each line. Lines and columns stay, and offsets do not.
// A skeleton is mostly such blanks, and a grammar would spend more time on them than on all the rest.
func trimLineEnds(code []byte) []byte {
	trimmed := code[:0]
	for line := range bytes.Lines(code) {
		trimmed = append(append(trimmed, bytes.TrimRight(line, " \n")...), '\n')
	}
	return trimmed
}

// conditional is an open #if.
type conditional struct {
	balance int  // of the brackets before it
	dead    bool // the current branch is left out
	taken   bool // a branch has been kept
}

// removeDirectives blanks preprocessor lines and records their macros. All the
// branches of a conditional stay, but for "#if 0" and the alternatives to one
// that opens or closes a bracket, which would do so twice.
func (s *skeleton) removeDirectives(lex lexicon, original []byte) {
	var open []conditional
	balance := 0
	for at := 0; at < len(s.code); at++ {
		end := lineEnd(s.code, at)
		dead := len(open) > 0 && open[len(open)-1].dead
		at = skipSpace(s.code[:end], at)
		if at == end || s.code[at] != '#' {
			if dead {
				blank(s.code[at:end])
			}
			balance += bracketBalance(s.code[at:end])
			at = end
			continue
		}
		end = lex.directiveEnd(original, at)
		word, next := s.wordAt(at+1, end)
		switch operand, after := s.wordAt(next, end); {
		case word == "define" && operand != "":
			s.record(KindMacro, operand, after-len(operand), at, at+len(bytes.TrimRight(s.code[at:end], " \t\r\n")))
		case strings.HasPrefix(word, "if"):
			never := word == "if" && operand == "0" && skipSpace(s.code[:end], after) == end
			open = append(open, conditional{balance: balance, dead: dead || never, taken: !never})
		case strings.HasPrefix(word, "el") && len(open) > 0:
			top := &open[len(open)-1]
			top.dead = len(open) > 1 && open[len(open)-2].dead || top.taken && balance != top.balance
			top.taken = true
		case word == "endif" && len(open) > 0:
			open = open[:len(open)-1]
		}
		blank(s.code[at:end])
		at = end
	}
}

// wordAt returns the word, if any, that is next from at on, and its end.
func (s *skeleton) wordAt(at, limit int) (string, int) {
	at = skipSpace(s.code[:limit], at)
	end := wordEnd(s.code[:limit], at, "")
	return string(s.code[at:end]), end
}

func (s *skeleton) record(kind, name string, at, start, end int) {
	if len(name) <= maxName && !isDigit(name[0]) && len(s.found) < maxResults {
		line, column := s.lines.position(at)
		s.found = append(s.found, Symbol{Name: name, Kind: kind, Line: line, Column: column, StartLine: s.lines.line(start), EndLine: s.lines.line(end - 1)})
	}
}

// reduceStatement reduces the statement at at and returns where the next starts.
// A statement is typed if it carries on from the body of a struct or an enum.
func (s *skeleton) reduceStatement(at int, typed bool) (next int, nextTyped bool) {
	if s.isCPP {
		if next := s.dropModuleSyntax(at); next > at {
			return next, false
		}
	}
	h := s.readHead(at)
	if h.unterminated {
		blank(s.code[h.items[0].start:h.end])
		return h.end, false
	}
	end := s.terminator(h.end)
	opens := end < len(s.code) && s.code[end] == '{'
	next = min(end+1, len(s.code))
	if opens && h.opensScope(s.isCPP) {
		s.dropAnnotations(h, typed, opens)
		return next, false
	}
	if opens {
		next = s.closer(end)
	}
	if !typed && s.dropMacroStatement(h, next, opens) {
		return next, false
	}
	s.dropAnnotations(h, typed, opens)
	if opens {
		if !h.has("enum") || h.hasCall() || h.assigns {
			s.hollow(end, next)
		}
		return next, !h.hasCall() && (h.hasTag() || h.assigns)
	}
	return next, s.isCPP && end < len(s.code) && s.code[end] == '}' && s.declaratorsFollow(next)
}

// dropModuleSyntax blanks what C++ modules add to a statement, which the grammar does not know:
// a module or import declaration, or the word export with its braces. It returns where to go on.
func (s *skeleton) dropModuleSyntax(at int) int {
	word, end := s.wordAt(at, len(s.code))
	switch next := skipSpace(s.code, end); {
	case word == "export" && hasPrefix(s.code[next:], "{"):
		if closer := s.closer(next) - 1; s.code[closer] == '}' {
			s.code[closer] = ' '
		}
		end = next + 1
	case word == "export":
	case word == "module" || word == "import":
		end = next + bytes.IndexByte(s.code[next:min(len(s.code), next+maxName)], ';') + 1
		if end == next || bytes.ContainsAny(s.code[next:end], "({=*&\n") {
			return at // a type of that name
		}
	default:
		return at
	}
	blank(s.code[at:end])
	return end
}

// declaratorsFollow tells "} name;" after a class from the statement after a namespace.
func (s *skeleton) declaratorsFollow(at int) bool {
	rest := s.code[at:min(len(s.code), at+maxName)]
	return bytes.Contains(rest[:lineEnd(rest, 0)], []byte(";"))
}

// terminator returns the offset of the next semicolon or brace outside parentheses.
func (s *skeleton) terminator(at int) int {
	for ; at < len(s.code); at++ {
		switch s.code[at] {
		case ';', '{', '}':
			return at
		case '(':
			at = s.closer(at) - 1
		}
	}
	return len(s.code)
}

// closer returns the offset after the bracket that closes the one at at. Where
// there is none, a brace at the margin ends the search, as it ends a function.
func (s *skeleton) closer(at int) int {
	open, end := s.code[at], byte(')')
	if open == '{' {
		end = '}'
	}
	for depth := 0; at < len(s.code); at++ {
		switch s.code[at] {
		case open:
			depth++
		case end:
			depth--
			if depth == 0 {
				return at + 1
			}
		}
		if s.code[at] == '}' && s.code[at-1] == '\n' && s.endsFunction(at+1) {
			return at + 1
		}
	}
	return len(s.code)
}

// endsFunction reports whether a brace at the margin, which ends at at, is
// followed by a blank line and then by more code at the margin.
func (s *skeleton) endsFunction(at int) bool {
	next := skipSpace(s.code, at)
	return next < len(s.code) && s.code[next-1] == '\n' && bytes.Count(s.code[at:next], []byte("\n")) > 1 &&
		hasAnyPrefix(s.code[next:], "static ", "void ", "extern ", "typedef ")
}

// hollow blanks what is between a pair of brackets, unless the name to keep is there.
func (s *skeleton) hollow(start, end int) {
	if end-start > len("{}") && !Occurs(s.code[start:end], s.keep) {
		blank(s.code[start+1 : end-1])
	}
}

// dropMacroStatement blanks a statement that is only a macro's call, such as
// EXPORT_SYMBOL(a); and records what DEFINE_MUTEX(a); or TEST(a, b) {...} defines.
func (s *skeleton) dropMacroStatement(h head, end int, hasBody bool) bool {
	call, ok := h.loneCall()
	if !ok || (s.isCPP || hasBody) && !isUpper(call.word) {
		return false
	}
	name, after := s.wordAt(call.open+1, call.end)
	if second, last := s.wordAt(min(after+1, call.end), call.end); s.isCPP && hasBody && second != "" {
		name, after = second, last
	}
	alone := skipSpace(s.code, after) == call.end-1
	switch {
	case name == "":
	case hasBody && !h.assigns:
		s.record(KindFunction, name, after-len(name), h.items[0].start, end)
	case alone && (h.has("static") || strings.HasPrefix(call.word, "DEFINE_")):
		s.record(KindVariable, name, after-len(name), h.items[0].start, end)
	}
	blank(s.code[h.items[0].start:end])
	return true
}
