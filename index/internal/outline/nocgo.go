//go:build !cgo

package outline

const withGrammars = false

// grammars is empty, because tree-sitter is written in C.
var grammars map[language]func()
