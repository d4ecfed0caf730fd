package check

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

// recordPath matches the documents that tell of the past, such as changelogs, plans and decision records.
var recordPath = lazy.Pattern(`(?i)(?:^|[/._ -])(?:change-?logs?|changes|changesets?|history|news|releases|release[-_ ]?notes|archived?|` +
	`migration|migrating|upgrad(?:e|ing)|plans?|adrs?|rfcs?|proposals?|decisions|blog|posts|versioned_docs|\d{4}-\d\d-\d\d)(?:[/._ -]|$)`)

// samplePath matches the documents that describe some other tree: test data, templates and other projects' code.
var samplePath = lazy.Pattern(`(?i)(?:^|/)_*(?:testdata|(?:test[-_]?)?fixtures?|snapshots|templates?|assets|vendor|third[-_]?party|node_modules)_*/|[._-]template\.\w+$`)

// testPath matches what lies in a folder of its own among tests, as their input does.
var testPath = lazy.Pattern(`(?i)(?:^|/)_*(?:tests?|testsuite|spec|e2e)_*/[^/]+/`)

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
func (d document) isRecord() bool {
	relative, inside := disk.Below(d.Root, d.From)
	return inside && !d.instructs && recordPath().MatchString(relative)
}

// isSample reports whether the document's links and code spans are about some other tree than the workspace.
func (d document) isSample() bool {
	relative, inside := disk.Below(d.Root, d.From)
	isInput := testPath().MatchString(relative) && !d.instructs && !strings.EqualFold(stem(relative), "README")
	return inside && (samplePath().MatchString(relative) || isInput)
}

// isForAgent reports whether the document is instructions or a prompt.
func (d document) isForAgent() bool { return d.instructs || d.From == "" }

// isReadAsFile reports whether a document is never the page of a site: it instructs an agent, or is a README or its like.
func (d document) isReadAsFile() bool {
	name := stem(filepath.Base(d.From))
	return d.isForAgent() || name == strings.ToUpper(name)
}

// isAboutWorkspace reports whether the document is written for an agent that works here. A skill may be for any project.
func (rd reader) isAboutWorkspace() bool {
	return rd.doc.From == "" || isInstructions(rd.doc.Root, rd.doc.From) && rd.skill() == ""
}

// skill returns the folder of the skill that the document is part of, or "".
func (rd reader) skill() string {
	return rd.above(func(folder string) bool {
		// A repository may be one skill, whose other documents are no part of it.
		file := filepath.Join(folder, "SKILL.md")
		return file == rd.doc.From || folder != rd.doc.Root && rd.isOnDisk(file)
	})
}

// isBundled reports whether a path starts in a folder that the document's skill ships, or in the one that only skills have.
func (rd reader) isBundled(r reference) bool {
	first, _, nested := strings.Cut(path.Clean(r.path), "/")
	if !nested || first == "" || first == ".." {
		return false
	}
	skill := rd.skill()
	return skill != "" && (first == "references" || rd.isFolder(filepath.Join(skill, first)))
}

// above returns the nearest folder that passes a test, among those that hold the document, or "". A prompt is in none.
func (rd reader) above(passes func(folder string) bool) string {
	if rd.doc.From == "" {
		return ""
	}
	return rd.doc.nearestFolder(passes)
}

// nearestFolder returns the first folder that passes a test, from where the document's paths start up to its root, or "".
func (d document) nearestFolder(passes func(folder string) bool) string {
	for folder := d.folder(); ; folder = filepath.Dir(folder) {
		if passes(folder) {
			return folder
		}
		if folder == d.Root || folder == filepath.Dir(folder) {
			return ""
		}
	}
}
