package expand

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/manifest"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// purposeFiles are the files that may say what a folder is for, the most telling first.
var purposeFiles = []string{
	"README.md", "readme.md", "README.rst", "README.txt", "README", "package.json", "Cargo.toml", "pyproject.toml", "doc.go", "__init__.py", "mod.rs", "lib.rs",
}

// purposePatterns holds the pattern of that text for each extension, except those of manifests.
var purposePatterns = map[string]func() *regexp.Regexp{
	".md": firstParagraph, ".rst": firstParagraph, ".txt": firstParagraph, "": firstParagraph,
	".go": lazy.Pattern(`(?m)^// (Package .*(?:\n// .+)*)`),
	".py": lazy.Pattern(`\A(?:#.*\n|\s)*"""\s*((?:[^"\n]+\n?)+)`),
	".rs": lazy.Pattern(`(?m)^//! (.*(?:\n//! .+)*)`),
}

// firstParagraph passes over headings, badges and HTML.
var firstParagraph = lazy.Pattern(`(?:\A|\n\n|(?m:^#.*\n))(\pL.* .*(?:\n\pL.*)*)(?:\n\n|\n?\z)`)

// purposeOf returns a line that says what a folder is for, in its own files' words, or "".
func (e *expander) purposeOf(folder view.Entry) string {
	const maxLength = 240
	for _, name := range slices.Concat(purposeFiles, []string{path.Base(folder.Path) + ".go"}) {
		if words := strings.Fields(e.purposeIn(folder, name)); len(words) > 0 {
			sentences := strings.SplitAfter(strings.Join(words, " "), ". ")
			return fmt.Sprintf("From its %s: %.*s\n", name, maxLength, excerpt.OneLine(strings.TrimSpace(sentences[0])))
		}
	}
	return ""
}

// purposeIn returns what one file says that its folder is for. A file that cannot be read or parsed says nothing.
func (e *expander) purposeIn(folder view.Entry, name string) string {
	const maxProseBytes, maxManifestBytes = 8 << 10, 256 << 10
	file, err := e.view.Open(view.Place{Root: folder.Root, Path: view.Join(folder.Path, name)})
	if err != nil {
		return ""
	}
	defer file.Close()
	pattern, isProse := purposePatterns[path.Ext(name)]
	if !isProse {
		window, _ := file.Bytes(0, maxManifestBytes)
		parsed, _ := manifest.Parse(name, window.Data)
		return parsed.Description
	}
	window, _ := file.Bytes(0, maxProseBytes)
	match := pattern().FindStringSubmatch(strings.ReplaceAll(string(window.Data), "\r\n", "\n"))
	if match == nil || file.Mime() != "" {
		return ""
	}
	return strings.NewReplacer("\n//!", " ", "\n//", " ").Replace(match[1])
}
