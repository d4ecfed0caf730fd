//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/golang"

func goGrammar() *grammar {
	return &grammar{golang.GetLanguage(), goRules(), []string{"var x = (\n…)\n", "func f() {\n…\n}\n", "…\n", "var x …\n", "func f() { switch {\n…\n} }\n"}}
}

func goRules() map[string]rule {
	return rules(map[string]rule{
		"type_declaration const_declaration var_declaration var_spec_list": through,

		"function_declaration method_elem": function,
		"method_declaration":               goMethod,
		"type_spec type_alias":             goType,
		"const_spec":                       goValues(KindConstant),
		"var_spec":                         goValues(KindVariable),
	})
}

func goMethod(o *outliner, n node) {
	method := Symbol{Kind: KindMethod, Declaration: field(n, "body") == nil}
	for _, receiver := range o.children(field(n, "receiver"), "") {
		method.Container += o.text(baseName(field(receiver, "type")))
	}
	o.add(n, field(n, "name"), method)
}

func goType(o *outliner, n node) {
	switch body := field(n, "type"); kindOf(body) {
	case "interface_type":
		o.addScope(n, field(n, "name"), KindInterface, body)
	case "struct_type":
		leaf(KindStruct)(o, n)
	default:
		leaf(KindType)(o, n)
	}
}

func goValues(kind string) rule {
	return func(o *outliner, n node) {
		for _, name := range o.children(n, "name") {
			o.add(n, name, Symbol{Kind: kind})
		}
	}
}
