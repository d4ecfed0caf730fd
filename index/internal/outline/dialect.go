package outline

import "slices"

// dialect is all that the heuristics know of a language.
type dialect struct {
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

func dialectOf(lang language) dialect {
	if d, ok := bracedDialect(lang); ok {
		return d
	}
	if d, ok := scriptDialect(lang); ok {
		return d
	}
	return otherDialect(lang)
}

func bracedDialect(lang language) (d dialect, ok bool) {
	textBlock := rawString(`"""`, `"""`)
	switch lang {
	case langGo:
		d = dialect{lexicon: slashes(rawString("`", "`")), keywords: "func type const var", forms: []form{interfaceMethod}}
	case langJavaScript, langTypeScript, langTSX:
		d = dialect{
			lexicon:  slashes(longString("`"), shortString("'")).withRegexps(),
			keywords: "function class interface type enum namespace const let var",
			forms:    []form{bareMethod, boundFunction}, nameBytes: "$",
		}
	case langRust:
		d = dialect{
			lexicon:  slashes(rawString(`r##"`, `"##`), rawString(`r#"`, `"#`), rawString(`r"`, `"`), longString(`"`), nestedComment("/*", "*/")),
			keywords: "fn struct enum union trait impl type mod const static macro_rules",
		}
	case langC, langCPP, langObjC:
		d = dialect{
			lexicon: slashes(rawString(`R"(`, `)"`)), keywords: "struct union enum class namespace",
			forms: []form{macroDefinition, typedFunction, typedefName}, preprocessor: true,
		}
		if lang == langObjC {
			d.forms = slices.Insert(d.forms, 0, objectiveC)
		}
	case langJava, langCSharp, langTyped:
		d = dialect{
			lexicon:  slashes(textBlock, rawString(`@"`, `"`), longString("'''"), shortString("'")),
			keywords: "class interface enum struct record namespace trait mixin extension def",
			forms:    []form{typedFunction}, preprocessor: lang == langCSharp,
		}
	case langPHP:
		d = dialect{
			lexicon:  slashes(longString(`"`), longString("'"), lineComment("# ")).withHeredocs(),
			keywords: "function class interface trait enum const",
		}
	case langBraces:
		d = dialect{
			lexicon: slashes(textBlock, nestedComment("/*", "*/")),
			keywords: "fun func fn def function class struct interface protocol trait object actor enum extension " +
				"contract library module type typealias const val var let",
			forms: []form{initializer},
		}
	case langZig:
		d = dialect{lexicon: slashes(span{open: `\\`, isString: true}), keywords: "fn const var"}
	case langSchema:
		d = dialect{
			lexicon:  slashes(textBlock, lineComment("#")),
			keywords: "message service rpc enum struct union interface type input scalar model query mutation fragment",
		}
	default:
		return d, false
	}
	return d, true
}

func scriptDialect(lang language) (d dialect, ok bool) {
	switch lang {
	case langPython:
		d = dialect{lexicon: hashes(), keywords: "def class", forms: []form{assignment}}
	case langRuby:
		d = dialect{
			lexicon:  hashes(blockComment("\n=begin", "\n=end")).withHeredocs().withRegexps(),
			keywords: "def class module", forms: []form{assignment}, nameBytes: "?!",
		}
	case langBash, langShell:
		d = dialect{
			lexicon:  spans(blockComment("<#", "#>"), lineComment("#"), longString(`"`), rawString("'", "'")).withHeredocs(),
			keywords: "function def", forms: []form{shellFunction, assignment}, nameBytes: "-", ignoreCase: lang == langShell,
		}
	case langPerl:
		pod := []span{blockComment("\n=pod", "\n=cut"), blockComment("\n=head", "\n=cut"), blockComment("\n=item", "\n=cut")}
		d = dialect{lexicon: hashes(pod...).withHeredocs().withRegexps(), keywords: "sub package class method"}
	case langElixir:
		d = dialect{
			lexicon:  hashes(),
			keywords: "def defp defmacro defmacrop defguard defdelegate defmodule defprotocol", nameBytes: "?!",
		}
	case langLua:
		d = dialect{
			lexicon:  spans(blockComment("--[[", "]]"), lineComment("--"), rawString("[[", "]]"), shortString(`"`), shortString("'")),
			keywords: "function", forms: []form{boundFunction, assignment},
		}
	case langScript:
		d = dialect{
			lexicon:  hashes(),
			keywords: "function func fn def proc macro template iterator class struct enum module const",
			forms:    []form{boundFunction}, nameBytes: "!",
		}
	case langVim:
		d = dialect{lexicon: spans(shortString(`"`), shortString("'")), keywords: "function func fun def", nameBytes: "#"}
	default:
		return d, false
	}
	return d, true
}

func otherDialect(lang language) dialect {
	text, quoted := shortString(`"`), span{open: "'", close: "'", isString: true, oneLine: true}
	switch lang {
	case langSQL:
		return dialect{lexicon: spans(lineComment("--"), blockComment("/*", "*/"), rawString("'", "'")), forms: []form{sqlCreate}, ignoreCase: true}
	case langHaskell:
		return dialect{
			lexicon:  spans(nestedComment("{-", "-}"), lineComment("--"), text).withChars(),
			keywords: "data newtype type class def theorem structure", forms: []form{equation}, nameBytes: "'",
		}
	case langErlang:
		return dialect{lexicon: spans(lineComment("%"), text), forms: []form{erlangClause}}
	case langML:
		return dialect{
			lexicon:  spans(nestedComment("(* ", "*)"), nestedComment("(**", "*)"), lineComment("//"), longString(`"`)).withChars(),
			keywords: "let val type module exception", nameBytes: "'",
		}
	case langLisp:
		return dialect{lexicon: spans(lineComment(";"), longString(`"`)), forms: []form{lispDefinition}, nameBytes: "-?!*<>=+"}
	case langFortran:
		return dialect{lexicon: spans(lineComment("!"), text, quoted), keywords: "function subroutine module program type", ignoreCase: true}
	case langPascal:
		return dialect{
			lexicon:  spans(lineComment("//"), blockComment("{", "}"), blockComment("(*", "*)"), quoted),
			keywords: "function procedure constructor destructor", ignoreCase: true,
		}
	case langAda:
		return dialect{lexicon: spans(lineComment("--"), text), keywords: "function procedure package type entity", ignoreCase: true}
	case langBasic:
		return dialect{lexicon: spans(lineComment("'"), text), keywords: "function sub class module structure interface enum", ignoreCase: true}
	default:
		return dialect{lexicon: slashes(lineComment(";"), lineComment("# ")), forms: []form{macroDefinition, assemblyLabel}, preprocessor: true}
	}
}
