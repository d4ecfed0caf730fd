//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/kotlin"

func kotlinGrammar() *grammar {
	return &grammar{kotlin.GetLanguage(), kotlinRules(), []string{"fun f() {\n…\n}\n", "…\n", "class C {\n…\n}\n"}}
}

// kotlinRules finds the parts of a node by their kinds, because this grammar names no fields.
func kotlinRules() map[string]rule {
	return rules(map[string]rule{
		"class_declaration object_declaration": kotlinClass,
		"property_declaration":                 kotlinProperty,
		"getter setter":                        kotlinAccessor,
		"companion_object":                     func(o *outliner, n node) { through(o, o.child(n, "class_body")) },
		"type_alias":                           func(o *outliner, n node) { o.add(n, o.child(n, "type_identifier"), Symbol{Kind: KindType}) },
		"secondary_constructor":                namedByKeyword("constructor"),
		"function_declaration": func(o *outliner, n node) {
			o.add(n, o.child(n, "simple_identifier"), Symbol{Kind: KindFunction, Declaration: o.child(n, "function_body") == nil})
		},
	})
}

func kotlinClass(o *outliner, n node) {
	kind := KindClass
	if o.child(n, "interface") != nil {
		kind = KindInterface
	} else if o.child(n, "enum") != nil {
		kind = KindEnum
	}
	o.addScope(n, o.child(n, "type_identifier"), kind, o.child(n, "class_body enum_class_body"))
}

func kotlinProperty(o *outliner, n node) {
	name := o.child(o.child(n, "variable_declaration"), "simple_identifier")
	kind := o.storageKind(o.hasWord(n, name, "val"))
	if o.hasWord(n, name, "const") {
		kind = KindConstant
	}
	o.add(n, name, Symbol{Kind: kind})
}

// kotlinAccessor extends a property over its getter or setter, which the grammar puts beside it.
func kotlinAccessor(o *outliner, n node) {
	if last := len(o.found) - 1; last >= 0 && listed("property constant variable", o.found[last].Kind) {
		o.found[last].EndLine = o.lines.line(int(n.EndByte()) - 1)
	}
}
