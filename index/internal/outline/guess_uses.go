package outline

import (
	"bytes"
	"strings"
)

// maxContext is how much of a line, on either side of a use, decides its kind.
const maxContext = 200

// guessUses finds name outside comments, strings and the definitions that the heuristics see.
func guessUses(lang language, code []byte, name string) []Use {
	h := heuristicsOf(lang)
	return h.usesIn(h.mask(code), name, guessOutline(lang, code))
}

// PlainUses finds the uses of a name in a file whose outline is known, at a small part of a parse's cost.
// It is not sure where a string holds the name, in a language whose strings may hold code.
func PlainUses(path string, text []byte, name string, outline []Symbol) (uses []Use, sure bool) {
	lang, code := sourceOf(path, text)
	if lang == "" {
		return nil, true
	}
	// What follows the last occurrence's line has no bearing on any.
	code = code[:lineEnd(code, max(bytes.LastIndex(code, []byte(name)), 0))]
	h := heuristicsOf(lang)
	masked := h.mask(code)
	quotes, from := 0, 0
	for at := range occurrences(code, name) {
		quotes, from = quotes+bytes.Count(masked[from:at], []byte(`"`)), at
		if isSpace(masked[at]) && (quotes%2 == 1 || h.heredocs) && !listed("c cpp go java lua", string(lang)) && lang.hasGrammar() {
			return nil, false
		}
	}
	return h.usesIn(masked, name, outline), true
}

func (h heuristics) usesIn(masked []byte, name string, outline []Symbol) []Use {
	defined, lines := definitionsOf(outline, name), indexLines(masked)
	var uses []Use
	for at := range occurrences(masked, name) {
		line, column := lines.position(at)
		before, after := around(masked, at, at+len(name))
		kind := guessKind(before, after)
		if kind == UseText && isInImportList(masked, lines, line) {
			kind = UseImport
		}
		if kind != "" && !defined[position{line, column}] && !h.isPartOfName(before, after) && !h.definesLocal(before, after) {
			uses = append(uses, Use{Line: line, Column: column, Length: len(name), Kind: kind, Heuristic: true})
		}
		if len(uses) == maxResults {
			break
		}
	}
	return uses
}

// isInImportList reports whether a line holds only names, in an import that goes over several lines.
func isInImportList(masked []byte, lines lineStarts, line int) bool {
	const maxLines, maxLineBytes = 100, 200
	for number := line; number > max(line-maxLines, 0); number-- {
		start := lines[number-1]
		text := bytes.TrimSpace(masked[start:lineEnd(masked[:min(start+maxLineBytes, len(masked))], start)])
		if wordEnd(text, 0, ", :") < len(text) {
			return number < line && hasAnyPrefix(text, "import ", "from ", "use ", "pub use ", "export {") && strings.IndexByte("({", text[len(text)-1]) >= 0
		}
	}
	return false
}

type position struct{ line, column int }

// definitionsOf returns the places at which an outline has name.
func definitionsOf(outline []Symbol, name string) map[position]bool {
	defined := map[position]bool{}
	for _, symbol := range outline {
		if symbol.Kind == KindExport {
			continue // it is a use of the name too
		}
		if sigil, ok := strings.CutSuffix(symbol.Name, name); ok && listed("# $ ~", sigil) || symbol.Name == name {
			defined[position{symbol.Line, symbol.Column + len(symbol.Name) - len(name)}] = true
		}
	}
	return defined
}

// around returns what is near a piece of text on its line.
func around(text []byte, start, end int) (before, after []byte) {
	before = text[max(start-maxContext, 0):start]
	after = text[end:min(end+maxContext, len(text))]
	return before[bytes.LastIndexByte(before, '\n')+1:], after[:lineEnd(after, 0)]
}

func (h heuristics) isPartOfName(before, after []byte) bool {
	return len(before) > 0 && before[len(before)-1] != '!' && strings.IndexByte(h.nameBytes, before[len(before)-1]) >= 0 ||
		len(after) > 0 && strings.IndexByte(h.nameBytes, after[0]) >= 0 && !hasPrefix(after, "!=")
}

// definesLocal spots the definitions that an outline leaves out.
func (h heuristics) definesLocal(before, after []byte) bool {
	keyword := lastWord(before)
	kind := keywordKind(keyword)
	return listed(h.keywords, keyword) && (kind == KindFunction && !hasAnyPrefix(after, ".", ":") ||
		isValue(kind) && hasAnyPrefix(bytes.TrimSpace(after), "=", ": "))
}

func lastWord(text []byte) string {
	text = bytes.TrimSpace(text)
	start := len(text)
	for start > 0 && isWord(text[start-1]) {
		start--
	}
	return string(text[start:])
}

// guessKind tells a use's kind from the text on either side of it, or "" if it is no use.
func guessKind(before, after []byte) string {
	before, after = bytes.TrimSpace(before), bytes.TrimSpace(after)
	operator := bytes.TrimLeft(after, "+-*/%|&^:")
	switch {
	case hasPrefix(before, "#") && firstWord(before) == "include":
		return "" // a file's name
	case (listed("import from use using alias require open", firstWord(before)) || hasPrefix(before, "pub use")) && !bytes.ContainsAny(before, "(="):
		return UseImport
	case hasAnyPrefix(after, "(", "!("):
		return UseCall
	case listed("extends implements struct enum union is as instanceof impl", lastWord(before)),
		bytes.HasSuffix(before, []byte(":")) && !bytes.HasSuffix(before, []byte("::")) && !hasPrefix(after, "."),
		bytes.HasSuffix(before, []byte(") ->")):
		return UseType
	case hasAnyPrefix(after, "++", "--", "<- "), hasPrefix(operator, "=") && !hasAnyPrefix(operator, "==", "=>", "=~"):
		return UseWrite
	}
	return UseText
}

func firstWord(text []byte) string {
	text = bytes.TrimPrefix(text, []byte("#"))
	return string(text[:wordEnd(text, 0, "")])
}
