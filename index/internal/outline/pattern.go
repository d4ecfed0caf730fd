//go:build cgo

package outline

import (
	"bytes"
	"strings"
)

// maxPattern is the longest shape pattern, in bytes.
const maxPattern = 4 << 10

// pattern is a shape to look for.
type pattern struct {
	text []byte // without comments
	// kind is the kind of node that it is, or empty if any node may match.
	kind string
	// sequence says that it is several nodes in a row inside another.
	sequence bool
}

// spelling is a way to write holes as code. It keeps every offset.
type spelling struct {
	sigil byte // takes the place of "$"
	// A $$$ is left out where a lone name is no item of the list: in a block, or anywhere.
	omitInBlocks, omitMany bool
	lastString             bool // for import $A from $B
}

// compile finds a context and a spelling in which the pattern parses.
func (e *engine) compile(lang language, source string) (pattern, bool) {
	text := bytes.TrimSpace([]byte(source))
	if len(text) == 0 || len(text) > maxPattern {
		return pattern{}, false
	}
	spellings := []spelling{
		{sigil: 'Q'}, {sigil: 'Q', omitInBlocks: true}, {sigil: 'Q', omitMany: true}, {sigil: 'Q', lastString: true}, {sigil: 'q'},
	}
	if lang == langPHP {
		spellings = append(spellings, spelling{sigil: '$', omitMany: true})
	}
	// A missing semicolon is forgiven only if nothing parses without that.
	for _, lenient := range []bool{false, true} {
		for _, s := range spellings {
			spelled := s.apply(text)
			for _, context := range e.grammar(lang).contexts {
				before, after, _ := strings.Cut(context, "…")
				t := e.parse(lang, []byte(before+string(spelled)+after))
				p, ok := readPattern(t, text, len(before), lenient)
				t.close()
				if ok {
					return p, true
				}
			}
		}
	}
	return pattern{}, false
}

func (s spelling) apply(text []byte) []byte {
	out := bytes.Clone(text)
	var last []byte
	for at := 0; at < len(out); at++ {
		end := holeEnd(text, at)
		switch hole := out[at:end]; {
		case end == at:
			continue
		case hasPrefix(hole, "$$$") && s.omitMany && isLoopHeader(text, at, end):
			blank(hole)
			copy(hole, ";;")
		case hasPrefix(hole, "$$$") && (s.omitMany || s.omitInBlocks && isInBlock(text, at, end)):
			blank(hole)
			omitComma(out, at, end)
		case hasPrefix(hole, "$$$"):
			copy(hole, "QQQ")
		default:
			hole[0], last = s.sigil, hole
		}
		at = end - 1
	}
	if s.lastString && last != nil {
		last[0], last[len(last)-1] = '"', '"'
	}
	return out
}

// isLoopHeader spots the hole in "for ($$$)".
func isLoopHeader(text []byte, start, end int) bool {
	before, ok := bytes.CutSuffix(bytes.TrimSpace(text[:start]), []byte("("))
	return ok && lastWord(before) == "for" && hasPrefix(text[skipSpace(text, end):], ")")
}

func isInBlock(text []byte, start, end int) bool {
	return bytes.HasSuffix(bytes.TrimSpace(text[:start]), []byte("{")) || hasPrefix(text[skipSpace(text, end):], "}")
}

// omitComma blanks the comma that went with the list item at [start, end).
func omitComma(text []byte, start, end int) {
	if next := skipSpace(text, end); hasPrefix(text[next:], ",") {
		text[next] = ' '
	} else if before := bytes.TrimRight(text[:start], " \t\r\n"); bytes.HasSuffix(before, []byte(",")) {
		text[len(before)-1] = ' '
	}
}

// readPattern describes the pattern that lies at offset in t, if t is sound.
func readPattern(t *tree, text []byte, offset int, lenient bool) (pattern, bool) {
	if t.root.HasError() && !lenient {
		return pattern{}, false
	}
	p, sound := pattern{text: bytes.Clone(text)}, true
	t.walk(func(path []step) bool {
		n := path[len(path)-1]
		if n.kind == "ERROR" || n.start == n.end && n.kind != ";" && t.cursor.CurrentNode().IsMissing() {
			sound = false
		}
		if isComment(n.kind) && n.start >= offset {
			blank(p.text[min(n.start-offset, len(text)):min(n.end-offset, len(text))])
		}
		return true
	}, func() {})
	start := offset + skipSpace(p.text, 0)
	p.text = bytes.TrimSpace(p.text)
	end := start + len(p.text)

	// The pattern is the smallest node around it, if that starts where it does.
	var smallest step
	statements := 0
	t.walk(func(path []step) bool {
		n := path[len(path)-1]
		if n.start <= start && end <= n.end {
			smallest, statements = n, 0
			return true
		}
		if n.named && n.start < end && start < n.end {
			statements++
		}
		return false
	}, func() {})
	switch {
	case len(p.text) == 0, smallest.start < start && statements == 0 && holeEnd(p.text, 0) == 0:
		sound = false
	case smallest.start < start, smallest.kind == "" || smallest.kind == t.root.Type():
		p.sequence = true
	case statements > 0:
		p.kind = family(smallest.kind)
	}
	return p, sound
}

func isComment(kind string) bool { return strings.HasSuffix(kind, "comment") }

// family gives one name to the kinds of node that are written alike and
// differ by where they stand, which a pattern cannot say.
func family(kind string) string {
	switch kind {
	case "local_function_statement", "method_declaration":
		return "function_definition"
	case "local_variable_declaration", "local_declaration_statement", "field_declaration":
		return "declaration"
	case "type_conversion_expression":
		return "call_expression"
	case "function_expression":
		return "function_declaration"
	}
	return kind
}
