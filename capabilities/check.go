package capabilities

// maxDocument bounds the text of a whole prompt or document.
const maxDocument = 12 << 20

// Region is a stretch of a text. Lines and columns count from 1, columns in UTF-16 code units, and the end is excluded.
type Region struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
}

// CheckParams are the parameters of mention/check. With neither Paths nor Text, every document of the roots is checked.
type CheckParams struct {
	Common
	// Paths are files, and folders that stand for the documents below them.
	Paths []string `json:"paths,omitzero"`
	// Text is checked in place of any file, as the document at From. Without From it is an agent's prompt.
	Text *string `json:"text,omitempty"`
	From string  `json:"from,omitempty"`
	// Within keeps only the references of Text that touch it.
	Within *Region `json:"within,omitempty"`
	// Staged judges by what the next commit will hold.
	Staged bool `json:"staged,omitempty"`
	// Verbose asks for the result's Summary.
	Verbose bool `json:"verbose,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p CheckParams) Validate() error {
	switch {
	case p.Text != nil && p.Paths != nil:
		return Errorf(InvalidParams, "give either paths or text")
	case p.Text == nil && (p.From != "" || p.Within != nil):
		return Errorf(InvalidParams, "from and within describe a text, so give text too")
	case p.Within != nil && min(p.Within.Line, p.Within.Column, p.Within.EndLine, p.Within.EndColumn) < 1:
		return Errorf(InvalidParams, "within counts its lines and columns from 1")
	case p.Text != nil:
		return first(p.Common.Validate(), atMost("text", len(*p.Text), maxDocument, "bytes"))
	}
	return p.Common.Validate()
}

// Finding is the stable name of a kind of problem.
type Finding string

// The findings that break a mention. They are errors.
const (
	FindingMissing   Finding = "missing"
	FindingAmbiguous Finding = "ambiguous"
	FindingOutside   Finding = "outside"
	FindingInexact   Finding = "inexact"
	FindingFromRoot  Finding = "from_root"
	FindingPastEnd   Finding = "past_end"
)

// The findings that are warnings.
const (
	FindingFailed      Finding = "failed"
	FindingRestricted  Finding = "restricted"
	FindingLarge       Finding = "large"
	FindingNotImported Finding = "not_imported"
	FindingNotAttached Finding = "not_attached"
	FindingDeadLink    Finding = "dead_link"
	FindingStalePath   Finding = "stale_path"
)

var findings = map[Finding]struct {
	broken  bool
	meaning string
}{
	FindingMissing:     {true, "A mention names no file, symbol or heading."},
	FindingAmbiguous:   {true, "A mention is the tail of several paths."},
	FindingOutside:     {true, "A mention leaves the workspace."},
	FindingInexact:     {true, "A mention resolves only by its tail, or in another letter case."},
	FindingFromRoot:    {true, "An import resolves only from the root, but the agent reads it from the file's own folder."},
	FindingPastEnd:     {true, "A mention starts past the last line of its file."},
	FindingFailed:      {false, "A mention belongs to a source that could not answer."},
	FindingRestricted:  {false, "A mention names a secret."},
	FindingLarge:       {false, "A mention names a very large text file."},
	FindingNotImported: {false, "An import names a file, but the agent will not load it as it is written."},
	FindingNotAttached: {false, "A mention in an agent's prompt names something that the agent will not attach."},
	FindingDeadLink:    {false, "A link leads to no file or heading."},
	FindingStalePath:   {false, "A code span names a path that is gone, or a file that its skill lacks."},
}

// Broken reports whether an agent would not find what the mention means.
func (f Finding) Broken() bool { return findings[f].broken }

// Meaning explains the finding in a sentence.
func (f Finding) Meaning() string { return findings[f].meaning }

// Edit replaces a region of a document, which holds Old.
type Edit struct {
	Region
	Old string `json:"old"`
	New string `json:"new"`
}

// Repair is the edits that put one replacement in place, in order. A link whose label repeats its path takes two.
type Repair struct {
	Edits []Edit `json:"edits"`
}

// Problem is what is wrong with one reference.
type Problem struct {
	// File is absolute if it is not in the current root. It is "" for a text without a from.
	File string `json:"file"`
	Region
	// Mention is the reference as it is written: a mention, a link's destination, or a path in a code span.
	Mention string  `json:"mention"`
	Code    Finding `json:"code"`
	Broken  bool    `json:"broken"`
	Message string  `json:"message"`
	// Replacements are what the reference may have meant, best first.
	Replacements []string `json:"replacements"`
	// Certain says that the first replacement is what the author meant, so that it may be made unseen.
	Certain bool `json:"certain,omitempty"`
	// Repairs has the edits of each replacement. Only the problems of a text have them.
	Repairs []Repair `json:"repairs,omitempty"`
}

// FileFailure says why something was not done for one file.
type FileFailure struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

// CheckSummary counts the files that were checked, and their references that name a file or are at fault.
type CheckSummary struct {
	Files     int `json:"files"`
	Mentions  int `json:"mentions"`
	Links     int `json:"links"`
	CodePaths int `json:"codePaths"`
	// Unknowns says what git could not tell.
	Unknowns []string `json:"unknowns,omitempty"`
}

// CheckResult holds the problems of each file in order.
type CheckResult struct {
	Problems []Problem `json:"problems"`
	// Unchecked names each file that could not be read.
	Unchecked []FileFailure `json:"unchecked,omitempty"`
	// Partial says that the request did not wait for git's history, so that findings and repairs may be missing.
	Partial bool          `json:"partial,omitempty"`
	Summary *CheckSummary `json:"summary,omitempty"`
}

// FixParams are the parameters of mention/fix. They mean what they do in [CheckParams].
type FixParams struct {
	Common
	Paths   []string `json:"paths,omitzero"`
	Verbose bool     `json:"verbose,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p FixParams) Validate() error { return p.validateWrite() }

// FixResult holds the problems that were repaired, and the outcome of checking afterwards.
type FixResult struct {
	CheckResult
	Fixed []Problem `json:"fixed"`
	// Unfixed names each file whose certain repairs could not be saved.
	Unfixed []FileFailure `json:"unfixed,omitempty"`
}

// ImportsParams are the parameters of mention/imports.
type ImportsParams struct {
	Common
	Path string `json:"path"`
}

// Validate reports the first parameter that is out of its range.
func (p ImportsParams) Validate() error { return first(p.Common.Validate(), short("path", p.Path)) }

// Import is a file that an agent loads, and those that it loads from there.
type Import struct {
	// Path is absolute if it is not in the current root.
	Path string `json:"path"`
	// Tokens counts the file with all that it imports, and OwnTokens the file alone.
	Tokens    int `json:"tokens"`
	OwnTokens int `json:"ownTokens"`
	// Note says why the file is not loaded here, or what else to know of it.
	Note    string   `json:"note,omitempty"`
	Imports []Import `json:"imports"`
}

// OpenDocument is a text in an editor, which stands in for the file at From. Its other fields mean what they do in [Common].
type OpenDocument struct {
	Text    string  `json:"text"`
	From    string  `json:"from,omitempty"`
	Root    string  `json:"root,omitempty"`
	Base    string  `json:"base,omitempty"`
	Dialect Dialect `json:"dialect,omitempty"`
}

// DocumentID names a file, or one of a request's open documents.
type DocumentID struct {
	// File is absolute if it is not in the current root. Where links lead to a file, it is the real one.
	File string `json:"file"`
	// Open is the document's index among the open ones, if it is one of them.
	Open *int `json:"open,omitempty"`
}

// ReferencesParams are the parameters of mention/references. One of Ref and Path is set.
type ReferencesParams struct {
	Common
	Ref  *Ref           `json:"ref,omitempty"`
	Path string         `json:"path,omitempty"`
	Open []OpenDocument `json:"open,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p ReferencesParams) Validate() error {
	if (p.Ref == nil) == (p.Path == "") {
		return Errorf(InvalidParams, "give either ref or path")
	}
	return first(p.Common.Validate(), short("path", p.Path), validateOpen(p.Open))
}

func validateOpen(documents []OpenDocument) error {
	for _, document := range documents {
		if err := document.Dialect.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// Location is a region of a document.
type Location struct {
	DocumentID
	Region
}

// ReferencesResult lists the mentions, links and code spans that name something.
type ReferencesResult struct {
	References []Location `json:"references"`
}

// PlannedMove is an entry, and the path that it is about to get.
type PlannedMove struct {
	Path string `json:"path"`
	To   string `json:"to"`
}

// PlanMoveParams are the parameters of mention/planMove.
type PlanMoveParams struct {
	Common
	Moves []PlannedMove  `json:"moves"`
	Open  []OpenDocument `json:"open,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p PlanMoveParams) Validate() error { return first(p.Common.Validate(), validateOpen(p.Open)) }

// DocumentEdits is the edits of one document, in order.
type DocumentEdits struct {
	DocumentID
	Edits []Edit `json:"edits"`
}

// PlanMoveResult is what an editor must change, before it moves the entries, for every reference to follow them.
type PlanMoveResult struct {
	Documents []DocumentEdits `json:"documents"`
	// Skipped names each document that may need a change and does not get it.
	Skipped []FileFailure `json:"skipped,omitempty"`
	// Left names each file that will still seem to refer to an old place.
	Left []Leftover `json:"left,omitempty"`
}
