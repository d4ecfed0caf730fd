// Package outline understands code: what a file defines, where it uses a name,
// and which parts of it have a given shape.
//
// Everything is a function of a path, which only tells the language, and of
// decoded UTF-8 text with LF or CRLF line ends. No workspace file is opened.
//
// Languages that have a grammar are parsed by tree-sitter in worker processes,
// because its C scanners can overflow, abort or loop. Other languages, files
// that a worker fails on, and builds without cgo get heuristic answers.
package outline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Symbol is a definition or a heading.
type Symbol struct {
	// Container is the name of the nearest enclosing symbol, or of the type
	// that a method defined outside its type belongs to.
	Name, Kind, Container string
	// Line (from 1) and Column (in bytes, from 0) are where the name starts.
	Line, Column int
	// StartLine and EndLine span the whole definition, with its decorators,
	// attributes and export keyword but without its doc comment.
	StartLine, EndLine int
	// Preface counts the lines of comments and further attributes right above StartLine.
	Preface int
	// Depth counts the enclosing symbols. For a heading it is the level less one.
	Depth int
	// Anchor is the id that a heading gives itself, as in "## Limits {#limits}".
	Anchor string
	// Declaration marks a prototype or a re-export, whose definition is elsewhere.
	Declaration bool
	// Heuristic marks a symbol that was found without a grammar.
	Heuristic bool
}

// Qualified returns the symbol's name after that of its container.
func (s Symbol) Qualified() string {
	if s.Container == "" {
		return s.Name
	}
	return s.Container + "." + s.Name
}

// The kinds of Symbol.
const (
	KindFunction  = "function"
	KindMethod    = "method"
	KindClass     = "class"
	KindStruct    = "struct"
	KindInterface = "interface"
	KindTrait     = "trait"
	KindEnum      = "enum"
	KindType      = "type"
	KindModule    = "module"
	KindConstant  = "constant"
	KindVariable  = "variable"
	KindProperty  = "property"
	KindMacro     = "macro"
	KindExport    = "export"
	KindHeading   = "heading"
)

// Use is an occurrence of a name in code, other than its definition.
type Use struct {
	// Line counts from 1. Column (from 0) and Length are in bytes.
	Line, Column, Length int
	Kind                 string
	// Heuristic marks a use that was found without a grammar.
	Heuristic bool
}

// The kinds of Use.
const (
	UseCall   = "call"
	UseImport = "import"
	UseType   = "type"
	UseWrite  = "write"
	UseText   = "text"
)

// Match is a piece of code that has a pattern's shape.
type Match struct {
	// Start and End are byte offsets into the text.
	Start, End int
	// Line is the line of Start, from 1.
	Line int
}

var (
	// ErrBadPattern says that a pattern is not code in the file's language.
	ErrBadPattern = errors.New("the pattern does not parse")
	// ErrNotParsed says that a file was too large or too costly to match shapes in.
	ErrNotParsed = errors.New("the file could not be parsed")
	// ErrTooMany comes with a file's first symbols or uses, where later ones may be left out.
	ErrTooMany = fmt.Errorf("only its first %d symbols or uses are read", maxResults)
)

const (
	// maxName is the longest name, in bytes, that a symbol can have.
	maxName = 512
	// maxResults is where the heuristics stop collecting, to bound their memory.
	maxResults = 200_000
)

// capped adds ErrTooMany to results that were collected up to maxResults.
func capped[T any](found []T) ([]T, error) {
	if len(found) >= maxResults {
		return found, ErrTooMany
	}
	return found, nil
}

// memberKind is the kind of a symbol that lies directly inside one of kind parent.
func memberKind(kind, parent string) string {
	if kind == KindFunction && parent != "" && parent != KindModule && !isCallable(parent) {
		return KindMethod
	}
	return kind
}

func isCallable(kind string) bool {
	return kind == KindFunction || kind == KindMethod || kind == KindMacro
}

func inSourceOrder(all []Symbol) []Symbol {
	slices.SortStableFunc(all, func(a, b Symbol) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return all
}
