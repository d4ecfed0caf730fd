package lsp

import (
	"context"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// notices shows messages to the user, and keeps a keystroke from repeating one.
type notices struct {
	warn func(ctx context.Context, message string)

	mu sync.Mutex
	// shown holds the last message about each subject.
	shown map[string]string
}

// show shows a message on one line, since it may hold anyone's text.
func (n *notices) show(ctx context.Context, message string) { n.warn(ctx, text.OneLine(message)) }

// once shows a message, unless it is the last one that was shown about the subject.
func (n *notices) once(ctx context.Context, subject, message string) {
	n.mu.Lock()
	repeated := n.shown[subject] == message
	n.shown[subject] = message
	n.mu.Unlock()
	if !repeated {
		n.show(ctx, message)
	}
}

// reportSources tells of each source that failed. It tells again only after the
// source has answered in between, since the cause may quote the query and so differ on each key.
func (n *notices) reportSources(ctx context.Context, result capabilities.CompleteResult) {
	var messages []string
	n.mu.Lock()
	if len(result.Items) > 0 {
		delete(n.shown, "source "+result.Items[0].Ref.Source)
	}
	for _, failure := range result.Errors {
		if subject := "source " + failure.Source; n.shown[subject] == "" {
			n.shown[subject] = "the source " + failure.Source + " failed: " + failure.Message
			messages = append(messages, n.shown[subject])
		}
	}
	n.mu.Unlock()
	for _, message := range messages {
		n.show(ctx, message)
	}
}
