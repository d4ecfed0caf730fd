//go:build cgo

package outline

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

func javascriptGrammar() *grammar { return scriptGrammar(javascript.GetLanguage()) }
func typescriptGrammar() *grammar { return scriptGrammar(typescript.GetLanguage()) }
func tsxGrammar() *grammar        { return scriptGrammar(tsx.GetLanguage()) }

func scriptGrammar(language *sitter.Language) *grammar {
	return &grammar{language, scriptRules(), []string{"…", "function f() {\n…\n}", "try {}\n…", "class C {\n…\n}", "x = {\n…\n}", "type T =\n…"}}
}

const scriptFunctions = "arrow_function function_expression function generator_function"

// scriptRules serves JavaScript, TypeScript and TSX.
func scriptRules() map[string]rule {
	return rules(map[string]rule{
		"statement_block if_statement else_clause try_statement object " +
			"parenthesized_expression unary_expression satisfies_expression as_expression": through,

		"function_declaration generator_function_declaration function_signature " +
			"method_definition method_signature abstract_method_signature": scriptFunction,

		"export_statement":                                   scriptExport,
		"ambient_declaration expression_statement":           wrapper,
		"class_declaration abstract_class_declaration class": scope(KindClass),
		"lexical_declaration variable_declaration":           scriptVariables,
		"pair field_definition public_field_definition":      scriptMember,

		"interface_declaration":  scope(KindInterface),
		"enum_declaration":       leaf(KindEnum),
		"type_alias_declaration": leaf(KindType),
		"module internal_module": scriptModule,
		"assignment_expression":  scriptAssignment,
		"call_expression":        scriptCall,
	})
}

// unquoted returns the inside of a name that is written as a string, and nil for a computed one.
func unquoted(name node) node {
	switch kindOf(name) {
	case "string":
		return name.NamedChild(0)
	case "computed_property_name":
		return nil
	}
	return name
}

func scriptFunction(o *outliner, n node) {
	symbol := Symbol{Kind: KindFunction, Declaration: field(n, "body") == nil}
	if n.Type() == "method_definition" {
		symbol.Kind = KindMethod
	}
	scriptCallable(o, n, unquoted(field(n, "name")), symbol, n)
}

// scriptCallable records a function, and the methods of the object literal that it returns.
// That is how a factory such as createStore defines its interface.
func scriptCallable(o *outliner, n, name node, symbol Symbol, function node) {
	symbol, ok := o.add(n, name, symbol)
	if !ok {
		return
	}
	body := bareValue(field(function, "body"))
	if kindOf(body) == "statement_block" {
		last := body.NamedChild(max(int(body.NamedChildCount())-1, 0))
		if kindOf(last) != "return_statement" {
			return
		}
		body = bareValue(last.NamedChild(0))
	}
	if kindOf(body) == "object" {
		o.members(symbol, body)
	}
}

// scriptExport records the names that a statement passes on from another module, or gives to its own definitions.
func scriptExport(o *outliner, n node) {
	for _, part := range o.children(n, "") {
		switch part.Type() {
		case "namespace_export":
			o.addExport(n, unquoted(part.NamedChild(0)))
		case "export_clause":
			for _, specifier := range o.children(part, "") {
				name := unquoted(field(specifier, "alias", "name"))
				if (field(n, "source") != nil || field(specifier, "alias") != nil) && o.text(name) != "default" {
					o.addExport(n, name)
				}
			}
		}
	}
	wrapper(o, n)
}

func scriptModule(o *outliner, n node) {
	o.addScope(n, unquoted(field(n, "name")), KindModule, field(n, "body"))
}

// bareValue strips the parentheses and type assertions from a value.
func bareValue(n node) node {
	for listed("parenthesized_expression as_expression satisfies_expression", kindOf(n)) {
		n = n.NamedChild(0)
	}
	return n
}

func scriptVariables(o *outliner, n node) {
	kind := KindVariable
	if o.text(field(n, "kind")) == "const" {
		kind = KindConstant
	}
	for _, declarator := range o.children(n, "") {
		name, value := field(declarator, "name"), bareValue(field(declarator, "value"))
		switch {
		case isRequire(o, value):
		case kindOf(name) != "identifier":
			scriptBindings(o, declarator, name, kind)
		case listed(scriptFunctions, kindOf(value)):
			scriptCallable(o, declarator, name, Symbol{Kind: KindFunction}, value)
		case kindOf(value) == "class":
			o.addScope(declarator, name, KindClass, field(value, "body"))
		case kindOf(value) == "object":
			o.addScope(declarator, name, kind, value)
		default:
			if symbol, ok := o.add(declarator, name, Symbol{Kind: kind}); ok {
				scriptArguments(o, symbol, value)
			}
		}
	}
}

// scriptArguments records the methods of the object literals that a call is given, as in
// defineStore("cart", {...}) and create((set) => ({...})).
func scriptArguments(o *outliner, owner Symbol, call node) {
	for _, argument := range o.children(field(call, "arguments"), "") {
		argument = bareValue(argument)
		if kindOf(argument) == "arrow_function" {
			argument = bareValue(field(argument, "body"))
		}
		if kindOf(argument) == "object" {
			o.members(owner, argument)
		}
	}
}

// isRequire spots require("a") and require("a").b, which import rather than define.
func isRequire(o *outliner, value node) bool {
	return value != nil && hasPrefix(o.code[value.StartByte():], "require(")
}

// scriptBindings records the names that a destructuring pattern binds.
func scriptBindings(o *outliner, declarator, pattern node, kind string) {
	switch kindOf(pattern) {
	case "identifier", "shorthand_property_identifier_pattern":
		o.add(declarator, pattern, Symbol{Kind: kind})
	case "pair_pattern", "assignment_pattern", "object_assignment_pattern":
		scriptBindings(o, declarator, field(pattern, "value", "left"), kind)
	case "object_pattern", "array_pattern", "rest_pattern":
		for _, part := range o.children(pattern, "") {
			scriptBindings(o, declarator, part, kind)
		}
	}
}

// scriptMember records a field that holds a function, and looks into one
// that holds an object, such as the methods of a Vue component.
func scriptMember(o *outliner, n node) {
	switch value := bareValue(field(n, "value")); {
	case listed(scriptFunctions, kindOf(value)):
		o.add(n, unquoted(field(n, "key", "name", "property")), Symbol{Kind: KindMethod})
	case n.Type() == "pair" && kindOf(value) == "object":
		through(o, value)
	}
}

// scriptAssignment records exports.a = function and A.prototype.b = function.
func scriptAssignment(o *outliner, n node) {
	left, value := field(n, "left"), bareValue(field(n, "right"))
	if !listed(scriptFunctions, kindOf(value)) {
		o.visit(value)
		return
	}
	name, owner := field(left, "property"), strings.TrimSuffix(o.text(field(left, "object")), ".prototype")
	switch {
	case o.text(left) == "module.exports":
		o.add(n, field(value, "name"), Symbol{Kind: KindFunction})
	case listed("exports module.exports window globalThis this", owner) || wordEnd([]byte(owner), 0, "$.") < len(owner):
		o.add(n, name, Symbol{Kind: KindFunction})
	default:
		o.add(n, name, Symbol{Kind: KindMethod, Container: lastPart(owner)})
	}
}

// scriptCall looks into a function that is called where it is written, which is how
// older code makes a module, and into the options of defineComponent and its like.
func scriptCall(o *outliner, n node) {
	callee := bareValue(field(n, "function"))
	if listed("call apply", o.text(field(callee, "property"))) {
		callee = bareValue(field(callee, "object"))
	}
	isModule := listed(scriptFunctions, kindOf(callee))
	if isModule {
		through(o, field(callee, "body"))
	}
	for _, argument := range o.children(field(n, "arguments"), "") {
		if isModule && listed(scriptFunctions, kindOf(argument)) {
			through(o, field(argument, "body"))
		} else if kindOf(argument) == "object" && listed("defineComponent Vue.extend Vue.component", o.text(callee)) {
			through(o, argument)
		}
	}
}
