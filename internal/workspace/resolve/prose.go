package resolve

import (
	"strings"

	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// looksLikePath tells a broken mention from a person's handle, a package's name or an annotation.
func (r *Resolver) looksLikePath(reference mention.Reference) bool {
	path := slashed(reference.Likeliest.Path)
	if isProse(path) {
		return false
	}
	if reference.Quoted || reference.Link || strings.HasPrefix(path, ".") || strings.HasPrefix(path, "/") ||
		namesFolder(path) || filetype.HasCommonExtension(path) {
		return true
	}
	first, _, nested := strings.Cut(path, "/")
	for _, dir := range []view.Place{r.view.Home(), r.view.Origin(), {Root: r.view.Current()}} {
		if entry, err := dir.Root.Lookup(view.Join(dir.Path, first)); nested && err == nil && entry.Folder {
			return true
		}
	}
	return false
}

// isProse knows the shapes that changelogs and build files give to an @ which would otherwise pass for a path.
func isProse(text string) bool {
	domain := strings.HasSuffix(text, ".org") && !strings.Contains(text, "/")
	placeholder := strings.HasSuffix(text, "@") || strings.HasSuffix(text, "*/")
	// In `"to @" or "b"` the quote after the @ ends a quotation.
	betweenQuotations := strings.HasPrefix(text, " ")
	// Bazel writes a label as @repository//package:target.
	first, _, _ := strings.Cut(text, "/")
	label := strings.HasPrefix(text[len(first):], "//") && !strings.HasPrefix(first, ".")
	return domain || placeholder || betweenQuotations || label
}
