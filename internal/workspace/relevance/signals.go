// Package relevance works out which files the writer of a prompt is likely to mention next.
//
// Each signal gives some files a strength from 0 to 1. A file's score is the weighted sum,
// and the scores become the boosts that order matches within their tiers. All that is done once
// for a prompt, so a keystroke only looks the boosts up (cache.go).
//
// A new signal is a function and a row in the table below. `bench/run -only replay` measures whether it helps.
package relevance

import "context"

// signal is one kind of evidence.
type signal struct {
	name string
	// These weigh a strength, in log odds: one more point makes a file e times as likely.
	withPrompt, withoutPrompt float64
	find                      func(ctx context.Context, in *input, add addFunc)
}

// addFunc records a signal's strength for a file. Of several for one file, the highest counts.
// The reason says in a few words why the file is offered, and is empty if that is nothing to show.
type addFunc func(path string, strength float64, reason string)

// Without a prompt, each of these signals outranks all of the next.
const (
	usedWithoutPrompt    = 1e12
	changedWithoutPrompt = 1e4
	openWithoutPrompt    = 1e2
)

// signals run in this order. Those at the end only judge the files that earlier ones found.
//
// The weights follow a logistic fit to the replayed commits of the benchmark's tuning repositories. A replay has
// no use, changes, open documents, branch or conversation, so the weights of those are set by judgement.
var signals = []signal{
	{"mentioned lately", 3, usedWithoutPrompt, used},
	{"changed", 3, changedWithoutPrompt, changed},
	{"open", 1.5, openWithoutPrompt, open},
	{"on this branch", 1, 10, onBranch},
	{"recent commits", 0.9, 1, recentCommits},
	{"frequent commits", 0.5, 3, frequentCommits},
	{"similar commits", 4.1, 0, similarCommits},
	{"text", 3, 0, text},
	{"conversation", 2, 0, inConversation},
	{"definition", 1.3, 0, definition},
	{"changed together", 2.4, 0, changedTogether},
	{"same stem", 1.2, 0, sameStem},
	{"same folder", 0.9, 0, sameFolder},
	{"imported", 0.6, 0, imported},
	{"refers to it", 0.8, 0, referring},
	{"name", 0.8, 0, name},
	{"whole name", 0.8, 0, wholeName},
	{"folder name", 2, 0, folderName},
	{"similar folder", 1, 0, similarFolder},
}
