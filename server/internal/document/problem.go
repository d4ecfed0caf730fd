package document

import (
	"strconv"
	"strings"
)

// Code is the stable name of a kind of problem.
type Code string

// The problems that break a mention. They are errors.
const (
	Missing   Code = "missing"
	Ambiguous Code = "ambiguous"
	Outside   Code = "outside"
	Inexact   Code = "inexact"
	FromRoot  Code = "from_root"
	PastEnd   Code = "past_end"
)

// The warnings.
const (
	Failed      Code = "failed"
	Restricted  Code = "restricted"
	Large       Code = "large"
	NotImported Code = "not_imported"
	NotAttached Code = "not_attached"
	DeadLink    Code = "dead_link"
	StalePath   Code = "stale_path"
)

// codes says what each code means, and whether it is an error.
var codes = map[Code]struct {
	broken  bool
	meaning string
}{
	Missing:     {true, "A mention names no file, symbol or heading."},
	Ambiguous:   {true, "A mention is the tail of several paths."},
	Outside:     {true, "A mention leaves the workspace."},
	Inexact:     {true, "A mention resolves only by its tail, or in another letter case."},
	FromRoot:    {true, "An import resolves only from the root, but the agent reads it from the file's own folder."},
	PastEnd:     {true, "A mention starts past the last line of its file."},
	Failed:      {false, "A mention belongs to a source that could not answer."},
	Restricted:  {false, "A mention names a secret."},
	Large:       {false, "A mention names a very large text file."},
	NotImported: {false, "An import names a file, but the agent will not load it as it is written."},
	NotAttached: {false, "A mention in an agent's prompt names something that the agent will not attach."},
	DeadLink:    {false, "A link leads to no file or heading."},
	StalePath:   {false, "A code span names a path that git once tracked, and that is gone."},
}

// Broken reports whether an agent would not find what the mention means.
func (c Code) Broken() bool { return codes[c].broken }

// Meaning explains the code in a sentence.
func (c Code) Meaning() string { return codes[c].meaning }

// Problem is what is wrong with one reference.
type Problem struct {
	Reference Reference
	Code      Code
	// Reason reads on from the reference's text.
	Reason string
	// Repairs are best first. Certain says that the first is what the author meant, so it may be applied unseen.
	Repairs []Repair
	Certain bool
}

// Replacements returns the text of each repair.
func (p Problem) Replacements() []string {
	texts := make([]string, len(p.Repairs))
	for i, repair := range p.Repairs {
		texts[i] = repair.Text
	}
	return texts
}

// Message states the problem for people, with the first few replacements.
func (p Problem) Message() string {
	const maxShown = 3
	message := p.Reference.Text + " " + p.Reason
	if texts := p.Replacements(); len(texts) > 0 {
		message += "; try " + strings.Join(texts[:min(maxShown, len(texts))], " or ")
	}
	return message
}

// count returns a number with its noun, such as "1 line" or "2 lines".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
