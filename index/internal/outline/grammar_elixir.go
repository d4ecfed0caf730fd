//go:build cgo

package outline

import "github.com/smacker/go-tree-sitter/elixir"

func elixirGrammar() *grammar {
	return &grammar{elixir.GetLanguage(), rules(map[string]rule{"call": elixirCall, "do_block else_block": through}), []string{"…\n", "case x do\n…\nend\n"}}
}

// elixirCall reads a definition. In Elixir each one is the call of a macro such as def.
func elixirCall(o *outliner, n node) {
	keyword, body := o.text(field(n, "target")), o.child(n, "do_block")
	arguments := o.children(o.child(n, "arguments"), "")
	if len(arguments) == 0 {
		return
	}
	head := arguments[0]
	switch keyword {
	case "defmodule", "defprotocol":
		o.addScope(n, head, keywordKind(keyword), body)
	case "defimpl":
		o.within(Symbol{Name: o.text(head), Kind: kindExtension}, body)
	case "def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate":
		if o.text(field(head, "operator")) == "when" {
			head = field(head, "left")
		}
		if name := field(head, "target", "operator"); name != nil {
			head = name
		}
		if o.text(head) != "unquote" {
			hasBody := body != nil || len(arguments) > 1 || listed("defguard defguardp", keyword)
			o.add(n, head, Symbol{Kind: keywordKind(keyword), Declaration: !hasBody})
		}
	case "if", "unless", "describe":
		through(o, body)
	}
}
