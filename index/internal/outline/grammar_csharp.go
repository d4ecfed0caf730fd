//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/csharp"

func csharpGrammar() *grammar {
	return &grammar{csharp.GetLanguage(), csharpRules(), classContexts()}
}

func csharpRules() map[string]rule {
	return rules(map[string]rule{
		"global_statement preproc_if preproc_elif preproc_else": through,

		"namespace_declaration file_scoped_namespace_declaration": scope(KindModule),
		"method_declaration local_function_statement":             function,
		"constructor_declaration":                                 csharpConstructor,

		"class_declaration record_declaration": scope(KindClass),
		"struct_declaration":                   scope(KindStruct),
		"interface_declaration":                scope(KindInterface),
		"enum_declaration":                     leaf(KindEnum),
		"delegate_declaration":                 leaf(KindType),
		"property_declaration":                 leaf(KindProperty),
		"field_declaration":                    csharpConstants,
	})
}

func csharpConstants(o *outliner, n node) {
	for _, variables := range o.children(n, "") {
		if variables.Type() != "variable_declaration" {
			continue
		}
		if o.hasWord(n, variables, "const") || o.hasWord(n, variables, "static") && o.hasWord(n, variables, "readonly") {
			for _, declarator := range o.children(variables, "") {
				if declarator.Type() == "variable_declarator" {
					o.add(n, baseName(declarator), Symbol{Kind: KindConstant})
				}
			}
		}
	}
}

// csharpConstructor looks inside an extension block, which the grammar takes for a constructor.
func csharpConstructor(o *outliner, n node) {
	if o.text(field(n, "name")) == "extension" {
		through(o, field(n, "body"))
	} else {
		function(o, n)
	}
}
