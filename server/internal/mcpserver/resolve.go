package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

type resolveInput struct {
	Reference string `json:"reference" jsonschema:"such as handler.go:42, a/src/x.ts, /build/app/main.py or @README.md#install"`
	From      string `json:"from,omitempty" jsonschema:"the file in which the reference was written"`
	where
}

type resolution struct {
	Status     capabilities.Status `json:"status" jsonschema:"resolved, ambiguous, missing or outside"`
	Exact      bool                `json:"exact,omitempty" jsonschema:"the reference is the path as it stands"`
	Entry      *entry              `json:"entry,omitempty"`
	Candidates []entry             `json:"candidates,omitempty"`
	Notes      []string            `json:"notes,omitempty"`
}

func (v view) resolve(ctx context.Context, in resolveInput) (resolution, error) {
	found, err := v.Resolve(ctx, capabilities.ResolveParams{Common: in.common(), Reference: in.Reference, From: in.From})
	return resolutionOf(in.where, found), err
}

func resolutionOf(w where, found capabilities.Resolution) resolution {
	r := resolution{
		Status: found.Status, Exact: found.Exact,
		Candidates: entriesOf(found.Candidates), Notes: w.notes(found.Shared, capabilities.Freshness{}),
	}
	if found.Item != nil {
		r.Entry = new(entryOf(*found.Item))
		r.Entry.Lines = cmp.Or(linesOf(found.Range), r.Entry.Lines)
	}
	if found.Reason != "" {
		r.Notes = append(r.Notes, found.Reason)
	}
	return r
}

func (r resolution) text() string {
	head := string(r.Status)
	if r.Entry != nil {
		head += ": " + r.Entry.text()
	}
	if len(r.Candidates) > 0 {
		head += "; candidates:"
	}
	return strings.Join(append(append([]string{head}, textsOf(r.Candidates)...), r.Notes...), "\n")
}

// find resolves a tool's path to one item, or fails with what the model needs to try again.
func (v view) find(ctx context.Context, w where, reference string) (capabilities.Resolution, error) {
	found, err := v.Resolve(ctx, capabilities.ResolveParams{Common: w.common(), Reference: reference})
	if err != nil || found.Status == capabilities.StatusResolved && found.Item != nil {
		return found, err
	}
	code := capabilities.NotFound
	if found.Status == capabilities.StatusOutside {
		code = capabilities.OutsideWorkspace
	}
	return found, capabilities.Errorf(code, "%.200q is %s", reference, resolutionOf(w, found).text())
}

// inexact says so when a tool went to a path other than the one that it was given.
func inexact(reference string, found capabilities.Resolution) []string {
	if found.Exact || found.Item.Path == "" {
		return nil
	}
	return []string{fmt.Sprintf("%.200q was taken to mean %s.", reference, quoteIfNeeded(pathIn(found.Item.Root, found.Item.Path)))}
}
