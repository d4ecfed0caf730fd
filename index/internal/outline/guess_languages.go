package outline

import (
	"strings"
	"sync"
)

// heuristics holds what is needed to outline a language without a grammar.
type heuristics struct {
	lexicon
	// keywords lists, separated by spaces, the words that introduce a definition.
	keywords string
	// forms recognise the definitions that have no keyword.
	forms []form
	// nameBytes may be in a name besides letters, digits and underscores.
	nameBytes    string
	ignoreCase   bool
	preprocessor bool
}

func lineComment(open string) span { return span{open: open} }

func blockComment(open, end string) span { return span{open: open, close: end} }

func nestedComment(open, end string) span { return span{open: open, close: end, nests: true} }

func shortString(quote string) span {
	return span{open: quote, close: quote, isString: true, escapes: true, oneLine: true}
}

func longString(quote string) span {
	return span{open: quote, close: quote, isString: true, escapes: true}
}

func rawString(open, end string) span { return span{open: open, close: end, isString: true} }

// slashes is the lexicon of C's family, with more spans that take precedence.
func slashes(more ...span) lexicon {
	return lexicon{spans: append(more, lineComment("//"), blockComment("/*", "*/"), shortString(`"`)), chars: true}
}

// hashes is the lexicon of scripting languages, with more spans that take precedence.
func hashes(more ...span) lexicon {
	return lexicon{spans: append(more, lineComment("#"), longString(`"""`), longString("'''"), shortString(`"`), shortString("'"))}
}

func spans(all ...span) lexicon { return lexicon{spans: all} }

func (l lexicon) withChars() lexicon    { l.chars = true; return l }
func (l lexicon) withRegexps() lexicon  { l.regexps = true; return l }
func (l lexicon) withHeredocs() lexicon { l.heredocs = true; return l }

// heuristicsOf returns the heuristics for a language. One that has only a grammar gets
// the common keywords, which serve when the grammar fails.
func heuristicsOf(lang language) heuristics {
	if h := allHeuristics()[lang]; h != nil {
		return *h
	}
	return *allHeuristics()["kotlin"]
}

// allHeuristics has the heuristics for each language.
var allHeuristics = sync.OnceValue(func() map[language]*heuristics {
	all := map[language]*heuristics{}
	for _, table := range []heuristicsTable{bracedLanguages(), scriptLanguages(), otherLanguages()} {
		for names, h := range table {
			for name := range strings.FieldsSeq(names) {
				all[language(name)] = h
			}
		}
	}
	return all
})

// heuristicsTable is keyed by the names of languages, separated by spaces.
type heuristicsTable map[string]*heuristics

func bracedLanguages() heuristicsTable {
	const cKeywords, typedKeywords = "struct union enum class namespace", "class interface enum struct record namespace trait mixin extension def"
	textBlock := rawString(`"""`, `"""`)
	cLexicon, cForms := slashes(rawString(`R"(`, `)"`)), []form{macroDefinition, typedFunction, typedefName}
	typedLexicon := slashes(textBlock, rawString(`@"`, `"`), longString("'''"), shortString("'"))
	return heuristicsTable{
		"go": {lexicon: slashes(rawString("`", "`")), keywords: "func type const var", forms: []form{interfaceMethod}},
		"javascript typescript tsx": {
			lexicon:  slashes(longString("`"), shortString("'")).withRegexps(),
			keywords: "function class interface type enum namespace const let var",
			forms:    []form{bareMethod, boundFunction}, nameBytes: "$",
		},
		"rust": {
			lexicon:  slashes(rawString(`r##"`, `"##`), rawString(`r#"`, `"#`), rawString(`r"`, `"`), longString(`"`), nestedComment("/*", "*/")),
			keywords: "fn struct enum union trait impl type mod const static macro_rules",
		},
		"c cpp": {lexicon: cLexicon, keywords: cKeywords, forms: cForms, preprocessor: true},
		"objc":  {lexicon: cLexicon, keywords: cKeywords, forms: append([]form{objectiveC}, cForms...), preprocessor: true},
		// These declare a function by its type.
		"java dart groovy d vala glsl hlsl metal apex": {lexicon: typedLexicon, keywords: typedKeywords, forms: []form{typedFunction}},
		"csharp": {lexicon: typedLexicon, keywords: typedKeywords, forms: []form{extensionBlock, bodilessType, typedFunction}, preprocessor: true},
		"php": {
			lexicon:  slashes(longString(`"`), longString("'"), lineComment("# ")).withHeredocs(),
			keywords: "function class interface trait enum const",
		},
		// These declare everything by a keyword.
		"kotlin swift scala solidity gleam verilog move wgsl haxe rescript odin": {
			lexicon: slashes(textBlock, nestedComment("/*", "*/")),
			keywords: "fun func fn def function class struct interface protocol trait object actor enum extension " +
				"contract library module type typealias const val var let",
			forms: []form{initializer},
		},
		"zig": {lexicon: slashes(span{open: `\\`, isString: true}), keywords: "fn const var"},
		"protobuf thrift graphql prisma": {
			lexicon:  slashes(textBlock, lineComment("#")),
			keywords: "message service rpc enum struct union interface type input scalar model query mutation fragment",
		},
	}
}

func scriptLanguages() heuristicsTable {
	shell := spans(blockComment("<#", "#>"), lineComment("#"), longString(`"`), rawString("'", "'")).withHeredocs()
	shellForms := []form{shellFunction, assignment}
	pod := []span{blockComment("\n=pod", "\n=cut"), blockComment("\n=head", "\n=cut"), blockComment("\n=item", "\n=cut")}
	return heuristicsTable{
		"python starlark": {lexicon: hashes(), keywords: "def class", forms: []form{assignment}},
		"ruby": {
			lexicon:  hashes(blockComment("\n=begin", "\n=end")).withHeredocs().withRegexps(),
			keywords: "def class module", forms: []form{assignment}, nameBytes: "?!",
		},
		"bash":                                 {lexicon: shell, keywords: "function def", forms: shellForms, nameBytes: "-"},
		"zsh ksh fish bats powershell nushell": {lexicon: shell, keywords: "function def", forms: shellForms, nameBytes: "-", ignoreCase: true},
		"perl raku":                            {lexicon: hashes(pod...).withHeredocs().withRegexps(), keywords: "sub package class method"},
		"elixir":                               {lexicon: hashes(), keywords: "def defp defmacro defmacrop defguard defdelegate defmodule defprotocol", nameBytes: "?!"},
		"lua": {
			lexicon:  spans(blockComment("--[[", "]]"), lineComment("--"), rawString("[[", "]]"), shortString(`"`), shortString("'")),
			keywords: "function", forms: []form{boundFunction, assignment},
		},
		"julia r nim crystal gdscript coffeescript cython mojo tcl awk terraform nix cmake": {
			lexicon:  hashes(),
			keywords: "function func fn def proc macro template iterator class struct enum module const",
			forms:    []form{boundFunction}, nameBytes: "!",
		},
		"vim": {lexicon: spans(shortString(`"`), shortString("'")), keywords: "function func fun def", nameBytes: "#"},
	}
}

func otherLanguages() heuristicsTable {
	text, quoted := shortString(`"`), span{open: "'", close: "'", isString: true, oneLine: true}
	return heuristicsTable{
		"sql": {lexicon: spans(lineComment("--"), blockComment("/*", "*/"), rawString("'", "'")), forms: []form{sqlCreate}, ignoreCase: true},
		"haskell elm purescript lean": {
			lexicon:  spans(nestedComment("{-", "-}"), lineComment("--"), text).withChars(),
			keywords: "data newtype type class def theorem structure", forms: []form{equation}, nameBytes: "'",
		},
		"erlang": {lexicon: spans(lineComment("%"), text), forms: []form{erlangClause}},
		"ocaml fsharp sml": {
			lexicon:  spans(nestedComment("(* ", "*)"), nestedComment("(**", "*)"), lineComment("//"), longString(`"`)).withChars(),
			keywords: "let val type module exception", nameBytes: "'",
		},
		"clojure elisp lisp scheme racket fennel": {lexicon: spans(lineComment(";"), longString(`"`)), forms: []form{lispDefinition}, nameBytes: "-?!*<>=+"},
		"fortran": {lexicon: spans(lineComment("!"), text, quoted), keywords: "function subroutine module program type", ignoreCase: true},
		"pascal": {
			lexicon:  spans(lineComment("//"), blockComment("{", "}"), blockComment("(*", "*)"), quoted),
			keywords: "function procedure constructor destructor", ignoreCase: true,
		},
		"ada vhdl": {lexicon: spans(lineComment("--"), text), keywords: "function procedure package type entity", ignoreCase: true},
		"vb":       {lexicon: spans(lineComment("'"), text), keywords: "function sub class module structure interface enum", ignoreCase: true},
		"asm":      {lexicon: slashes(lineComment(";"), lineComment("# ")), forms: []form{macroDefinition, assemblyLabel}, preprocessor: true},
	}
}
