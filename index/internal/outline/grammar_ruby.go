//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/ruby"

func rubyGrammar() *grammar {
	return &grammar{ruby.GetLanguage(), rubyRules(), []string{"…\n"}}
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
			o.members(symbol, field(n, "body"))
		}
	}
}
