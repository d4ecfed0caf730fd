//go:build cgo

package outline

import (
	"bytes"
	"slices"
	"strings"
)

// The lists name places in a tree as "parent.field", or as "parent.*" for any
// child. One set serves all the grammars, since they agree where they share a name.
const (
	// identifierKinds are the names' nodes whose kind does not end in "identifier".
	identifierKinds = "name constant word variable_name shorthand_property_identifier_pattern " +
		"instance_variable class_variable global_variable primitive_type"

	// transparentPlaces pass their role on: what is done to a.b is done to b.
	transparentPlaces = "selector_expression.field member_expression.property attribute.attribute field_expression.field " +
		"field_access.field member_access_expression.name member_binding_expression.name scoped_identifier.name " +
		"qualified_identifier.name scope_resolution.name generic_function.function template_function.name " +
		"template_method.name generic_name. variable_name.* expression_list.* pattern_list.* left_assignment_list.* " +
		"command_name.* scoped_property_access_expression.name non_null_expression.* conditional_access_expression. " +
		"generic_type.type generic_type.name generic_type. scoped_type_identifier.* pointer_declarator.declarator " +
		"array_declarator.declarator parenthesized_declarator.* reference_declarator.* subscript.value subscript.name index_expression.operand " +
		"subscript_expression.object subscript_expression.argument array_access.array " +
		"navigation_suffix.* directly_assignable_expression.* dot_index_expression.field method_index_expression.method " +
		"variable_list.* dot.right"

	definingPlaces = "function_declaration.name function_definition.name function_item.name function_expression.name " +
		"generator_function_declaration.name method_declaration.name method_definition.name method.name singleton_method.name " +
		"local_function_statement.name function_declarator.declarator class_declaration.name class_definition.name class.name " +
		"struct_item.name enum_item.name const_item.name type_spec.name type_alias_declaration.name interface_declaration.name " +
		"var_spec.name const_spec.name short_var_declaration.left variable_declarator.name let_declaration.pattern " +
		"init_declarator.declarator declaration.declarator field_declaration.name field_declaration.declarator " +
		"field_definition.property public_field_definition.name property_signature.name property_element. " +
		"enum_variant.name enum_constant.name enum_member_declaration.name enum_assignment.name enum_body.name enum_case.name " +
		"parameter_declaration.name parameter_declaration.declarator formal_parameter.name formal_parameters.* parameters.* " +
		"required_parameter.pattern optional_parameter.pattern optional_parameter.name parameter.pattern parameter.name " +
		"default_parameter.name typed_parameter. typed_default_parameter.name simple_parameter.name method_parameters.* " +
		"block_parameters.* lambda_parameters.* closure_parameters.* arrow_function.parameter " +
		"variable_declaration. parameter. class_parameter. class_parameter.name pattern.bound_identifier val_definition.pattern " +
		"var_definition.pattern enum_entry. enum_entry.name simple_enum_case.name"

	callPlaces = "call_expression.function call.function call.method method_invocation.name invocation_expression.function " +
		"function_call_expression.function member_call_expression.name nullsafe_member_call_expression.name " +
		"scoped_call_expression.name macro_invocation.macro command.name new_expression.constructor new_expression.type " +
		"object_creation_expression.type object_creation_expression. decorator.* jsx_opening_element.name jsx_self_closing_element.name " +
		"call_expression. function_call.name call.target"

	writePlaces = "assignment_statement.left assignment_expression.left assignment.left augmented_assignment.left " +
		"augmented_assignment_expression.left compound_assignment_expr.left operator_assignment.left named_expression.name " +
		"variable_assignment.name update_expression.* inc_statement.* dec_statement.* assignment.target"

	typePlaces = "type.* named_type.* base_list.* base_clause.* class_interface_clause.* superclass.* extends_clause.value " +
		"class_heritage.* type_argument_list.* method_declaration.returns type_parameter.* use_declaration."

	importKinds = "import_statement import_from_statement import_declaration use_declaration extern_crate_declaration " +
		"using_directive using_declaration namespace_use_declaration import_header"
)

func (e *engine) uses(lang language, code []byte, name string) []Use {
	searched := code
	if lang.hasSkeleton() {
		searched = heuristicsOf(lang).mask(code)
	}
	parsed, macros := forGrammar(lang, code, name)
	t := e.parse(lang, parsed)
	defer t.close()

	defined := definitionsOf(outlineTree(lang, t, macros), name)
	offsets := slices.Collect(occurrences(searched, name))
	kinds := classify(t, offsets, len(name))
	lines := indexLines(code)
	var uses []Use
	for _, at := range offsets {
		kind := kinds[at]
		if isSpace(parsed[at]) {
			// The skeleton left it out: it is in a macro or a directive.
			kind = guessKind(around(searched, at, at+len(name)))
		}
		if line, column := lines.position(at); kind != "" && !defined[position{line, column}] {
			uses = append(uses, Use{Line: line, Column: column, Length: len(name), Kind: kind})
		}
	}
	return uses
}

// classify returns the kind of use at each of the sorted offsets that has one.
func classify(t *tree, offsets []int, length int) map[int]string {
	kinds := map[int]string{}
	t.walk(func(path []step) bool {
		n := path[len(path)-1]
		i, _ := slices.BinarySearch(offsets, n.start)
		if i == len(offsets) || offsets[i]+length > n.end {
			return false
		}
		// Ruby's @name is a use of name, and so is JavaScript's #name.
		bare := len(bytes.TrimLeft(t.code[n.start:n.end], "@#"))
		// Elixir's Shop.Cart is one token, and a use of each of its parts.
		if n.kind == "alias" && n.named {
			for ; i < len(offsets) && offsets[i] < n.end; i++ {
				kinds[offsets[i]] = guessKind(around(t.code, offsets[i], offsets[i]+length))
			}
		} else if (n.end-n.start == length || bare == length) && isIdentifier(path) {
			kinds[offsets[i]] = useKind(path, t.code)
		}
		return true
	}, func() {})
	return kinds
}

func isIdentifier(path []step) bool {
	n := path[len(path)-1]
	return n.named && (strings.HasSuffix(n.kind, "identifier") || listed(identifierKinds, n.kind))
}

// isAt reports whether the last node of path is in one of the places.
func isAt(places string, path []step) bool {
	if len(path) < 2 {
		return false
	}
	parent := path[len(path)-2].kind
	return listed(places, parent+"."+path[len(path)-1].field) || listed(places, parent+".*")
}

// useKind returns the kind of use that the name at the end of path is, or "" for a definition.
func useKind(path []step, code []byte) string {
	name := path[len(path)-1]
	if isImport(path, code) {
		return UseImport
	}
	isLastPart := func() bool {
		return isAt("qualified_name.* navigation_expression.*", path) && path[len(path)-2].end == name.end
	}
	for isAt(transparentPlaces, path) || isLastPart() {
		path = path[:len(path)-1]
	}
	before, after := around(code, path[len(path)-1].start, path[len(path)-1].end)
	switch place := path[len(path)-1]; {
	case place.field == "declarator" && bytes.HasSuffix(bytes.TrimSpace(code[:place.start]), []byte(")")):
		// C's grammar takes a loop macro for the type of the statement under it.
		return guessKind(before, after)
	case isAt(definingPlaces, path):
		return ""
	case isAt(writePlaces, path), listed("directly_assignable_expression variable_list", place.kind),
		isAt("call.method", path) && isAt(writePlaces, path[:len(path)-1]),
		isAt("postfix_unary_expression.* prefix_unary_expression.*", path) && isStep(before, after):
		return UseWrite
	case isAt(callPlaces, path):
		return UseCall
	case name.kind == "type_identifier", place.field == "type", isAt(typePlaces, path), isAt("class_definition.superclasses", path[:len(path)-1]):
		return UseType
	case isAt("token_tree.* ERROR.*", path):
		// A macro's arguments, and code that does not parse, are only tokens.
		return guessKind(before, after)
	}
	return UseText
}

// isStep spots ++ and --.
func isStep(before, after []byte) bool {
	return hasAnyPrefix(after, "++", "--") || bytes.HasSuffix(before, []byte("++")) || bytes.HasSuffix(before, []byte("--"))
}

func isImport(path []step, code []byte) bool {
	for i, s := range path {
		switch {
		case s.kind == "use_declaration" && i > 0 && path[i-1].kind == "declaration_list" && i+2 == len(path) && path[i+1].kind == "name":
			return false // a PHP class uses a trait
		case listed(importKinds, s.kind), s.kind == "export_clause" && hasPrefix(code[skipSpace(code, s.end):], "from"):
			return true
		case s.kind == "variable_declarator" && i+1 < len(path) && path[i+1].field == "name":
			return hasPrefix(bytes.TrimLeft(code[path[i+1].end:s.end], " ="), "require(")
		}
	}
	return false
}
