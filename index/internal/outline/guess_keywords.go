package outline

import (
	"bytes"
	"strings"
)

// recognise finds the definition that a statement inside parent makes.
func (h heuristics) recognise(s statement, parent block) (definition, bool) {
	if parent.kind == kindGroup {
		return h.afterKeyword(s, -1, parent.name)
	}
	for _, form := range h.forms {
		if def, ok := form(s); ok {
			return def, true
		}
	}
	for i := 0; i < len(s.tokens); {
		keyword := h.keywordAt(s, i)
		switch next := s.skipModifier(i); {
		case keyword != "" && (h.keywordAt(s, i+1) != "" && s.token(i+2).isName() || keyword == "const" && listed("unsafe async extern", s.token(i+1).text)):
			i++ // enum class, const fn, class func
		case keyword != "":
			return h.afterKeyword(s, i, keyword)
		case next > i:
			i = next
		default:
			return definition{}, false
		}
	}
	return definition{}, false
}

func (h heuristics) keywordAt(s statement, i int) string {
	word := s.token(i).text
	if h.ignoreCase {
		word = strings.ToLower(word)
	}
	if listed(h.keywords, word) {
		return word
	}
	return ""
}

// afterKeyword reads the definition that the keyword at token i introduces.
func (h heuristics) afterKeyword(s statement, i int, keyword string) (definition, bool) {
	kind, isEnum := keywordKind(keyword), s.is(i-1, "enum")
	if kind == KindType && s.is(i+1, "*") {
		return definition{}, false // export type * from "a"
	}
	i = s.skipBrackets(i+1, "<", ">")
	for listed("* ! mut rec alias body", s.token(i).text) && s.token(i+1).isName() {
		i++
	}
	if s.is(i, "(") {
		return afterKeywordParenthesis(s, i, keyword)
	}
	if target := s.index("for"); keyword == "impl" && target > i {
		i = target + 1
	}
	def, next, ok := s.name(i, kind)
	switch {
	case isEnum:
		def.kind = KindEnum
	case kind == KindType && listed("struct interface", s.token(s.skipBrackets(next, "[", "]")).text) && !s.is(next+1, "]"):
		def.kind = keywordKind(s.token(s.skipBrackets(next, "[", "]")).text)
	case kind == KindFunction:
		def.declaration = s.is(len(s.tokens)-1, ";") && s.index("{") < 0 && s.index("=") < 0
	case isValue(kind):
		def.kind = valueKind(s, next, kind)
	}
	if h.preprocessor && kind != KindModule {
		// Without a body, struct a is a use of the type.
		rest := s.text[def.at+len(def.name):]
		end := bytes.IndexAny(rest, "{;=*(")
		ok = ok && end >= 0 && (rest[end] == '{' || keyword == "record")
	}
	return def, ok && !listed("extends implements _", def.name) && !s.is(s.index("=")+1, "require")
}

// afterKeywordParenthesis reads Go's func (r *T) name and const ( ... ).
func afterKeywordParenthesis(s statement, i int, keyword string) (definition, bool) {
	if i == len(s.tokens)-1 && listed("const var type", keyword) {
		return definition{name: keyword, kind: kindGroup}, true
	}
	end := s.skipBrackets(i, "(", ")")
	def, next, ok := s.name(end, KindMethod)
	for ; i < end && !s.is(i, "["); i++ {
		if s.token(i).isName() {
			def.container = s.token(i).text
		}
	}
	return def, ok && keyword == "func" && s.is(next, "(")
}

// valueKind looks at what is bound to a name, from token i on: it may be a function or a type.
func valueKind(s statement, i int, otherwise string) string {
	equals := s.index("=")
	if equals < i {
		return otherwise
	}
	if equals > i && !listed(": , [ <", s.token(i).text) && s.is(0, "let") {
		return KindFunction // let name parameter =
	}
	value := equals + 1
	if listed("async packed extern", s.token(value).text) {
		value++
	}
	switch word := s.token(value).text; {
	case listed("struct enum union class", word):
		return keywordKind(word)
	case listed("function func fun", word), s.is(value+1, "=") && s.is(value+2, ">"):
		return KindFunction
	case word == "(" && hasAnyPrefix(s.afterParameters(value), "=>", "->", ":"):
		return KindFunction
	}
	return otherwise
}

// keywordKind returns the kind of symbol that a keyword of any language introduces.
func keywordKind(keyword string) string {
	switch keyword {
	case "class", "object", "actor", "record", "contract", "mixin", "entity":
		return KindClass
	case "struct", "union", "message", "structure", "model", "input":
		return KindStruct
	case "interface", "protocol", "defprotocol", "service":
		return KindInterface
	case "trait":
		return KindTrait
	case "enum":
		return KindEnum
	case "type", "typealias", "newtype", "data", "scalar", "exception":
		return KindType
	case "module", "mod", "namespace", "package", "defmodule", "library", "program":
		return KindModule
	case "impl", "extension":
		return kindExtension
	case "const", "val":
		return KindConstant
	case "var", "let", "static":
		return KindVariable
	case "macro", "macro_rules", "defmacro", "defmacrop":
		return KindMacro
	}
	return KindFunction
}
