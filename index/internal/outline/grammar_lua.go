//go:build cgo

package outline

import (
	sitter "github.com/smacker/go-tree-sitter"
	lua "github.com/tree-sitter-grammars/tree-sitter-lua/bindings/go"
)

// luaGrammar does not use the Lua grammar of the binding, which fails on much ordinary code.
func luaGrammar() *grammar {
	return &grammar{sitter.NewLanguage(lua.Language()), luaRules(), []string{"…\n", "x = (\n…\n)\n", "x = {\n…\n}\n"}}
}

func luaRules() map[string]rule {
	return rules(map[string]rule{
		"variable_declaration": wrapper,
		"block do_statement if_statement elseif_statement else_statement return_statement expression_list table_constructor": through,

		"function_declaration": func(o *outliner, n node) { luaFunction(o, n, field(n, "name")) },
		"assignment_statement": luaAssignment,
		"field": func(o *outliner, n node) {
			if name := field(n, "name"); kindOf(name) == "identifier" && kindOf(field(n, "value")) == "function_definition" {
				o.add(n, name, Symbol{Kind: KindFunction})
			}
		},
	})
}

// luaFunction records a function whose name is written as f, M.f or M:f.
func luaFunction(o *outliner, n, name node) {
	if table := field(name, "table"); table == nil {
		o.add(n, name, Symbol{Kind: KindFunction})
	} else if name.Type() != "bracket_index_expression" {
		o.add(n, field(name, "field", "method"), Symbol{Kind: KindMethod, Container: lastPart(o.text(table))})
	}
}

func luaAssignment(o *outliner, n node) {
	name, value := field(o.child(n, "variable_list"), "name"), field(o.child(n, "expression_list"), "value")
	switch {
	case kindOf(value) == "function_definition":
		luaFunction(o, n, name)
	case kindOf(name) == "identifier" && (value == nil || !hasPrefix(o.code[value.StartByte():], "require")):
		o.assign(n, name, KindVariable)
		if kindOf(value) == "table_constructor" {
			o.members(Symbol{Name: o.text(name), Kind: KindVariable}, value)
		}
	}
}
