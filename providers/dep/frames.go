package dep

import (
	"regexp"

	"github.com/mentionls/mentionls/internal/lazy"
)

// installedPaths lists the places in which the managers put a package, on any machine, and the mention of a file there.
// Where the path has the version, so has the mention, and a frame of another version finds nothing.
var installedPaths = []struct {
	pattern func() *regexp.Regexp
	mention string
}{
	{lazy.Pattern(`^.*/\.pnpm/@?[^@/]+@([^_(/]+)[^/]*/node_modules/((?:@[^/]+/)?[^/]+)/(.+)`), "$2@$1/$3"},
	// A package inside another is there because the project's own has another version.
	{lazy.Pattern(`^.*node_modules/.+/node_modules/.*`), ""},
	{lazy.Pattern(`^(?:.*/)?(?:node_modules|site-packages|dist-packages)/(.+)`), "$1"},
	{lazy.Pattern(`^.*/registry/src/[^/]+/([\w-]+?)-(\d+\.\d+\.\d+[^/]*)/(.+)`), "$1@$2/$3"},
	{lazy.Pattern(`^(?:.*/pkg/mod/|.*?/)??([a-z\d-]+(?:\.[a-z\d-]+)+/.+@v\d.+)`), "$1"},
	{lazy.Pattern(`^(?:.*/)?vendor/(.+)`), "$1"},
}

// escapedCapital matches what stands for a capital in Go's module cache. A name's case does not matter here.
var escapedCapital = lazy.Pattern(`!([a-z])`)

// Spell implements [elsewhere.Speller].
func (shelf) Spell(path string) (string, bool) {
	for _, each := range installedPaths {
		if each.pattern().MatchString(path) {
			return escapedCapital().ReplaceAllString(each.pattern().ReplaceAllString(path, each.mention), "$1"), each.mention != ""
		}
	}
	return "", false
}
