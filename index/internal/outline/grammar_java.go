//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/java"

func javaGrammar() *grammar {
	return &grammar{java.GetLanguage(), javaRules(), classContexts()}
}

func javaRules() map[string]rule {
	return rules(map[string]rule{
		"enum_body_declarations":                            through,
		"class_declaration record_declaration":              scope(KindClass),
		"interface_declaration annotation_type_declaration": scope(KindInterface),
		"enum_declaration":                                  scope(KindEnum),
		"field_declaration constant_declaration":            javaConstants,

		"method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration": function,
	})
}

func javaConstants(o *outliner, n node) {
	first := field(n, "declarator")
	if n.Type() == "constant_declaration" || o.hasWord(n, first, "static") && o.hasWord(n, first, "final") {
		for _, declarator := range o.children(n, "declarator") {
			o.add(n, field(declarator, "name"), Symbol{Kind: KindConstant})
		}
	}
}
