package relevance

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/ranking"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// maxPromptBytes is how much of a prompt counts.
	maxPromptBytes = 16 << 10
	// maxMentions limits the mentions that are looked up, and maxFollowed those whose relatives are.
	maxMentions, maxFollowed = 100, 8
	// maxWordsAfter is how many words may follow a mention without starting a new subject, as "and its test" does not.
	maxWordsAfter = 2
	// maxOpen is how many open documents count.
	maxOpen = 50
)

// Shorten returns what counts of a prompt or a conversation: its end, after its first lines, which may be a title.
func Shorten(text string) string {
	const headBytes, fence = 512, "```"
	if len(text) <= maxPromptBytes {
		return text
	}
	head, tail := text[:strings.LastIndexByte(text[:headBytes], '\n')+1], text[len(text)-maxPromptBytes+headBytes+len(fence)+1:]
	// A block of code that begins or ends in what is left out must still do so.
	if strings.Count(text[len(head):len(text)-len(tail)], fence)%2 == 1 {
		head += fence + "\n"
	}
	return head + tail
}

// input is all that the signals read, for one root.
type input struct {
	sources
	view    *view.View
	root    *view.Root
	commits *commitIndex

	// prompt is the prompt without its mentions.
	prompt index.Prompt
	// answered says that no more than a few words follow the last mention.
	answered bool
	// mentioned and mentionedFolders list what the prompt mentions, the latest first.
	mentioned, mentionedFolders []string
	open                        []string
	conversation                string

	// partial says that the content index was incomplete.
	partial bool
}

// weigh asks the index to rank a sheet by a text. A cancelled request leaves that undone, and its scores are not kept.
func (in *input) weigh(ctx context.Context, prompt index.Prompt, sheet *ranking.Sheet, how index.Weighing) {
	how.Timeout = in.view.ContentTimeout(in.root)
	progress, _ := in.root.Weigh(ctx, prompt, sheet, how)
	in.partial = in.partial || progress.Building || progress.Behind > 0
}

// read takes a prompt apart. It returns every file of the root that the prompt mentions, the latest first.
func (in *input) read(ctx context.Context, prompt string) (mentioned []string) {
	resolver, tokens := resolve.New(in.view, nil), mention.Scan(prompt)
	prose := []byte(prompt)
	for _, token := range slices.Backward(tokens[max(len(tokens)-maxMentions, 0):]) {
		entry, ok := mentionedEntry(ctx, resolver, prompt[token.Start:token.End])
		if !ok {
			continue // The words of "@Override" or of a broken mention still count.
		}
		if !entry.Folder && mentioned == nil {
			in.answered = len(index.Words(prompt[token.End:])) <= maxWordsAfter
		}
		copy(prose[token.Start:], strings.Repeat(" ", token.End-token.Start))
		switch {
		case entry.Root != in.root:
		case entry.Folder && len(in.mentionedFolders) < maxFollowed:
			in.mentionedFolders = append(in.mentionedFolders, entry.Path)
		case !entry.Folder && !slices.Contains(mentioned, entry.Path):
			mentioned = append(mentioned, entry.Path)
		}
	}
	in.mentioned = mentioned[:min(len(mentioned), maxFollowed)]
	in.prompt = index.ReadPrompt(string(prose))
	return mentioned
}

func mentionedEntry(ctx context.Context, resolver *resolve.Resolver, written string) (view.Entry, bool) {
	for _, reading := range mention.Read(written).Readings {
		if reading.Path == "" || reading.Path == "." {
			continue
		}
		if entry, isFile := resolver.File(ctx, reading.Path); isFile || entry.Root != nil && entry.Folder {
			return entry, true
		}
	}
	return view.Entry{}, false
}
