package outline

import (
	"bytes"
	"path"
	"strings"

	"github.com/mentionls/mentionls/internal/filetype"
)

// language is a programming language, by the name that package filetype gives it.
// The empty language is prose or data.
type language string

// The languages that this package refers to by name.
const (
	langGo         language = "go"
	langTypeScript language = "typescript"
	langTSX        language = "tsx"
	langJavaScript language = "javascript"
	langPython     language = "python"
	langRust       language = "rust"
	langJava       language = "java"
	langKotlin     language = "kotlin"
	langC          language = "c"
	langCPP        language = "cpp"
	langCSharp     language = "csharp"
	langObjC       language = "objc"
	langRuby       language = "ruby"
	langPHP        language = "php"
	langBash       language = "bash"
	langZsh        language = "zsh"
	langLua        language = "lua"
	langPerl       language = "perl"
)

// These stand for files whose language depends on their text. sourceOf finds the real one.
const (
	langHeader    language = "header"    // C, C++ or Objective-C
	langComponent language = "component" // Vue or Svelte
	langShebang   language = "shebang"   // a name with no extension, which is a script if it starts with #!
)

// Outlines reports whether a file of this name may have symbols.
func Outlines(path string) bool { return isMarkdown(path) || IsCode(path) }

// IsCode reports whether a file of this name may define and use names.
func IsCode(path string) bool { return languageOf(path) != "" }

func isMarkdown(name string) bool { return filetype.Of(name).Language == filetype.Markdown }

// languageOf tells a file's language from its name. It returns "" for a language
// that has neither a grammar nor heuristics.
func languageOf(name string) language {
	fileType, base := filetype.Of(name), path.Base(name)
	switch lang := language(fileType.Language); {
	case lang == "vue", lang == "svelte":
		return langComponent
	case lang == langC && fileType.Purpose == filetype.Header:
		return langHeader
	case lang.hasGrammar(), allHeuristics()[lang] != nil:
		return lang
	case path.Ext(base) == "" && base == strings.ToLower(base): // unlike LICENSE or Makefile
		return langShebang
	}
	return ""
}

// sourceOf returns a file's language and its code, which has the offsets of text.
func sourceOf(path string, text []byte) (language, []byte) {
	switch lang := languageOf(path); lang {
	case langComponent:
		return scriptBlocks(text)
	case langHeader:
		return headerLanguage(text), text
	case langShebang:
		return shebangLanguage(text), text
	default:
		return lang, text
	}
}

// shebangLanguage reads the interpreter's name from a script's first line.
func shebangLanguage(text []byte) language {
	line, ok := bytes.CutPrefix(text[:lineEnd(text[:min(len(text), maxName)], 0)], []byte("#!"))
	if !ok {
		return ""
	}
	for word := range strings.FieldsSeq(string(line)) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "sh", "bash", "dash":
			return langBash
		case "zsh", "ksh", "fish":
			return langZsh
		case "python":
			return langPython
		case "node":
			return langJavaScript
		case "ruby":
			return langRuby
		case "php":
			return langPHP
		case "perl":
			return langPerl
		case "lua":
			return langLua
		}
	}
	return ""
}

// headerLanguage looks for a line that only C++ or Objective-C can start.
func headerLanguage(text []byte) language {
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case hasAnyPrefix(line, "@interface ", "@protocol "):
			return langObjC
		case hasAnyPrefix(line, "template<", "template <", "public:", "protected:", "using namespace ", "enum class ", "constexpr "),
			hasAnyPrefix(line, "class ", "namespace ", "virtual ", "using ") && (bytes.ContainsAny(line, "{;:") || bytes.Count(line, []byte(" ")) == 1),
			!hasAnyPrefix(line, "*", "/") && bytes.Contains(line, []byte("std::")):
			return langCPP
		}
	}
	return langC
}

// hasGrammar reports whether this build parses the language with tree-sitter.
func (l language) hasGrammar() bool {
	return grammars[l] != nil || withGrammars && (l == langHeader || l == langComponent)
}

// hasSkeleton reports whether the language's code is reduced before it is read.
func (l language) hasSkeleton() bool { return l == langC || l == langCPP }
