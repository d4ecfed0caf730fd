//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/bash"

func bashGrammar() *grammar {
	return &grammar{bash.GetLanguage(), bashRules(), []string{"…\n"}}
}

func bashRules() map[string]rule {
	return rules(map[string]rule{
		"if_statement elif_clause else_clause list compound_statement redirected_statement " +
			"case_statement case_item declaration_command variable_assignments": through,

		"function_definition": leaf(KindFunction),
		"variable_assignment": func(o *outliner, n node) {
			if name := field(n, "name"); kindOf(name) == "variable_name" {
				o.assign(n, name, KindVariable)
			}
		},
	})
}
