package relevance

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// MaxPromptBytes is how much of a prompt's end counts.
	MaxPromptBytes = 16 << 10
	// maxWords is how many different words count, from the end. The latest say most of what comes next.
	maxWords = 24
	// maxMentions limits the mentions that are looked up, and maxFollowed those whose relatives are.
	maxMentions, maxFollowed = 100, 8
	// maxOpen is how many open documents count.
	maxOpen = 50
	// maxRelevant is how many files the content index puts forward by each of its measures.
	maxRelevant = 150
)

// input is all that the signals read, for one root.
type input struct {
	sources
	view    *view.View
	root    *view.Root
	commits *commitIndex

	// text is the prompt's end without its mentions, and words are the distinct stems of that.
	text  string
	words []string
	// mentioned and mentionedFolders list what the prompt mentions, the latest first.
	mentioned, mentionedFolders []string
	open                        []string
	conversation                string

	// found lists the files that earlier signals have given a strength.
	found func() []string

	indexTimeout time.Duration
	// relevance is the content index's answer, once asked is set. partial says that the index was incomplete.
	relevance      []index.Relevance
	asked, partial bool
}

func (in *input) relevant(ctx context.Context) []index.Relevance {
	if !in.asked && len(in.words) > 0 {
		var progress index.Progress
		in.relevance, progress = in.root.Relevant(ctx, in.text, in.indexTimeout, maxRelevant)
		in.asked, in.partial = true, progress.Building || progress.Behind > 0
	}
	return in.relevance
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
	in.text, in.words = lastWords(string(prose))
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

// lastWords returns the end of a text that holds up to maxWords different words, and their stems.
func lastWords(text string) (tail string, words []string) {
	// Punctuation ends a field too, so that minified code or a script without spaces is not one long field.
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	start := len(text)
	for start > 0 && len(words) < maxWords {
		end := len(strings.TrimRightFunc(text[:start], isBreak))
		start = len(strings.TrimRightFunc(text[:end], func(r rune) bool { return !isBreak(r) }))
		for _, word := range index.Words(text[start:end]) {
			if len(words) < maxWords && !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return text[start:], words
}
