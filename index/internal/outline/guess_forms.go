package outline

import (
	"bytes"
	"slices"
	"strings"
)

// form recognises one way to define a name without a leading keyword.
type form func(statement) (definition, bool)

// typedFunction recognises "int name(...) {", and its prototype.
func typedFunction(s statement) (definition, bool) {
	first := s.skipModifiers()
	open := first
	for ; !s.is(open, "("); open++ {
		t := s.token(open)
		if !t.isName() && !listed("* & < > [ ] , . : ? ~", t.text) || listed(controlWords, t.text) || listed("class record", t.text) {
			return definition{}, false
		}
	}
	at := s.beforeArguments(open - 1)
	def, _, ok := s.name(at, KindFunction)
	if tilde := s.token(at - 1); tilde.text == "~" && tilde.at+1 == def.at {
		at, def.name, def.at = at-1, "~"+def.name, tilde.at
	}
	if owner := s.token(s.beforeArguments(at - 3)); s.is(at-1, ":") && s.is(at-2, ":") && owner.isName() {
		def.kind, def.container = KindMethod, owner.text
	}
	after := s.afterParameters(open)
	end := bytes.IndexAny(after, "{;=")
	if !ok || end < 0 || listed("[ : , typedef friend", s.token(0).text) || listed(". , [", s.token(at-1).text) || s.is(open+1, "*") || hasAnyPrefix(after, ",", ")", ".") {
		return definition{}, false
	}
	def.declaration = after[end] != '{' && !hasPrefix(after[end:], "=>")
	hasType := (at > 0 || s.afterType || s.inType && def.name[0] == '~') && def.container == ""
	return def, hasType || !def.declaration && (end == 0 || def.container != "" || s.inType)
}

// bodilessType recognises C#'s "class Marker;".
func bodilessType(s statement) (definition, bool) {
	i := s.skipModifiers()
	def, _, ok := s.name(i+1, keywordKind(s.token(i).text))
	return def, ok && listed("class struct interface", s.token(i).text) && s.is(len(s.tokens)-1, ";")
}

// extensionBlock recognises C#'s "extension(Cart cart)", whose members belong to the class around it.
func extensionBlock(s statement) (definition, bool) {
	return definition{kind: kindExtension}, s.inType && s.is(0, "extension") && s.is(s.skipBrackets(1, "<", ">"), "(")
}

// bareMethod recognises "name(...) {" in a class.
func bareMethod(s statement) (definition, bool) {
	i := s.skipModifiers()
	if listed("get set * #", s.token(i).text) && s.token(i+1).isName() {
		i++
	}
	def, next, ok := s.name(i, KindFunction)
	if hash := s.token(i - 1); hash.text == "#" && hash.at+1 == def.at {
		def.name, def.at = "#"+def.name, hash.at
	}
	next = s.skipBrackets(next, "<", ">")
	return def, ok && s.inType && def.container == "" && s.is(next, "(") && !listed("if for while switch catch function return new", def.name) &&
		hasAnyPrefix(s.afterParameters(next), "{", ":")
}

// interfaceMethod recognises "Name(" in a Go interface.
func interfaceMethod(s statement) (definition, bool) {
	def, next, ok := s.name(0, KindFunction)
	def.declaration = true
	return def, ok && s.inType && s.is(next, "(")
}

// initializer recognises Swift's init and Kotlin's constructor.
func initializer(s statement) (definition, bool) {
	def, next, ok := s.name(s.skipModifiers(), KindFunction)
	return def, ok && s.inType && def.container == "" && listed("init deinit constructor", def.name) && listed("( { ?", s.token(next).text)
}

// boundFunction recognises "name = function", "name <- function" and "name = () =>".
func boundFunction(s statement) (definition, bool) {
	def, next, ok := s.name(s.skipModifiers(), KindFunction)
	if s.is(next, "<") && s.is(next+1, "-") {
		return def, ok && s.is(next+2, "function")
	}
	return def, ok && def.name != "exports" && s.is(next, "=") && valueKind(s, next, "") == KindFunction
}

// assignment recognises "name = value" at the margin, and "NAME = value" anywhere.
func assignment(s statement) (definition, bool) {
	def, next, ok := s.name(s.skipModifiers(), KindVariable)
	if isUpper(def.name) {
		def.kind = KindConstant
	}
	assigns := s.is(next, "=") && !s.is(next+1, "=") || s.is(next, ":") && s.index("=") > next+1 && !listed("else try finally except", def.name)
	return def, ok && assigns && def.container == "" && (s.indent == 0 || def.kind == KindConstant)
}

// shellFunction recognises "name()".
func shellFunction(s statement) (definition, bool) {
	def, next, ok := s.name(0, KindFunction)
	return def, ok && s.is(next, "(") && s.is(next+1, ")")
}

func macroDefinition(s statement) (definition, bool) {
	name := s.token(2)
	return definition{name: name.text, kind: KindMacro, at: name.at},
		name.isName() && len(name.text) <= maxName && (s.is(0, "#") && s.is(1, "define") || s.is(0, ".") && s.is(1, "macro"))
}

// typedefName recognises a typedef on one line.
func typedefName(s statement) (definition, bool) {
	at := slices.IndexFunc(s.tokens, func(t token) bool { return listed("; [ (", t.text) }) - 1
	if s.is(at+1, "(") && s.is(at+2, "*") {
		at += 3 // (*name)(...)
	} else if s.is(at+1, "(") && s.is(at+3, ")") && s.is(at+4, "(") {
		at += 2 // (name)(...)
	}
	def, _, ok := s.name(at, KindType)
	return def, ok && s.is(0, "typedef")
}

// objectiveC recognises "@interface Name" and "- (type)name".
func objectiveC(s statement) (definition, bool) {
	if s.is(0, "@") && listed("interface implementation protocol", s.token(1).text) {
		def, _, ok := s.name(2, KindClass)
		return def, ok
	}
	name := s.token(s.skipBrackets(1, "(", ")"))
	return definition{name: name.text, kind: KindMethod, at: name.at, declaration: s.index(";") >= 0 && s.index("{") < 0},
		listed("- +", s.token(0).text) && s.is(1, "(") && name.isName()
}

// sqlCreate recognises "CREATE [OR REPLACE] TABLE [IF NOT EXISTS] schema.name".
func sqlCreate(s statement) (definition, bool) {
	if !strings.EqualFold(s.token(0).text, "create") {
		return definition{}, false
	}
	var def definition
	for i, t := range s.tokens {
		switch word := strings.ToLower(t.text); {
		case def.kind == "" && listed("function procedure trigger", word):
			def.kind = KindFunction
		case def.kind == "" && listed("table view type domain index sequence schema", word):
			def.kind = KindType
		case def.kind != "" && t.isName() && !listed("if not exists concurrently", word):
			def.container, def.name, def.at = def.name, t.text, t.at
			if !s.is(i+1, ".") && !s.is(i+2, ".") {
				return def, word != "on"
			}
		}
	}
	return definition{}, false
}

// equation recognises Haskell's "name :: type" and "name arguments =" at the margin.
func equation(s statement) (definition, bool) {
	name := s.token(0)
	def := definition{name: name.text, kind: KindFunction, declaration: s.is(1, ":")}
	return def, s.indent == 0 && name.isName() && (def.declaration || s.index("=") > 0) &&
		!listed("data newtype type class instance import module def theorem structure", name.text)
}

// erlangClause recognises "name(...) ->" at the margin, and -record and -define.
func erlangClause(s statement) (definition, bool) {
	if s.is(0, "-") {
		def, _, ok := s.name(3, KindStruct)
		if s.is(1, "define") {
			def.kind = KindMacro
		}
		return def, ok && listed("record define", s.token(1).text)
	}
	def, next, ok := s.name(0, KindFunction)
	return def, ok && s.indent == 0 && s.is(next, "(") && hasAnyPrefix(s.afterParameters(next), "->", "when")
}

// lispDefinition recognises "(defn name" and "(define (name".
func lispDefinition(s statement) (definition, bool) {
	keyword, at, kind := s.token(1).text, 2, KindFunction
	for s.is(at, "^") && s.is(at+1, ":") {
		at += 3 // past ^:private
	}
	switch {
	case s.is(at, "("):
		at++
	case listed("def define defonce defvar defconst defcustom defparameter", keyword):
		kind = KindVariable
	case listed("defrecord deftype defstruct defclass defprotocol", keyword):
		kind = KindType
	case listed("defmacro define-syntax", keyword):
		kind = KindMacro
	}
	name := s.token(at)
	return definition{name: name.text, kind: kind, at: name.at}, s.is(0, "(") && strings.HasPrefix(keyword, "def") && name.isName()
}

// assemblyLabel recognises "name:" at the margin, and macros like ENTRY(name) that stand for one.
func assemblyLabel(s statement) (definition, bool) {
	name := s.token(0)
	if s.is(1, "(") && (name.text == "ENTRY" || strings.HasPrefix(name.text, "SYM_") && strings.Contains(name.text, "_START")) {
		name = s.token(2)
	} else if !s.is(1, ":") {
		return definition{}, false
	}
	return definition{name: name.text, kind: KindFunction, at: name.at}, s.indent == 0 && name.isName()
}
