package capabilities

import "cmp"

// maxSharedProblems limits the problems of one mention/share.
const maxSharedProblems = 10_000

// ShareParams are the parameters of mention/share, by which an editor supplies the @editor: mentions.
// A part that is left out stays as it was, and an empty one says that there is none.
type ShareParams struct {
	Common
	// Editor is the editor's name, for people.
	Editor string `json:"editor,omitempty"`
	// Background says that the user is not in this editor now, so that it does not become the one last used.
	Background bool             `json:"background,omitempty"`
	Problems   *SharedProblems  `json:"problems,omitempty"`
	Selection  *SharedSelection `json:"selection,omitempty"`
	Terminal   *SharedTerminal  `json:"terminal,omitempty"`
}

// SharedProblems is an editor's diagnostics.
type SharedProblems struct {
	Files []FileProblems `json:"files,omitempty"`
	// Omitted counts those that the editor left out.
	Omitted int `json:"omitted,omitempty"`
}

// FileProblems is the diagnostics of one file.
type FileProblems struct {
	Path string `json:"path"`
	// Text is the whole document, if it has unsaved changes. Otherwise the lines come from the disk.
	Text     *string         `json:"text,omitempty"`
	Problems []SharedProblem `json:"problems"`
}

// Severity says how grave a diagnostic is.
type Severity string

// The severities, the gravest first.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityInfo    Severity = "info"
	SeverityHint    Severity = "hint"
)

// Severities lists every severity, the gravest first.
func Severities() []Severity {
	return []Severity{SeverityError, SeverityWarning, SeverityInfo, SeverityHint}
}

// SharedProblem is one diagnostic. Its line and column count from 1.
type SharedProblem struct {
	Line     int      `json:"line"`
	Column   int      `json:"column,omitempty"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Source is the tool that reported it, and Code that tool's name for it.
	Source string `json:"source,omitempty"`
	Code   string `json:"code,omitempty"`
}

// SharedSelection is the selected stretch of a file.
type SharedSelection struct {
	Path string `json:"path,omitempty"`
	// Text is the whole document, if it has unsaved changes. A part of it could not be searched for secrets as well.
	Text   *string `json:"text,omitempty"`
	Region *Region `json:"region,omitempty"`
}

// SharedTerminal is the last command that ran in an editor's terminal.
type SharedTerminal struct {
	Command string `json:"command,omitempty"`
	// Directory is where it ran.
	Directory string `json:"directory,omitempty"`
	// Output is the end of what it printed, and may hold escape sequences. Cut says that there was more before it.
	Output   string `json:"output,omitempty"`
	Cut      bool   `json:"cut,omitempty"`
	ExitCode *int   `json:"exitCode,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p ShareParams) Validate() error {
	count := 0
	for _, file := range cmp.Or(p.Problems, &SharedProblems{}).Files {
		count += len(file.Problems)
		for _, problem := range file.Problems {
			if err := first(positive("a problem's line", &problem.Line), oneOf("severity", Severities(), problem.Severity)); err != nil {
				return err
			}
		}
	}
	if s := p.Selection; s != nil && s.Path != "" {
		if r := s.Region; r == nil || min(r.Line, r.Column, r.EndColumn) < 1 || r.EndLine < r.Line {
			return Errorf(InvalidParams, "a selection needs a region whose lines and columns count from 1, and that does not end before it starts")
		}
	}
	return first(p.Common.Validate(), short("editor", p.Editor), atMost("problems", count, maxSharedProblems, "entries"))
}

// Over returns all that an editor has shared once these parameters have followed the earlier ones.
func (p ShareParams) Over(earlier ShareParams) ShareParams {
	p.Editor, p.Problems = cmp.Or(p.Editor, earlier.Editor), cmp.Or(p.Problems, earlier.Problems)
	p.Selection, p.Terminal = cmp.Or(p.Selection, earlier.Selection), cmp.Or(p.Terminal, earlier.Terminal)
	return p
}

// ShareResult says that the parts are held.
type ShareResult struct{}
