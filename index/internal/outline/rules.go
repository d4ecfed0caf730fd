//go:build cgo

package outline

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

func pythonRules() map[string]rule {
	return rules(map[string]rule{
		"block expression_statement if_statement elif_clause else_clause " +
			"try_statement except_clause finally_clause with_statement for_statement while_statement": through,

		"decorated_definition": wrapper,
		"function_definition":  leaf(KindFunction),
		"class_definition":     scope(KindClass),
		"assignment":           pythonAssignment,
		"type_alias_statement": func(o *outliner, n node) { o.add(n, baseName(n), Symbol{Kind: KindType}) },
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
		"impl_item": func(o *outliner, n node) {
			o.within(Symbol{Name: o.text(baseName(field(n, "type"))), Kind: kindExtension}, field(n, "body"))
		},
	})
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

func csharpRules() map[string]rule {
	return rules(map[string]rule{
		"global_statement preproc_if preproc_elif preproc_else": through,

		"namespace_declaration file_scoped_namespace_declaration":             scope(KindModule),
		"method_declaration constructor_declaration local_function_statement": function,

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

func rubyRules() map[string]rule {
	return rules(map[string]rule{
		// Calls hold definitions in "private def a" and "included do ... end".
		"body_statement singleton_class call argument_list do_block if unless then else elsif begin": through,

		"method":           leaf(KindFunction),
		"singleton_method": leaf(KindMethod),
		"class":            rubyScope(KindClass),
		"module":           rubyScope(KindModule),
		"assignment": func(o *outliner, n node) {
			switch left := field(n, "left"); kindOf(left) {
			case "constant":
				o.assign(n, left, KindConstant)
			case "global_variable":
				o.assign(n, left, KindVariable)
			}
		},
	})
}

// rubyScope takes the container of "class A::B" from its name.
func rubyScope(kind string) rule {
	return func(o *outliner, n node) {
		name := field(n, "name")
		if symbol, ok := o.add(n, baseName(name), Symbol{Kind: kind, Container: o.text(baseName(field(name, "scope")))}); ok {
			symbol.Kind = KindClass // a module's functions are methods too
			o.depth++
			o.within(symbol, field(n, "body"))
			o.depth--
		}
	}
}

func phpRules() map[string]rule {
	return rules(map[string]rule{
		"if_statement else_clause compound_statement": through,
		"function_definition method_declaration":      function,

		"namespace_definition":  scope(KindModule),
		"class_declaration":     scope(KindClass),
		"interface_declaration": scope(KindInterface),
		"trait_declaration":     scope(KindTrait),
		"enum_declaration":      scope(KindEnum),
		"const_declaration":     wrapper,
		"const_element":         func(o *outliner, n node) { o.add(n, baseName(n), Symbol{Kind: KindConstant}) },
	})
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
