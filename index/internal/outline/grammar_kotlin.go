//go:build cgo

package outline

import (
	"bytes"

	"github.com/smacker/go-tree-sitter/kotlin"

	"github.com/mentionls/mentionls/internal/lazy"
)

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

var (
	// contextParameters matches the list that stands before a declaration. A call of the function "context" has a brace after it.
	contextParameters = lazy.Pattern(`(?m)^[ \t]*(?:@\w+[ \t]+)*(context\((?:[^()]|\([^()]*\))*\))\s*[@a-z]`)
	// backingField matches a property with no value, and the declaration of its field up to the "=".
	backingField = lazy.Pattern(`\bval [^=\n{]+\n\s*(field(?:\s*:[^=\n]+)?)\s*=`)
)

// asOlderKotlin rewrites the syntax that the grammar is too old for, and moves no position.
// Context parameters are blanked, and a backing field becomes a getter.
func asOlderKotlin(code []byte) []byte {
	older := bytes.Clone(code)
	if bytes.Contains(code, []byte("context(")) {
		for _, match := range contextParameters().FindAllSubmatchIndex(code, -1) {
			blank(older[match[2]:match[3]])
		}
	}
	if Occurs(code, "field") {
		for _, match := range backingField().FindAllSubmatchIndex(code, -1) {
			blank(older[match[2]:match[3]])
			copy(older[match[2]:], "get()")
		}
	}
	return older
}
