package config

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// SetGlobs returns where a config's text has the globs of its sets: the offsets of each one's start and end, inside its quotes.
// Of a text with a mistake it returns those before that.
func SetGlobs(text string) (found [][2]int) {
	var collect func(node *unstable.Node)
	collect = func(node *unstable.Node) {
		if node.Kind == unstable.String {
			start := int(node.Raw.Offset)
			raw := text[start : start+int(node.Raw.Length)]
			quotes := len(raw) - len(strings.TrimLeft(raw, raw[:1]))
			if 2*quotes < len(raw) {
				found = append(found, [2]int{start + quotes, start + len(raw) - quotes})
			}
		}
		for children := node.Children(); children.Next(); {
			collect(children.Node())
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		key := node.Key()
		key.Next()
		if first := string(key.Node().Data); node.Kind != unstable.KeyValue {
			table = first
		} else if table == "sets" || table == "" && first == "sets" {
			collect(node.Value())
		}
	}
	return found
}
