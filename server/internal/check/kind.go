package check

import (
	"cmp"
	"path/filepath"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

// recordPath matches the documents that tell of the past, such as changelogs, plans and decision records.
var recordPath = lazy.Pattern(`(?i)(?:^|[/._ -])(?:change-?logs?|changes|changesets?|history|news|releases|release[-_ ]?notes|archived?|` +
	`migration|migrating|upgrad(?:e|ing)|plans?|adrs?|rfcs?|proposals?|decisions|blog|posts|versioned_docs|\d{4}-\d\d-\d\d)(?:[/._ -]|$)`)

// samplePath matches the documents that describe some other tree: test data, templates and other projects' code.
var samplePath = lazy.Pattern(`(?i)(?:^|/)_*(?:testdata|(?:test[-_]?)?fixtures?|snapshots|templates?|vendor|third[-_]?party|node_modules)_*/|[._-]template\.\w+$`)

// isInstructions reports whether agents read the file at an absolute path under root unasked, or as a command or a skill.
func isInstructions(root, file string) bool {
	relative, _ := disk.Below(root, file)
	return agents.IsInstructions(cmp.Or(relative, filepath.Base(file)))
}

// isDocument reports whether a file is checked, and kept true by a rename, without being named.
func isDocument(root, file string) bool {
	return filetype.IsMarkdown(file) || isInstructions(root, file)
}

// isRecord reports whether the paths in the document's code spans are as they were when it was written, and should stay so.
func (d Document) isRecord() bool {
	relative, inside := disk.Below(d.Root, d.From)
	return inside && !d.instructs && recordPath().MatchString(relative)
}

// isSample reports whether the document's links and code spans are about some other tree than the workspace.
func (d Document) isSample() bool {
	relative, inside := disk.Below(d.Root, d.From)
	return inside && samplePath().MatchString(relative)
}
