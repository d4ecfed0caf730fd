//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/rust"

func rustGrammar() *grammar {
	return &grammar{rust.GetLanguage(), rustRules(), []string{"fn f() {\n…\n}", "fn f() {\n…\n;}", "fn f() { match x {\n…\n} }"}}
}

func rustRules() map[string]rule {
	return rules(map[string]rule{
		"foreign_mod_item declaration_list":     through,
		"function_item function_signature_item": function,
		"struct_item union_item":                leaf(KindStruct),
		"enum_item":                             leaf(KindEnum),
		"type_item associated_type":             leaf(KindType),
		"const_item":                            leaf(KindConstant),
		"static_item":                           leaf(KindVariable),
		"macro_definition":                      leaf(KindMacro),
		"trait_item":                            scope(KindTrait),
		"mod_item":                              scope(KindModule),
		"use_declaration": func(o *outliner, n node) {
			if o.child(n, "visibility_modifier") != nil {
				rustReexports(o, n, field(n, "argument"))
			}
		},
		"impl_item": func(o *outliner, n node) {
			o.within(Symbol{Name: o.text(baseName(field(n, "type"))), Kind: kindExtension}, field(n, "body"))
		},
	})
}

// rustReexports records the names that a part of a "pub use" statement exports.
func rustReexports(o *outliner, statement, part node) {
	switch kindOf(part) {
	case "identifier":
		o.addExport(statement, part)
	case "scoped_identifier", "use_as_clause", "scoped_use_list":
		rustReexports(o, statement, field(part, "alias", "list", "name"))
	case "use_list":
		for _, inner := range o.children(part, "") {
			rustReexports(o, statement, inner)
		}
	}
}
