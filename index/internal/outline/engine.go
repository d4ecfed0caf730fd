//go:build cgo

package outline

import (
	"context"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/mentionls/mentionls/index/internal/outline/worker"
)

const withGrammars = true

// A worker is caught here, before main, so that any program that links this
// package can be one: the server, a test binary or an embedder's own.
func init() {
	if worker.IsChild() {
		e := engine{parser: sitter.NewParser(), grammars: map[language]*grammar{}}
		worker.Serve(e.handle)
	}
}

// engine is a worker's state. All that touches tree-sitter runs under it, never in the server.
type engine struct {
	parser   *sitter.Parser
	grammars map[language]*grammar
}

func (e *engine) handle(message []byte) []byte {
	var r request
	in := codec{data: message, reading: true}
	r.transfer(&in)
	r.code = in.data

	var answer reply
	switch r.op {
	case opOutline:
		answer.symbols = e.outline(r.lang, r.code)
	case opUses:
		answer.uses = e.uses(r.lang, r.code, r.query)
	case opShape:
		pattern, ok := e.compile(r.lang, r.query)
		answer.badPattern = !ok
		if ok {
			answer.matches = e.matches(r.lang, r.code, pattern)
		}
	}
	var out codec
	answer.transfer(&out)
	return out.data
}

func (e *engine) grammar(lang language) *grammar {
	if e.grammars[lang] == nil {
		e.grammars[lang] = grammars[lang]()
	}
	return e.grammars[lang]
}

type node = *sitter.Node

// tree is parsed code. It must be closed.
type tree struct {
	*grammar
	code   []byte
	root   node
	parsed *sitter.Tree
	cursor *sitter.TreeCursor
}

func (e *engine) parse(lang language, code []byte) *tree {
	g := e.grammar(lang)
	e.parser.SetLanguage(g.language)
	parsed, err := e.parser.ParseCtx(context.Background(), nil, code)
	if err != nil {
		// With no timeout set this is a broken grammar, and the parent takes it for any other crash.
		panic(err)
	}
	root := parsed.RootNode()
	return &tree{grammar: g, code: code, root: root, parsed: parsed, cursor: sitter.NewTreeCursor(root)}
}

func (t *tree) close() {
	t.cursor.Close()
	t.parsed.Close()
}

func (t *tree) text(n node) string {
	if n == nil {
		return ""
	}
	return n.Content(t.code)
}

// children returns the named children of n, or those in one field. Asking
// for each by its index would be quadratic.
func (t *tree) children(n node, field string) []node {
	if n == nil {
		return nil
	}
	var all []node
	t.cursor.Reset(n)
	for ok := t.cursor.GoToFirstChild(); ok; ok = t.cursor.GoToNextSibling() {
		if field != "" && t.cursor.CurrentFieldName() != field {
			continue
		}
		if child := t.cursor.CurrentNode(); child.IsNamed() {
			all = append(all, child)
		}
	}
	return all
}

// child returns the first child of n, named or not, whose kind is in a list separated by spaces.
func (t *tree) child(n node, kinds string) node {
	if n == nil {
		return nil
	}
	t.cursor.Reset(n)
	for ok := t.cursor.GoToFirstChild(); ok; ok = t.cursor.GoToNextSibling() {
		if child := t.cursor.CurrentNode(); listed(kinds, child.Type()) {
			return child
		}
	}
	return nil
}

// step is a node on the way down from the root.
type step struct {
	kind       string
	field      string // that holds it in its parent
	start, end int
	named      bool
}

// walk visits nodes in source order, each as the last of its path. It visits the children
// of a node only if `enter` returns true for it, and then calls `leave` after the last of them.
func (t *tree) walk(enter func(path []step) bool, leave func()) {
	var path []step
	var visit func()
	visit = func() {
		n := t.cursor.CurrentNode()
		path = append(path, step{n.Type(), t.cursor.CurrentFieldName(), int(n.StartByte()), int(n.EndByte()), n.IsNamed()})
		if enter(path) {
			if t.cursor.GoToFirstChild() {
				for ok := true; ok; ok = t.cursor.GoToNextSibling() {
					visit()
				}
				t.cursor.GoToParent()
			}
			leave()
		}
		path = path[:len(path)-1]
	}
	t.cursor.Reset(t.root)
	visit()
}

// field returns the first of the named fields that n has. Like kindOf, it accepts nil.
func field(n node, names ...string) node {
	if n == nil {
		return nil
	}
	for _, name := range names {
		if child := n.ChildByFieldName(name); child != nil {
			return child
		}
	}
	return nil
}

func kindOf(n node) string {
	if n == nil {
		return ""
	}
	return n.Type()
}
