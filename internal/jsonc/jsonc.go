// Package jsonc parses JSON that may have comments, and commas at the end of its lists.
package jsonc

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// maxBrackets bounds the nesting. The parser has no limit of its own, and a stack overflow would end the process.
const maxBrackets = 100_000

// Parse returns the tree of a text, whose offsets are those of the text.
func Parse(text string) (hujson.Value, error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return hujson.Value{}, fmt.Errorf("it has over %d lists and objects", maxBrackets)
	}
	// The parser wants a line end after a last comment.
	tree, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		// The rest of the parser's message quotes the text, which may hold a key.
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return hujson.Value{}, fmt.Errorf("it is not valid JSON at %s", place)
	}
	return tree, nil
}
