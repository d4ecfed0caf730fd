package resolve

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/lazy"
)

// bareWord matches what may be a path with no @: some text in quotes, or a word with a slash or an extension.
var bareWord = lazy.Pattern(`(?:^|[\s(])("(?:\\"|[^"\n])+"|[^\s"(@\x60\[][^\s\x60]*[./][^\s\x60]*)`)

// withBarePaths adds to a text's tokens the plain paths that exist, in a dialect that writes mentions so.
func (r *Resolver) withBarePaths(ctx context.Context, text string, tokens []mention.Token) []mention.Token {
	if !agents.Dialect(r.view.Dialect).Bare || r.noFiles != nil {
		return tokens
	}
	// With an @ put in front, the scanner tells which of the paths lie in prose and not in code.
	probe, ends := []byte(text), map[int]int{}
	for _, match := range bareWord().FindAllStringSubmatchIndex(text, -1) {
		start, end := match[2], match[3]
		// In "](a.md)" the path is a link's.
		if strings.HasSuffix(text[:start], dialect.EndOfLabel) {
			continue
		}
		if found, ok := r.exact(ctx, mention.Read(text[start:end])); ok && found.Exact && found.entry.Path != "" && strings.ContainsAny(found.reading.Path, "./") {
			probe[start], probe[start+1], ends[start] = '@', 'x', end
		}
	}
	for _, token := range mention.Scan(string(probe)) {
		if end, ok := ends[token.Start]; ok {
			tokens = append(tokens, mention.Token{Start: token.Start, End: end})
		}
	}
	slices.SortStableFunc(tokens, func(a, b mention.Token) int { return a.Start - b.Start })
	return tokens
}
