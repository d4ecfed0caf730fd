//go:build !cgo

package outline

const withGrammars = false
