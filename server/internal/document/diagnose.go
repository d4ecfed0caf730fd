package document

import (
	"context"
	"fmt"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

// largeTokens is the default budget of a whole expanded prompt.
const largeTokens = 32_000

// Code is the stable name of a kind of problem.
type Code string

// The problems that break a mention.
const (
	Missing   Code = "missing"
	Ambiguous Code = "ambiguous"
	Outside   Code = "outside"
	Inexact   Code = "inexact"
	FromRoot  Code = "from_root"
	PastEnd   Code = "past_end"
)

// The problems of a mention that may well be right.
const (
	Failed     Code = "failed"
	Restricted Code = "restricted"
	Large      Code = "large"
)

// Broken reports whether an agent would not find what the mention means.
func (c Code) Broken() bool { return c != Failed && c != Restricted && c != Large }

// Problem is what is wrong with one mention.
type Problem struct {
	Mention Mention
	Code    Code
	// Reason reads on from the mention's text.
	Reason string
	// Replacements are mentions to write in its place, best first.
	Replacements []string
}

// Message states the problem for people, with the first few replacements.
func (p Problem) Message() string {
	const shown = 3
	message := p.Mention.Text + " " + p.Reason
	if len(p.Replacements) > 0 {
		message += "; try " + strings.Join(p.Replacements[:min(shown, len(p.Replacements))], " or ")
	}
	return message
}

// Problems diagnoses mentions of doc, and keeps their order. A mention has one problem at most.
func Problems(ctx context.Context, service capabilities.Service, doc Document, mentions []Mention) ([]Problem, error) {
	doc.Wait = false // The mentions are as fresh as was asked for.
	d := diagnosis{service: service, doc: doc, isText: map[capabilities.Ref]bool{}}
	var problems []Problem
	for _, m := range mentions {
		problem := d.unresolved(m)
		if m.Status == capabilities.StatusResolved && m.Item != nil {
			problem = d.resolved(ctx, m)
		}
		if problem.Code != "" {
			problem.Mention = m
			problems = append(problems, problem)
		}
	}
	return problems, ctx.Err()
}

type diagnosis struct {
	service capabilities.Service
	doc     Document
	isText  map[capabilities.Ref]bool
}

func (d diagnosis) unresolved(m Mention) Problem {
	var problem Problem
	switch m.Status {
	case capabilities.StatusMissing:
		problem = Problem{Code: Missing, Reason: "is missing"}
	case capabilities.StatusAmbiguous:
		problem = Problem{Code: Ambiguous, Reason: "is ambiguous"}
	case capabilities.StatusOutside:
		problem = Problem{Code: Outside, Reason: "is outside the workspace"}
	case capabilities.StatusFailed:
		problem = Problem{Code: Failed, Reason: "could not be checked"}
	default:
		return Problem{}
	}
	if m.Reason != "" {
		problem.Reason += ": " + m.Reason
	}
	problem.Replacements = d.replacements(m, m.Candidates...)
	return problem
}

func (d diagnosis) resolved(ctx context.Context, m Mention) Problem {
	item := *m.Item
	switch {
	case !m.Exact && !m.NamesSource():
		return Problem{Code: Inexact, Reason: "is not the exact path, so an agent may not find it", Replacements: d.replacements(m, item)}
	case m.FromRoot && d.doc.ImportsFromOwnFolder():
		return Problem{Code: FromRoot, Reason: "resolves only from the root, and agents read this file's imports from its own folder",
			Replacements: d.replacements(m, item)}
	case m.Range != nil && m.Lines != nil && m.Range.StartLine > *m.Lines:
		return Problem{Code: PastEnd, Reason: "starts past the end of its file, which has " + lineCount(*m.Lines),
			Replacements: []string{m.Retarget(m.Written().Path, "")}}
	case item.Restricted:
		return Problem{Code: Restricted, Reason: "is a secret: mentionls withholds it, but an agent may read it"}
	case m.Range == nil && item.Kind == capabilities.KindFile && item.Size != nil:
		if tokens := capabilities.EstimateTokens(*item.Size); tokens > largeTokens && d.holdsText(ctx, item.Ref) {
			return Problem{Code: Large, Reason: fmt.Sprintf("is very large, about %d tokens", tokens), Replacements: d.head(m)}
		}
	}
	return Problem{}
}

// holdsText tells text from an image or an archive, whose size says nothing of its tokens.
func (d diagnosis) holdsText(ctx context.Context, ref capabilities.Ref) bool {
	text, known := d.isText[ref]
	if !known {
		window, err := d.service.Read(ctx, capabilities.ReadParams{Common: d.doc.Common(), Ref: &ref, Window: capabilities.Window{Limit: new(64)}})
		text = err == nil && window.Present && !window.Binary
		d.isText[ref] = text
	}
	return text
}

func lineCount(n int) string {
	if n == 1 {
		return "1 line"
	}
	return fmt.Sprintf("%d lines", n)
}
