package outline

import "bytes"

const (
	// kindExtension marks a block that adds members to a type and is no symbol itself.
	kindExtension = "extension"
	// kindGroup marks Go's const (...) and the like, whose lines each define a name.
	kindGroup = "group"
	// maxNesting bounds the depth of an outline.
	maxNesting = 64
	// maxBrackets is how deep in brackets a definition is looked for. It keeps
	// the searches for a closing one from adding up to quadratic time.
	maxBrackets = 16
)

// block is a definition whose end has not been reached.
type block struct {
	definition
	symbol           int // its index in the outline, or -1
	indent, brackets int // of its first line
}

// guesser outlines masked code a line at a time. A definition lasts while
// lines are indented further than its first or a bracket that it opened is open.
type guesser struct {
	heuristics
	code            []byte
	found           []Symbol
	open            []block
	brackets        int
	decorated       int // the line on which the pending decorators start, or 0
	decoratedIndent int
	typedef         int                // the line on which an unfinished typedef starts, or 0
	assigned        map[[2]string]bool // the variables seen, since only a first assignment defines one
	lastLine        int                // the latest that is not blank
}

func guessOutline(lang language, code []byte) []Symbol {
	h := heuristicsOf(lang)
	if !lang.hasSkeleton() {
		return guessMasked(h, h.mask(code))
	}
	reduced, found := skeletonOf(lang, code, "")
	for i := range found {
		found[i].Heuristic = true
	}
	return inSourceOrder(append(found, guessMasked(h, reduced)...))
}

func guessMasked(h heuristics, masked []byte) []Symbol {
	g := guesser{heuristics: h, code: masked, assigned: map[[2]string]bool{}}
	for at, number := 0, 1; at < len(masked) && len(g.found) < maxResults; at, number = at+1, number+1 {
		start, end := at, lineEnd(masked, at)
		at = skipSpace(masked[:end], at)
		switch {
		case at == end:
		case h.preprocessor && masked[at] == '#':
			end = h.directiveEnd(masked, at)
			last := number + bytes.Count(masked[at:end], []byte("\n"))
			if def, ok := macroDefinition(g.statementAt(at, end, 0)); ok {
				symbol := def.symbol(number, at-start)
				symbol.EndLine = last
				g.found = append(g.found, symbol)
			}
			number = last
		default:
			g.readLine(number, at-start, at, end)
		}
		at = end
	}
	for len(g.open) > 0 {
		g.closeBlock()
	}
	return g.found
}

func (g *guesser) readLine(number, indent, at, end int) {
	line := bytes.TrimRight(g.code[at:end], " \t\r")
	closes := isCloser(line, g.ignoreCase)
	for len(g.open) > 0 && !g.continues(line, indent, closes) {
		g.closeBlock()
	}
	g.lastLine = number
	defined := !closes && g.define(number, indent, at, end)
	g.trackTypedef(number, indent, line)
	switch {
	case !defined && (isDecorator(line) || g.preprocessor && isBareType(line)):
		if g.decorated == 0 {
			g.decorated, g.decoratedIndent = number, indent
		}
	case defined || g.brackets == 0 || bytes.ContainsAny(line[len(line)-1:], ";}"):
		if !closes || line[0] == '}' {
			g.decorated = 0
		}
	}
	g.brackets = max(g.brackets+bracketBalance(line), 0)
	// A closer in line with a definition ends it even when brackets were miscounted.
	if closes && len(g.open) > 0 && indent <= g.top().indent && line[0] != ')' && bracketBalance(line) <= 0 && line[len(line)-1] != '{' {
		g.brackets = min(g.brackets, g.top().brackets)
		g.closeBlock()
	}
}

// trackTypedef records the name that follows the body in "typedef struct {...} name;".
func (g *guesser) trackTypedef(number, indent int, line []byte) {
	switch {
	case g.preprocessor && hasPrefix(line, "typedef ") && line[len(line)-1] != ';':
		g.typedef = number
	case g.typedef > 0 && line[len(line)-1] == ';':
		at := skipSpace(line, 1)
		if name := line[at:wordEnd(line, at, "")]; line[0] == '}' && len(name) > 0 && len(name) <= maxName {
			symbol := definition{name: string(name), kind: KindType, at: at}.symbol(number, indent)
			symbol.StartLine = g.typedef
			g.found = append(g.found, symbol)
		}
		g.typedef = 0
	}
}

func (g *guesser) top() *block { return &g.open[len(g.open)-1] }

// continues reports whether a line belongs to the innermost open definition.
func (g *guesser) continues(line []byte, indent int, closes bool) bool {
	top := g.top()
	if indent > top.indent || g.brackets > top.brackets {
		return true
	}
	first := string(bytes.ToLower(line[:wordEnd(line, 0, "")]))
	return indent == top.indent && (closes && line[0] != '}' || hasAnyPrefix(line, "{", "$$", `"`) || listed("where begin as rescue ensure returns language", first))
}

func (g *guesser) closeBlock() {
	if i := g.top().symbol; i >= 0 {
		g.found[i].EndLine = g.lastLine
	}
	g.open = g.open[:len(g.open)-1]
}

// define records the definition that a statement makes, if it makes one and is not local.
func (g *guesser) define(number, indent, at, end int) bool {
	var parent block
	if len(g.open) > 0 {
		parent = *g.top()
	}
	if isCallable(parent.kind) || isValue(parent.kind) || len(g.open) >= maxNesting || g.brackets > maxBrackets {
		return false
	}
	s := g.statementAt(at, end, indent)
	s.afterType = g.preprocessor && g.isDecorated(indent)
	s.inType = parent.kind != "" && parent.kind != KindModule
	def, ok := g.recognise(s, parent)
	if !ok || len(def.name) > maxName {
		return false
	}
	if def.name == "" {
		def.name = parent.name
	}
	opened := block{definition: def, symbol: -1, indent: indent, brackets: g.brackets}
	isLocal := isValue(def.kind) && parent.kind != kindGroup && (s.inType && !isUpper(def.name) || parent.kind == "" && g.brackets > 0)
	key := [2]string{parent.name, def.name}
	if def.kind != kindExtension && def.kind != kindGroup && !isLocal && !g.assigned[key] {
		if isValue(def.kind) {
			g.assigned[key] = true
		}
		opened.symbol = len(g.found)
		symbol := g.place(def.symbol(number, indent), parent)
		if g.isDecorated(indent) {
			symbol.StartLine = g.decorated
		}
		g.found = append(g.found, symbol)
	}
	g.open = append(g.open, opened)
	return true
}

func (g *guesser) isDecorated(indent int) bool { return g.decorated > 0 && g.decoratedIndent == indent }

// place gives a new symbol its container and its depth.
func (g *guesser) place(symbol Symbol, parent block) Symbol {
	if symbol.Container == "" && parent.kind != kindGroup {
		symbol.Container = parent.name
		symbol.Kind = memberKind(symbol.Kind, parent.kind)
	}
	for _, outer := range g.open {
		if outer.symbol >= 0 {
			symbol.Depth++
		}
	}
	return symbol
}

func isValue(kind string) bool { return kind == KindConstant || kind == KindVariable }

func isCloser(line []byte, ignoreCase bool) bool {
	word := line[:wordEnd(line, 0, "")]
	if ignoreCase {
		word = bytes.ToLower(word)
	}
	return hasAnyPrefix(line, "}", ")", "]", "@end") || listed("end endfunction endfunc endmodule endmacro enddef", string(word))
}

// isDecorator spots @name, #[name] and [Name], but not Elixir's @doc "text".
func isDecorator(line []byte) bool {
	if line[0] == '@' {
		end := wordEnd(line, 1, ".:")
		return end == len(line) || line[end] == '('
	}
	return hasAnyPrefix(line, "#[", "[", "template<", "template <") && bytes.ContainsAny(line[len(line)-1:], "]>")
}

// isBareType spots a line, such as "static int *", that a function's name follows.
func isBareType(line []byte) bool { return isWord(line[0]) && wordEnd(line, 0, " \t*&") == len(line) }

func bracketBalance(line []byte) int {
	balance := 0
	for _, c := range line {
		switch c {
		case '(', '[', '{':
			balance++
		case ')', ']', '}':
			balance--
		}
	}
	return balance
}
