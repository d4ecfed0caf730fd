package resolve

import (
	"context"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/view"
)

// Parse finds the mentions in a text. One whose source fails has that as its status.
func (r *Resolver) Parse(ctx context.Context, text string) ([]capabilities.Mention, error) {
	mentions := []capabilities.Mention{}
	var stretches [][2]int
	answers := map[string]answer{}
	end := 0
	for _, token := range mention.Scan(text) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if token.Start < end {
			continue
		}
		written := text[token.Start:token.End]
		found, known := answers[written]
		if !known {
			found = r.token(ctx, written)
			answers[written] = found
		}
		if found.Status != "" {
			end = token.End - found.reading.Trailing
			mentions = append(mentions, capabilities.Mention{Resolution: found.Resolution, Text: text[token.Start:end]})
			stretches = append(stretches, [2]int{token.Start, end})
		}
	}
	for i, span := range view.Spans(text, stretches) {
		mentions[i].Span = span
	}
	return mentions, ctx.Err()
}

// token resolves what has the form of a mention. The answer has no status if it is none.
func (r *Resolver) token(ctx context.Context, written string) answer {
	reference := mention.Read(written)
	if reference.Likeliest.Path == "" && !r.anyExists(reference) {
		return answer{}
	}
	// A failure is in the answer's status.
	if found, ok, _ := r.named(ctx, reference); ok {
		return found
	}
	if r.noFiles != nil || strings.ContainsAny(written, "\r\n") || !r.looksLikePath(reference) {
		return answer{}
	}
	return r.inferred(ctx, reference)
}

// anyExists is for a token of nothing but punctuation, where "@." is not the root but a file may be called "?".
func (r *Resolver) anyExists(reference mention.Reference) bool {
	for _, reading := range reference.Readings {
		if reading.Path != "." && reading.Path != ".." && r.view.Current().Has(reading.Path) {
			return true
		}
	}
	return false
}
