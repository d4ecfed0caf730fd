//go:build cgo

package outline

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// grammars lists the languages that are parsed with tree-sitter. To add one, write a
// grammar_NAME.go like the others, and add its line here under the name that package
// filetype has for the language.
var grammars = map[language]func() *grammar{
	"bash":       bashGrammar,
	"c":          cGrammar,
	"cpp":        cppGrammar,
	"csharp":     csharpGrammar,
	"elixir":     elixirGrammar,
	"go":         goGrammar,
	"java":       javaGrammar,
	"javascript": javascriptGrammar,
	"kotlin":     kotlinGrammar,
	"lua":        luaGrammar,
	"php":        phpGrammar,
	"python":     pythonGrammar,
	"ruby":       rubyGrammar,
	"rust":       rustGrammar,
	"scala":      scalaGrammar,
	"swift":      swiftGrammar,
	"tsx":        tsxGrammar,
	"typescript": typescriptGrammar,
}

// rule outlines one kind of node.
type rule func(o *outliner, n node)

// grammar is a language's parser, and what is needed to read its trees.
type grammar struct {
	language *sitter.Language
	// rules has the kinds of node that define a symbol or may hold one. Others are not entered.
	rules map[string]rule
	// contexts are pieces of code that a search pattern is parsed inside, tried in order.
	// "…" stands for the pattern.
	contexts []string
}

// rules turns a table whose keys list node kinds, separated by spaces, into one with a key for each kind.
func rules(lists map[string]rule) map[string]rule {
	byKind := map[string]rule{"ERROR": through}
	for kinds, r := range lists {
		for kind := range strings.FieldsSeq(kinds) {
			byKind[kind] = r
		}
	}
	return byKind
}

// afterTry is the context for a catch clause in C++, Java and C#.
const afterTry = "void f() { try {}\n…\n}"

// classContexts are the contexts for Java and C#, where all code is in a class.
func classContexts() []string {
	return []string{
		"class C { int x = (\n…\n); }", "class C { void f() {\n…\n;} }", "class C { " + afterTry + " }",
		"class C {\n…\n}", "…\n;", "…\nclass C {}",
	}
}
