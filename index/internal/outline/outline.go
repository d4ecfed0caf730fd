//go:build cgo

package outline

import (
	"strings"
)

// outliner collects the symbols of a tree. It visits only the nodes that its
// grammar has a rule for, and so never the inside of a function.
type outliner struct {
	*tree
	lines lineStarts
	found []Symbol
	// parent is the symbol, or the block of extra members, being visited.
	parent Symbol
	depth  int
	// lead is where the decorators or wrappers of the node being visited start, or -1.
	lead int
	// assigned has the variables seen so far, where only the first assignment defines one.
	assigned map[[2]string]bool
	// damaged has the indexes, in found, of the symbols whose nodes hold a syntax error.
	damaged map[int]bool
}

// forGrammar rewrites code so that its grammar can parse it, and returns the symbols that this hides. Code around the name to keep is spared.
func forGrammar(lang language, code []byte, keep string) ([]byte, []Symbol) {
	switch {
	case lang.hasSkeleton():
		return skeletonOf(lang, code, keep)
	case lang == langKotlin:
		return asOlderKotlin(code), nil
	}
	return code, nil
}

func (e *engine) outline(lang language, code []byte) []Symbol {
	parsed, macros := forGrammar(lang, code, "")
	if lang.hasSkeleton() {
		parsed = trimLineEnds(parsed)
	}
	t := e.parse(lang, parsed)
	defer t.close()
	return outlineTree(lang, t, macros)
}

// outlineTree returns the symbols of t together with those known beforehand.
func outlineTree(lang language, t *tree, known []Symbol) []Symbol {
	o := outliner{tree: t, lines: indexLines(t.code), found: known, lead: -1, assigned: map[[2]string]bool{}, damaged: map[int]bool{}}
	through(&o, t.root)
	if t.root.HasError() {
		h := heuristicsOf(lang)
		o.repair(guessMasked(h, h.mask(t.code)))
	}
	return inSourceOrder(o.found)
}

func (o *outliner) visit(n node) {
	if r := o.rules[kindOf(n)]; r != nil {
		r(o, n)
	}
}

// through is the rule for a node whose children may be definitions.
func through(o *outliner, n node) {
	outer, lead := o.lead, -1
	for _, child := range o.children(n, "") {
		switch kind := child.Type(); {
		case kind == "decorator" || kind == "attribute_item":
			if lead < 0 {
				lead = int(child.StartByte())
			}
		case !isComment(kind):
			o.lead, lead = lead, -1
			o.visit(child)
		}
	}
	o.lead = outer
}

// wrapper is the rule for a node, such as an export, that is part of the definition inside it.
func wrapper(o *outliner, n node) {
	outer := o.lead
	if outer < 0 {
		o.lead = int(n.StartByte())
	}
	for _, child := range o.children(n, "") {
		o.visit(child)
	}
	o.lead = outer
}

// leaf returns the rule for a named definition whose inside is not outlined.
func leaf(kind string) rule {
	return func(o *outliner, n node) { o.add(n, field(n, "name"), Symbol{Kind: kind}) }
}

// function is the rule for a function or a method, which is a prototype if it has no body.
func function(o *outliner, n node) {
	o.add(n, field(n, "name"), Symbol{Kind: KindFunction, Declaration: field(n, "body") == nil})
}

// scope returns the rule for a named definition whose body holds others.
func scope(kind string) rule {
	return func(o *outliner, n node) { o.addScope(n, field(n, "name"), kind, field(n, "body")) }
}

func (o *outliner) addScope(n, name node, kind string, body node) {
	if symbol, ok := o.add(n, name, Symbol{Kind: kind}); ok {
		o.members(symbol, body)
	} else {
		through(o, body)
	}
}

// members outlines body as the members of a symbol, one level deeper.
func (o *outliner) members(parent Symbol, body node) {
	o.depth++
	o.within(parent, body)
	o.depth--
}

// within outlines body as members of parent that are written apart from it, as in Rust's impl.
func (o *outliner) within(parent Symbol, body node) {
	if o.depth < maxNesting && len(parent.Name) <= maxName {
		outer := o.parent
		o.parent = parent
		through(o, body)
		o.parent = outer
	}
}

// add records a node as a symbol. The given symbol needs only a kind, and the rest is filled in.
func (o *outliner) add(n, name node, symbol Symbol) (Symbol, bool) {
	if symbol.Name == "" {
		symbol.Name = o.text(name)
	}
	if name == nil || symbol.Name == "" || symbol.Name == "_" || len(symbol.Name) > maxName || len(symbol.Container) > maxName || strings.ContainsAny(symbol.Name, "\r\n") {
		return Symbol{}, false
	}
	if symbol.Container == "" {
		symbol.Container = o.parent.Name
		symbol.Kind = memberKind(symbol.Kind, o.parent.Kind)
	}
	start, end := int(n.StartByte()), int(n.EndByte())
	if o.lead >= 0 {
		start = o.lead
	}
	for end > int(name.EndByte()) && isSpace(o.code[end-1]) {
		end--
	}
	symbol.Line, symbol.Column = o.lines.position(int(name.StartByte()))
	symbol.StartLine, symbol.EndLine, symbol.Depth = o.lines.line(start), o.lines.line(end-1), o.depth
	if n.HasError() {
		o.damaged[len(o.found)] = true
	}
	o.found = append(o.found, symbol)
	return symbol, true
}

// addExport records a name that the file passes on. It is a declaration, so the real definition ranks first.
func (o *outliner) addExport(statement, name node) {
	o.add(statement, name, Symbol{Kind: KindExport, Declaration: true})
}

// storageKind is the kind of a val, let or var: inside a type it is a property.
func (o *outliner) storageKind(immutable bool) string {
	switch {
	case o.parent.Name != "" && o.parent.Kind != KindModule:
		return KindProperty
	case immutable:
		return KindConstant
	}
	return KindVariable
}

// namedByKeyword returns the rule for a method that has a keyword for its name, such as Swift's init.
func namedByKeyword(keyword string) rule {
	return func(o *outliner, n node) { o.add(n, o.child(n, keyword), Symbol{Kind: KindFunction}) }
}

// assign records a name in a language where its first assignment defines it.
// In a class only constants count, since the rest are fields.
func (o *outliner) assign(n, name node, kind string) {
	if kind == KindVariable && isUpper(o.text(name)) {
		kind = KindConstant
	}
	key := [2]string{o.parent.Name, o.text(name)}
	if !o.assigned[key] && (kind != KindVariable || o.parent.Name == "") {
		o.assigned[key] = true
		o.add(n, name, Symbol{Kind: kind})
	}
}

// baseName returns the plain name in a type such as *a.B[T] or &a::B<T>.
func baseName(n node) node {
	for n != nil && n.NamedChildCount() > 0 {
		inner := field(n, "name", "type")
		if inner == nil {
			inner = n.NamedChild(0)
		}
		n = inner
	}
	return n
}

// hasWord reports whether a word stands between the start of a node and the start of one of its parts.
func (o *outliner) hasWord(n, until node, word string) bool {
	return until != nil && Occurs(o.code[n.StartByte():until.StartByte()], word)
}
