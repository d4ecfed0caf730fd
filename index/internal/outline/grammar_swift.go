//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/swift"

func swiftGrammar() *grammar {
	return &grammar{swift.GetLanguage(), swiftRules(), []string{"func f() {\n…\n}\n", "…\n", "class C {\n…\n}\n"}}
}

func swiftRules() map[string]rule {
	return rules(map[string]rule{
		"function_declaration protocol_function_declaration": function,
		"typealias_declaration associatedtype_declaration":   leaf(KindType),
		"property_declaration protocol_property_declaration": swiftProperty,

		"class_declaration":     swiftType,
		"protocol_declaration":  scope(KindInterface),
		"init_declaration":      namedByKeyword("init"),
		"deinit_declaration":    namedByKeyword("deinit"),
		"subscript_declaration": namedByKeyword("subscript"),
	})
}

// swiftType reads a class, an actor, a struct, an enum or an extension, which share one kind of node.
func swiftType(o *outliner, n node) {
	kind := keywordKind(kindOf(o.child(n, "class actor struct enum extension")))
	if kind == kindExtension {
		o.within(Symbol{Name: lastPart(o.text(field(n, "name"))), Kind: kind}, field(n, "body"))
	} else {
		scope(kind)(o, n)
	}
}

func swiftProperty(o *outliner, n node) {
	for _, pattern := range o.children(n, "name") {
		name := field(pattern, "bound_identifier")
		o.add(n, name, Symbol{Kind: o.storageKind(o.hasWord(n, name, "let"))})
	}
}
