package check

import (
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

// finding is what is wrong with one reference.
type finding struct {
	Reference reference
	Code      capabilities.Finding
	// Reason reads on from the reference's text.
	Reason string
	// Repairs are best first. Certain says that the first is what the author meant, so it may be applied unseen.
	Repairs []replacement
	Certain bool
}

// in states a problem of a file as the protocol does. Its message has the first few replacements.
func (p finding) in(file string) capabilities.Problem {
	const maxShown = 3
	stated := capabilities.Problem{
		File: file, Region: p.Reference.At.Region(), Mention: p.Reference.Text, Code: p.Code, Broken: p.Code.Broken(),
		Message: p.Reference.Text + " " + p.Reason, Replacements: make([]string, len(p.Repairs)), Certain: p.Certain,
	}
	for i, repair := range p.Repairs {
		stated.Replacements[i] = repair.Text
	}
	if len(p.Repairs) > 0 {
		stated.Message += "; try " + strings.Join(stated.Replacements[:min(maxShown, len(p.Repairs))], " or ")
	}
	return stated
}
