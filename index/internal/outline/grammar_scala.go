//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/scala"

func scalaGrammar() *grammar {
	return &grammar{scala.GetLanguage(), scalaRules(), []string{"def f() = {\n…\n}\n", "…\n", "x match {\n…\n}\n"}}
}

func scalaRules() map[string]rule {
	return rules(map[string]rule{
		"extension_definition":                                          through,
		"function_definition function_declaration":                      function,
		"class_definition object_definition given_definition":           scope(KindClass),
		"val_definition val_declaration var_definition var_declaration": scalaValue,

		"trait_definition": scope(KindTrait),
		"enum_definition":  scope(KindEnum),
		"package_object":   scope(KindModule),
		"type_definition":  leaf(KindType),
		"package_clause":   func(o *outliner, n node) { through(o, field(n, "body")) },
	})
}

func scalaValue(o *outliner, n node) {
	if name := field(n, "pattern", "name"); kindOf(name) == "identifier" {
		o.add(n, name, Symbol{Kind: o.storageKind(o.hasWord(n, name, "val"))})
	}
}
