//go:build cgo

package outline

import (
	"strings"

	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
)

func cGrammar() *grammar   { return &grammar{c.GetLanguage(), cRules(), cContexts()} }
func cppGrammar() *grammar { return &grammar{cpp.GetLanguage(), cRules(), cContexts()} }

func cContexts() []string {
	return []string{"int x = (\n…\n);", "void f() {\n…\n;}", "…\n;", afterTry, "struct S {\n…\n;};"}
}

// cRules serves C and C++, and reads the tree of a skeleton.
func cRules() map[string]rule {
	return rules(map[string]rule{
		"linkage_specification declaration_list":                            through,
		"function_definition declaration field_declaration type_definition": cDeclaration,

		"template_declaration":                 wrapper,
		"namespace_definition":                 scope(KindModule),
		"class_specifier":                      cRecord(KindClass),
		"struct_specifier union_specifier":     cRecord(KindStruct),
		"enum_specifier":                       cRecord(KindEnum),
		"enumerator":                           leaf(KindConstant),
		"alias_declaration concept_definition": leaf(KindType),
	})
}

// cRecord returns the rule for a tag, which defines a type only with a body.
func cRecord(kind string) rule {
	return func(o *outliner, n node) {
		if body := field(n, "body"); body != nil {
			name := field(n, "name")
			if name != nil {
				name = baseName(name)
			}
			o.addScope(n, name, kind, body)
		}
	}
}

func cDeclaration(o *outliner, n node) {
	specifier := field(n, "type")
	o.visit(specifier)
	for _, declarator := range o.children(n, "declarator") {
		name, owner, isFunction := cDeclared(declarator)
		symbol := Symbol{Kind: KindVariable, Container: o.text(baseName(owner))}
		switch {
		case n.Type() == "type_definition":
			if field(specifier, "body") != nil && o.text(field(specifier, "name")) == o.text(name) {
				continue // typedef struct a {...} a is one symbol
			}
			symbol.Kind = KindType
		case isFunction:
			symbol.Kind, symbol.Declaration = KindFunction, n.Type() != "function_definition"
			if owner != nil {
				symbol.Kind = KindMethod
			}
			if kindOf(name) == "operator_cast" {
				symbol.Name, _, _ = strings.Cut(o.text(name), "(")
			}
		case n.Type() == "function_definition":
			continue
		default:
			constant := o.hasWord(n, field(n, "declarator"), "const") || o.hasWord(n, field(n, "declarator"), "constexpr")
			if n.Type() == "field_declaration" && (!constant || !o.hasWord(n, declarator, "static")) {
				continue
			}
			if constant {
				symbol.Kind = KindConstant
			}
			symbol.Declaration = o.hasWord(n, field(n, "declarator"), "extern")
		}
		o.add(n, name, symbol)
	}
}

// cDeclared unwraps a declarator to its name and the class that qualifies it.
// It is a function's if parameters are the innermost wrapping: (*f)(void) is a pointer.
func cDeclared(n node) (name, owner node, isFunction bool) {
	for n != nil {
		switch n.Type() {
		case "function_declarator":
			isFunction, n = true, field(n, "declarator")
		case "pointer_declarator", "array_declarator", "init_declarator", "pointer_type_declarator":
			isFunction, n = false, field(n, "declarator")
		case "reference_declarator", "parenthesized_declarator", "attributed_declarator":
			n = n.NamedChild(0)
		case "qualified_identifier":
			owner, n = field(n, "scope"), field(n, "name")
		case "template_function", "template_method":
			n = field(n, "name")
		case "identifier", "field_identifier", "type_identifier", "primitive_type", "operator_name", "destructor_name":
			return n, owner, isFunction
		case "operator_cast":
			return n, owner, true
		default:
			return nil, nil, false
		}
	}
	return nil, nil, false
}
