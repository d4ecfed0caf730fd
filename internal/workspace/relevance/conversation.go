package relevance

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/ranking"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
)

// pathLike matches a word that ends in an extension, with the folders before it.
var pathLike = lazy.Pattern(`(?:[A-Za-z]:)?[\pL\pN_./\\-]+\.\pL[\pL\pN]*`)

// inConversation favours the files that were named before the prompt, the latest most, and then those with the words that were said last.
func inConversation(ctx context.Context, in *input, add addFunc) {
	const maxLookups, latestBytes, reason = 40, 250, "in the conversation"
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
	if latest := strings.Join(strings.Fields(in.conversation[max(len(in.conversation)-latestBytes, 0):]), " "); latest != "" {
		var sheet ranking.Sheet
		in.weigh(ctx, index.ReadPrompt(latest), &sheet, index.Weighing{Skim: true})
		for _, file := range sheet.Files {
			add(file.Path, 0.6*file.Score/(sheet.Files[0].Score+1), reason)
		}
	}
}
