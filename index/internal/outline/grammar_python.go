//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/python"

func pythonGrammar() *grammar {
	return &grammar{python.GetLanguage(), pythonRules(), []string{"…\n", "… pass\n", "…: pass\n", "…\ndef f(): pass\n", "try: pass\n…\n", "try: pass\n… pass\n"}}
}

func pythonRules() map[string]rule {
	return rules(map[string]rule{
		"block expression_statement if_statement elif_clause else_clause " +
			"try_statement except_clause finally_clause with_statement for_statement while_statement": through,

		"decorated_definition":  wrapper,
		"function_definition":   leaf(KindFunction),
		"class_definition":      scope(KindClass),
		"assignment":            pythonAssignment,
		"import_from_statement": pythonReexports,
		"type_alias_statement":  func(o *outliner, n node) { o.add(n, baseName(n), Symbol{Kind: KindType}) },
	})
}

func pythonAssignment(o *outliner, n node) {
	kind, left, right := KindVariable, field(n, "left"), field(n, "right")
	if kindOf(right) == "lambda" {
		kind = KindFunction
	}
	names := []node{left}
	if listed("pattern_list tuple_pattern", kindOf(left)) {
		names = o.children(left, "")
	}
	for _, name := range names {
		if kindOf(name) == "identifier" {
			o.assign(n, name, kind)
		}
	}
	o.visit(right) // a = b = 0
}

// pythonReexports records "from a import b as b", which is how a module says that it exports b.
func pythonReexports(o *outliner, n node) {
	for _, imported := range o.children(n, "name") {
		if alias := field(imported, "alias"); alias != nil && o.text(alias) == o.text(field(imported, "name")) {
			o.addExport(n, alias)
		}
	}
}
