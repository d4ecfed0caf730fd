package outline

import (
	"bytes"
	"slices"
	"strings"
)

const (
	cTypes      = "void char short int long float double signed unsigned bool _Bool auto"
	cTags       = "struct union enum class namespace"
	cQualifiers = "static extern inline const volatile typedef register restrict constexpr consteval constinit " +
		"thread_local virtual explicit friend mutable noexcept override final throw template typename requires"
)

// item is a word of a declaration, with the parentheses that follow it.
type item struct {
	word       string // qualified, in C++
	start, end int
	open       int  // the offset of its parenthesis, or 0
	literal    bool // its first argument is no name, so they are not parameters
}

func (i item) isKeyword() bool {
	return listed(cTypes, i.word) || listed(cTags, i.word) || listed(cQualifiers, i.word)
}

func (i item) isCall() bool { return i.open > 0 && !i.isKeyword() }

// isMacro reports whether the word is spelled as macros are.
func (i item) isMacro() bool {
	return !strings.Contains(i.word, ":") && (strings.HasPrefix(i.word, "__") || i.word == "alignas" || len(i.word) > 1 && isUpper(i.word))
}

// head is the start of a declaration, up to its initializer, body or end.
type head struct {
	items   []item
	end     int
	assigns bool
	// plain says that it has no operator or pointer to a function, which hide the name.
	plain bool
	// unterminated says that it is a macro's call that needs no semicolon.
	unterminated bool
}

func (s *skeleton) readHead(at int) head {
	h := head{plain: true}
	for at = skipSpace(s.code, at); at < len(s.code) && len(h.items) < maxTokens; at = skipSpace(s.code, at) {
		c := s.code[at]
		if c == '*' || c == '&' || c == '"' {
			at++
			continue
		}
		if !isWord(c) && c != '~' {
			h.assigns, h.plain = s.assigns(at), h.plain && c != '('
			break
		}
		switch it := s.readItem(at); {
		case s.isCPP && listed("public protected private signals slots Q_SIGNALS Q_SLOTS", it.word):
			at, h.items = s.dropLabel(it, h), nil
		case len(h.items) == 0 && s.standsAlone(it):
			return head{items: []item{it}, end: it.end, unterminated: true}
		default:
			h.plain = !s.hidesName(it, h) && h.plain
			at, h.items = it.end, append(h.items, it)
		}
	}
	h.end = at
	return h
}

// hidesName reports whether an item shows that the name is not a word of the head,
// as in "operator+" and "void (*name)(int)".
func (s *skeleton) hidesName(it item, before head) bool {
	if s.isCPP && listed("operator using", lastPart(it.word)) {
		return true
	}
	if it.open == 0 || it.isMacro() && len(before.items) > 0 && before.items[len(before.items)-1].isCall() {
		return false
	}
	return hasAnyPrefix(s.code[skipSpace(s.code, it.open+1):], "*", "&", "^") || hasPrefix(s.code[skipSpace(s.code, it.end):], "(")
}

// standsAlone reports whether a call has a blank line after it, and then a word.
func (s *skeleton) standsAlone(it item) bool {
	next := skipSpace(s.code, it.end)
	return it.isCall() && next < len(s.code) && isWord(s.code[next]) && bytes.Count(s.code[it.end:next], []byte("\n")) > 1
}

// assigns reports whether an initializer follows, perhaps after array bounds.
func (s *skeleton) assigns(at int) bool {
	return (s.code[at] == '=' || s.code[at] == '[') && slices.Contains(s.code[at:s.terminator(at)], '=')
}

// dropLabel blanks an access label with the macros before it, such as Q_OBJECT, and returns its end.
func (s *skeleton) dropLabel(label item, before head) int {
	start, end := label.start, skipSpace(s.code, label.end)
	if len(before.items) > 0 {
		start = before.items[0].start
	}
	if hasPrefix(s.code[end:], ":") {
		end++
	}
	blank(s.code[start:end])
	return end
}

func (s *skeleton) readItem(start int) item {
	end := wordEnd(s.code, start+1, "")
	named := end
	for s.isCPP && !bytes.HasSuffix(s.code[start:named], []byte("operator")) {
		if next := skipSpace(s.code, end); hasPrefix(s.code[next:], "::") {
			end = wordEnd(s.code, skipSpace(s.code, next+len("::")), "~")
			named = end
		} else if after := s.angleEnd(next); after > next {
			end = after
		} else {
			break
		}
	}
	it := item{word: string(s.code[start:named]), start: start}
	it.end = end
	if next := skipSpace(s.code, end); hasPrefix(s.code[next:], "(") {
		it.open, it.end = next, s.closer(next)
		first := skipSpace(s.code, next+1)
		it.literal = first < len(s.code) && (isDigit(s.code[first]) || s.code[first] == '(' || s.code[first] == '"')
	}
	return it
}

// angleEnd returns the end of the template arguments that start at at, or at if none do.
func (s *skeleton) angleEnd(at int) int {
	for i, depth := at, 0; i < min(len(s.code), at+maxLookahead) && s.code[i] != ';' && depth < maxBrackets; i++ {
		if s.code[i] == '<' {
			depth++
		} else if depth == 0 {
			break
		} else if s.code[i] == '>' {
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return at
}

func (h head) has(word string) bool {
	return slices.ContainsFunc(h.items, func(i item) bool { return i.word == word })
}

func (h head) hasTag() bool {
	return slices.ContainsFunc(h.items, func(i item) bool { return listed(cTags, i.word) })
}

func (h head) hasCall() bool { return h.function() >= 0 || !h.plain }

// function returns the index of the item that names a function, or -1. A macro's
// call is an annotation if its arguments are literals or the declaration goes on after it.
func (h head) function() int {
	lastPlain := -1
	for i, it := range h.items {
		if !it.isMacro() && !listed(cQualifiers, it.word) {
			lastPlain = i
		}
	}
	for i, it := range h.items {
		annotates := it.isMacro() && (it.literal || i < lastPlain || i > 0 && listed(cTags, h.items[i-1].word)) ||
			h.has("namespace") ||
			listed("alignas decltype typeof __aligned __section __attribute__ __declspec", it.word)
		if it.isCall() && !annotates {
			return i
		}
	}
	return -1
}

// loneCall returns the call of a statement that has no type before it.
func (h head) loneCall() (item, bool) {
	i := h.function()
	if i < 0 || !h.plain || slices.ContainsFunc(h.items[:i], func(it item) bool { return !listed(cQualifiers, it.word) && it.open == 0 }) {
		return item{}, false
	}
	if i+1 < len(h.items) && h.items[len(h.items)-1].isCall() && isUpper(h.items[len(h.items)-1].word) {
		i = len(h.items) - 1 // after other calls that lack a semicolon
	}
	return h.items[i], true
}

// opensScope reports whether the brace after the head holds declarations to outline.
func (h head) opensScope(isCPP bool) bool {
	if h.hasCall() || h.assigns || len(h.items) == 0 {
		return false
	}
	return h.items[len(h.items)-1].word == "extern" || isCPP && h.hasTag() && !h.has("enum")
}
