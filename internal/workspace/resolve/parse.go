package resolve

import (
	"context"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Parse finds the mentions in a text. One whose source fails has that as its status.
func (r *Resolver) Parse(ctx context.Context, text string) ([]capabilities.Mention, error) {
	mentions := []capabilities.Mention{}
	var stretches [][2]int
	answers := map[token]answer{}
	end := 0
	for _, scanned := range r.withBarePaths(ctx, text, mention.Scan(text)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if scanned.Start < end {
			continue
		}
		next := token{text: text[scanned.Start:scanned.End], tentative: text[scanned.Start] == '@' && !dialect.Opens(text[:scanned.Start])}
		found, known := answers[next]
		if !known {
			found = r.token(ctx, next)
			answers[next] = found
		}
		if found.Status != "" {
			end = scanned.End - found.reading.Trailing
			mentions = append(mentions, capabilities.Mention{Resolution: found.Resolution, Text: text[scanned.Start:end]})
			stretches = append(stretches, [2]int{scanned.Start, end})
		}
	}
	for i, span := range view.Spans(text, stretches) {
		mentions[i].Span = span
	}
	return mentions, ctx.Err()
}

// token is a piece of text that has the form of a mention.
type token struct {
	text string
	// tentative says that it follows punctuation, as in "Files:@a.go". It is then a mention only if it names something.
	tentative bool
}

// token resolves a token. The answer has no status if the token is no mention.
func (r *Resolver) token(ctx context.Context, t token) answer {
	reference := mention.Read(t.text)
	// "@/" alone is the alias of many JavaScript projects.
	if path := reference.Likeliest.Path; (path == "" || path == "/" && !reference.Quoted && !reference.Link) && !r.anyExists(reference) {
		return answer{}
	}
	// A failure is in the answer's status.
	found, named, _ := r.named(ctx, reference)
	if named && found.Status != capabilities.StatusMissing {
		return found
	}
	if !named && r.noFiles == nil {
		if shorter, ok := r.longestExisting(ctx, t.text); ok {
			return shorter
		}
	}
	if end := likelyEnd(t.text); end > 0 && end < len(t.text)-reference.Likeliest.Trailing {
		shorter := r.token(ctx, token{text: t.text[:end], tentative: t.tentative})
		shorter.reading.Trailing += len(t.text) - end
		if shorter.Status == capabilities.StatusResolved || !named && shorter.Status != "" {
			return shorter
		}
	}
	if named || t.tentative || r.noFiles != nil || strings.ContainsAny(t.text, "\r\n") || !r.looksLikePath(reference) {
		return found
	}
	return r.inferred(ctx, reference)
}

// anyExists is for a token of nothing but punctuation, where "@." is not the root but a file may be called "?".
func (r *Resolver) anyExists(reference mention.Reference) bool {
	for _, reading := range reference.Readings {
		if name := strings.TrimPrefix(reading.Path, "/"); strings.Trim(name, ".") != "" || len(name) > len("..") {
			if r.view.Current().Has(name) {
				return true
			}
		}
	}
	return false
}
