// Package relevance works out which files the writer of a prompt is likely to mention next.
//
// It finds the evidence that only the picker has: what the prompt mentions, what the user is doing, and
// what git remembers. The index adds what the prompt's text says, and ranks by package ranking's table.
// The scores become the boosts that order matches within their tiers. All that is done once
// for a prompt, so a keystroke only looks the boosts up (cache.go).
package relevance

import (
	"context"

	"github.com/mentionls/mentionls/internal/ranking"
)

// addFunc is [ranking.Sheet.Add] for one signal.
type addFunc func(path string, strength float64, reason string)

// finders has the function that finds each of the picker's signals.
var finders = []struct {
	signal *ranking.Signal
	find   func(ctx context.Context, in *input, add addFunc)
}{
	{ranking.Used, used},
	{ranking.Changed, changed},
	{ranking.Open, open},
	{ranking.OnBranch, onBranch},
	{ranking.RecentCommits, recentCommits},
	{ranking.FrequentCommits, frequentCommits},
	{ranking.SimilarCommits, similarCommits},
	{ranking.Conversation, inConversation},
	{ranking.ChangedTogether, changedTogether},
	{ranking.Namesake, sameStem},
	{ranking.InFolder, inFolder},
}
