//go:build cgo

package outline

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// rule outlines one kind of node.
type rule func(o *outliner, n node)

// grammar is a language's parser and how to read its trees.
type grammar struct {
	language *sitter.Language
	// rules has the kinds of node that define a symbol or may hold one. Others are not entered.
	rules map[string]rule
	// settings are the places in which a pattern may be code, tried in order; "…" stands for it.
	settings []string
}

func newGrammar(lang language) *grammar {
	const catch = "void f() { try {}\n…\n}"
	script := []string{"…", "function f() {\n…\n}", "try {}\n…", "class C {\n…\n}", "x = {\n…\n}", "type T =\n…"}
	native := []string{"int x = (\n…\n);", "void f() {\n…\n;}", "…\n;", catch, "struct S {\n…\n;};"}
	managed := []string{
		"class C { int x = (\n…\n); }", "class C { void f() {\n…\n;} }", "class C { " + catch + " }",
		"class C {\n…\n}", "…\n;", "…\nclass C {}",
	}
	inGo := []string{"var x = (\n…)\n", "func f() {\n…\n}\n", "…\n", "var x …\n", "func f() { switch {\n…\n} }\n"}
	inPython := []string{"…\n", "… pass\n", "…: pass\n", "…\ndef f(): pass\n", "try: pass\n…\n", "try: pass\n… pass\n"}
	switch lang {
	case langGo:
		return &grammar{golang.GetLanguage(), goRules(), inGo}
	case langJavaScript:
		return &grammar{javascript.GetLanguage(), scriptRules(), script}
	case langTypeScript:
		return &grammar{typescript.GetLanguage(), scriptRules(), script}
	case langTSX:
		return &grammar{tsx.GetLanguage(), scriptRules(), script}
	case langPython:
		return &grammar{python.GetLanguage(), pythonRules(), inPython}
	case langRust:
		return &grammar{rust.GetLanguage(), rustRules(), []string{"fn f() {\n…\n}", "fn f() {\n…\n;}", "fn f() { match x {\n…\n} }"}}
	case langJava:
		return &grammar{java.GetLanguage(), javaRules(), managed}
	case langCSharp:
		return &grammar{csharp.GetLanguage(), csharpRules(), managed}
	case langC:
		return &grammar{c.GetLanguage(), cRules(), native}
	case langCPP:
		return &grammar{cpp.GetLanguage(), cRules(), native}
	case langRuby:
		return &grammar{ruby.GetLanguage(), rubyRules(), []string{"…\n"}}
	case langPHP:
		return &grammar{php.GetLanguage(), phpRules(), []string{"<?php\n…\n;", "<?php class C {\n…\n}"}}
	default:
		return &grammar{bash.GetLanguage(), bashRules(), []string{"…\n"}}
	}
}

// rules maps each node kind, of lists separated by spaces, to its rule.
func rules(lists map[string]rule) map[string]rule {
	byKind := map[string]rule{"ERROR": through}
	for kinds, r := range lists {
		for kind := range strings.FieldsSeq(kinds) {
			byKind[kind] = r
		}
	}
	return byKind
}
