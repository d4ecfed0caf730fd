package resolve

import (
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/glob"
)

// isGlob reports whether a path has a list in braces, or a star that is no Markdown. Those at the end of "**@a.go**" are.
func isGlob(text string) bool {
	if glob.HasList(text) {
		return true
	}
	before := strings.TrimRight(text, "*")
	return strings.Contains(before, "*") || before != text && (strings.HasSuffix(before, "/") || strings.HasSuffix(before, ".") || strings.HasSuffix(before, "_"))
}

// glob resolves a reading to the group of the files that match it.
func (r *Resolver) glob(reading mention.Reading) (answer, bool) {
	if reading.Place != "" || !isGlob(reading.Path) || strings.Contains(reading.Path, ":") && !dialect.IsAbsolute(reading.Path) {
		return answer{}, false
	}
	for _, start := range r.starts(reading.Path) {
		if start.Root != r.view.Current() || !isGlob(start.Path) {
			continue
		}
		if item, ok := r.view.GlobItem(start.Root.Literal(start.Path)); ok {
			found := r.unresolved(capabilities.StatusResolved, reading, "")
			found.Exact, found.Item = true, &item
			return found, true
		}
	}
	return answer{}, false
}
