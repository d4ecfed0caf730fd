//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/php"

func phpGrammar() *grammar {
	return &grammar{php.GetLanguage(), phpRules(), []string{"<?php\n…\n;", "<?php class C {\n…\n}"}}
}

func phpRules() map[string]rule {
	return rules(map[string]rule{
		"if_statement else_clause compound_statement": through,
		"function_definition method_declaration":      function,

		"namespace_definition":  scope(KindModule),
		"class_declaration":     scope(KindClass),
		"interface_declaration": scope(KindInterface),
		"trait_declaration":     scope(KindTrait),
		"enum_declaration":      scope(KindEnum),
		"const_declaration":     wrapper,
		"const_element":         func(o *outliner, n node) { o.add(n, baseName(n), Symbol{Kind: KindConstant}) },
	})
}
