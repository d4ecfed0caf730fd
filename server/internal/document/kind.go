package document

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/lazy"
)

// recordPath matches the documents that tell of the past, such as changelogs, plans and decision records.
var recordPath = lazy.Pattern(`(?i)(?:^|[/._ -])(?:change-?logs?|changes|changesets?|history|news|releases|release[-_ ]?notes|archived?|` +
	`migration|migrating|upgrad(?:e|ing)|plans?|adrs?|rfcs?|proposals?|decisions|blog|posts|versioned_docs|\d{4}-\d\d-\d\d)(?:[/._ -]|$)`)

// samplePath matches the documents that describe some other tree: test data, templates and other projects' code.
var samplePath = lazy.Pattern(`(?i)(?:^|/)_*(?:testdata|(?:test[-_]?)?fixtures?|snapshots|templates?|vendor|third[-_]?party|node_modules)_*/|[._-]template\.\w+$`)

func isMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".mdc"}, strings.ToLower(filepath.Ext(file)))
}

// isInstructions reports whether agents read the file at an absolute path under root unasked, or as a command or a skill.
func isInstructions(root, file string) bool {
	relative, _ := disk.Relative(root, file)
	return agents.IsInstructions(cmp.Or(relative, filepath.Base(file)))
}

// isDocument reports whether a file is checked, and kept true by a rename, without being named.
func isDocument(root, file string) bool { return isMarkdown(file) || isInstructions(root, file) }

// isProse reports whether a file that an agent imports is prose, and not code or data with an @ of its own.
func isProse(file string) bool {
	extension := filepath.Ext(file)
	return isMarkdown(file) || extension == ".txt" || extension == ""
}

// isRecord reports whether the paths in the document's code spans are as they were when it was written, and should stay so.
func (d Document) isRecord() bool {
	relative, inside := disk.Relative(d.Root, d.From)
	return inside && !d.instructs && recordPath().MatchString(relative)
}

// isSample reports whether the document's links and code spans are about some other tree than the workspace.
func (d Document) isSample() bool {
	relative, inside := disk.Relative(d.Root, d.From)
	return inside && samplePath().MatchString(relative)
}

// proseEnd returns where the text that its author wrote ends. Below the scissors line of a commit message is git's diff.
func (d Document) proseEnd() int {
	const scissors = " ------------------------ >8 ------------------------"
	if name := filepath.Base(d.From); strings.HasSuffix(name, "_EDITMSG") || strings.HasSuffix(name, "_MSG") {
		if at := strings.Index(d.content, scissors); at >= 0 {
			return d.lineStart(d.lineOf(at))
		}
	}
	return len(d.content)
}
