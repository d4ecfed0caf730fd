package outline

import (
	"bytes"
	"path"
	"strings"
)

// language names a programming language. The empty one is prose or data.
type language string

// The languages that have a grammar.
const (
	langGo         language = "go"
	langTypeScript language = "typescript"
	langTSX        language = "tsx"
	langJavaScript language = "javascript"
	langPython     language = "python"
	langRust       language = "rust"
	langJava       language = "java"
	langC          language = "c"
	langCPP        language = "cpp"
	langCSharp     language = "csharp"
	langRuby       language = "ruby"
	langPHP        language = "php"
	langBash       language = "bash"
)

// Files whose language depends on their text; sourceOf settles them.
const (
	langHeader    language = "header"    // C or C++
	langComponent language = "component" // Vue or Svelte
	langShebang   language = "shebang"   // no extension: a script if it starts with #!
)

// The languages, or families of them, that only have heuristics.
const (
	langBraces   language = "braces" // declared by keyword, as in Kotlin
	langTyped    language = "typed"  // declared by type, as in Dart
	langObjC     language = "objc"
	langZig      language = "zig"
	langLua      language = "lua"
	langElixir   language = "elixir"
	langErlang   language = "erlang"
	langPerl     language = "perl"
	langScript   language = "script" // # comments, as in Julia
	langShell    language = "shell"
	langSQL      language = "sql"
	langHaskell  language = "haskell"
	langML       language = "ml"
	langLisp     language = "lisp"
	langSchema   language = "schema" // Protocol Buffers and the like
	langFortran  language = "fortran"
	langPascal   language = "pascal"
	langAda      language = "ada"
	langBasic    language = "basic"
	langVim      language = "vim"
	langAssembly language = "assembly"
)

// Outlines reports whether a file of this name may have symbols.
func Outlines(path string) bool {
	return isMarkdown(path) || languageOf(path) != ""
}

func isMarkdown(name string) bool {
	switch extension(name) {
	case "md", "markdown", "mdx", "mdown", "mkd", "mdc":
		return true
	}
	return false
}

func extension(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
}

// languageOf tells a file's language from its name.
func languageOf(name string) language {
	switch path.Base(name) {
	case "Rakefile", "Gemfile", "Vagrantfile", "Podfile", "Fastfile":
		return langRuby
	case ".bashrc", ".bash_profile", ".bash_aliases", ".profile", "PKGBUILD":
		return langBash
	case ".zshrc":
		return langShell
	case "SConstruct", "SConscript":
		return langPython
	case "Jenkinsfile":
		return langTyped
	}
	ext := extension(name)
	if base := path.Base(name); ext == "" && base == strings.ToLower(base) {
		return langShebang // unlike LICENSE or Makefile
	}
	if lang := parsedLanguage(ext); lang != "" {
		return lang
	}
	return guessedLanguage(ext)
}

func parsedLanguage(ext string) language {
	switch ext {
	case "go":
		return langGo
	case "ts", "mts", "cts":
		return langTypeScript
	case "tsx":
		return langTSX
	case "js", "jsx", "mjs", "cjs":
		return langJavaScript
	case "vue", "svelte":
		return langComponent
	case "py", "pyi", "pyw", "bzl":
		return langPython
	case "rs":
		return langRust
	case "java":
		return langJava
	case "c":
		return langC
	case "h":
		return langHeader
	case "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp", "tcc", "inl", "cppm", "ino", "cu", "cuh":
		return langCPP
	case "cs", "csx":
		return langCSharp
	case "rb", "rake", "gemspec", "ru":
		return langRuby
	case "php", "phtml":
		return langPHP
	case "sh", "bash":
		return langBash
	}
	return ""
}

func guessedLanguage(ext string) language {
	switch ext {
	case "kt", "kts", "swift", "scala", "sc", "sol", "gleam", "v", "sv", "move", "wgsl", "hx", "res", "odin":
		return langBraces
	case "dart", "groovy", "gradle", "d", "vala", "glsl", "hlsl", "metal", "cls":
		return langTyped
	case "m", "mm":
		return langObjC
	case "zig":
		return langZig
	case "lua", "luau":
		return langLua
	case "ex", "exs":
		return langElixir
	case "erl", "hrl":
		return langErlang
	case "pl", "pm", "raku":
		return langPerl
	case "jl", "r", "nim", "cr", "gd", "coffee", "pyx", "mojo", "tcl", "awk", "tf", "nix", "cmake":
		return langScript
	case "zsh", "ksh", "fish", "bats", "ps1", "psm1", "nu":
		return langShell
	case "sql", "psql", "pgsql", "ddl":
		return langSQL
	case "hs", "elm", "purs", "lean":
		return langHaskell
	case "ml", "mli", "fs", "fsi", "fsx", "sml":
		return langML
	case "clj", "cljs", "cljc", "el", "lisp", "scm", "rkt", "fnl":
		return langLisp
	case "proto", "thrift", "graphql", "gql", "prisma":
		return langSchema
	case "f", "f90", "f95", "f03", "f08":
		return langFortran
	case "pas", "dpr":
		return langPascal
	case "adb", "ads", "vhd", "vhdl":
		return langAda
	case "vb", "vbs", "bas":
		return langBasic
	case "vim":
		return langVim
	case "s", "asm":
		return langAssembly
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
			return langShell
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

func (l language) hasGrammar() bool {
	switch l {
	case langGo, langTypeScript, langTSX, langJavaScript, langPython, langRust, langJava,
		langC, langCPP, langCSharp, langRuby, langPHP, langBash, langHeader, langComponent:
		return withGrammars
	}
	return false
}

// hasSkeleton reports whether the language's code is reduced before it is read.
func (l language) hasSkeleton() bool { return l == langC || l == langCPP }
