package relevance

import (
	"context"
	"slices"

	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
)

// pathLike matches a word that ends in an extension, with the folders before it.
var pathLike = lazy.Pattern(`(?:[A-Za-z]:)?[\pL\pN_./\\-]+\.\pL[\pL\pN]*`)

// inConversation favours the files that were named before the prompt, the latest most, and then those with the words that were said last.
func inConversation(ctx context.Context, in *input, add addFunc) {
	const maxLookups, reason = 40, "in the conversation"
	resolver, tried, found := resolve.New(in.view, nil), map[string]bool{}, 0
	for _, name := range slices.Backward(pathLike().FindAllString(in.conversation, -1)) {
		if tried[name] || len(tried) == maxLookups {
			continue
		}
		tried[name] = true
		if entry, ok := resolver.File(ctx, name); ok && entry.Root == in.root {
			add(entry.Path, fading(found, 8), reason)
			found++
		}
	}
	if tail, words := lastWords(in.conversation); words != nil {
		relevant, _ := in.root.Relevant(ctx, tail, in.indexTimeout, maxRelevant)
		for _, r := range relevant {
			add(r.Path, 0.6*r.Words, reason)
		}
	}
}
