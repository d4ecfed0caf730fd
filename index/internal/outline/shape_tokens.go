//go:build cgo

package outline

import (
	"bytes"
	"slices"
	"strings"
)

const (
	// A pattern need not spell out these at the start of a node,
	modifierKinds = "modifiers modifier visibility_modifier static_modifier function_modifiers accessibility_modifier " +
		"storage_class_specifier attribute_list decorator async static"
	// nor the parts in these fields at its end.
	optionalFields = "body consequence alternative handler finalizer block return_type result"
	// literalKinds are compared whole, since white space counts inside them.
	literalKinds = "string string_literal interpreted_string_literal raw_string_literal raw_string template_string " +
		"encapsed_string char_literal character_literal rune_literal verbatim_string_literal line_string_literal regex"
)

// opened is a node whose children are being read.
type opened struct {
	step
	first    int // its first token
	children []child
}

type child struct {
	step
	tokens extent
}

// read flattens a tree into tokens and candidates.
func (m *matcher) read(t *tree) {
	stack := []opened{{}}
	t.walk(func(path []step) bool {
		n := path[len(path)-1]
		if isComment(n.kind) || len(stack) > 1 && listed(literalKinds, stack[len(stack)-1].kind) && !isInterpolated(stack[len(stack)-1].step, m.code) {
			return false
		}
		stack = append(stack, opened{step: n, first: len(m.tokens)})
		return true
	}, func() {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if text := bytes.Trim(m.code[n.start:n.end], " \t\r\n\f"); len(n.children) == 0 && len(text) > 0 && len(stack) > 1 {
			start := skipSpace(m.code, n.start)
			m.tokens = append(m.tokens, extent{start, start + len(text)})
		}
		if tokens := (extent{n.first, len(m.tokens)}); tokens.end > tokens.start {
			parent := &stack[len(stack)-1]
			parent.children = append(parent.children, child{n.step, tokens})
			m.addNode(n, tokens)
		}
	})
}

// isInterpolated reports whether a string has code in it.
func isInterpolated(literal step, code []byte) bool {
	text := code[literal.start:literal.end]
	return literal.kind == "template_string" && bytes.Contains(text, []byte("${")) ||
		literal.kind == "string" && (hasAnyPrefix(text, `f"`, "f'") || bytes.Contains(text, []byte("#{")) || bytes.Contains(text, []byte("$(")))
}

func (m *matcher) addNode(n opened, tokens extent) {
	if !n.named {
		return
	}
	// The "a, b" of "return a, b" is two things to a reader, whatever the grammar says.
	if !listed("expression_list argument_list", n.kind) {
		m.nodeEnds[tokens.start] = append(m.nodeEnds[tokens.start], tokens.end)
	}
	if m.kind != "" && m.kind != family(n.kind) {
		return
	}
	c := candidate{extent: tokens, starts: []int{tokens.start}, ends: []int{tokens.end}}
	for _, part := range n.children {
		if m.sequence {
			c.starts, c.ends = append(c.starts, part.tokens.start), append(c.ends, part.tokens.end)
		} else if m.kind != "" && listed(modifierKinds, part.kind) && part.tokens.start == c.starts[len(c.starts)-1] {
			c.starts = append(c.starts, part.tokens.end)
		}
	}
	for _, part := range slices.Backward(n.children) {
		if m.kind == "" || !listed(optionalFields, part.field) && !strings.HasSuffix(part.kind, "_clause") && !listed("else : -> block", part.kind) {
			break
		}
		c.ends = append(c.ends, part.tokens.start)
	}
	slices.Sort(c.ends)
	m.candidates = append(m.candidates, c)
}
