// Package relevance works out which files the writer of a prompt is likely to mention next.
//
// Each signal gives some files a strength from 0 to 1. A file's score is the weighted sum,
// and the scores become the boosts that order matches within their tiers. All that is done once
// for a prompt, so a keystroke only looks the boosts up (cache.go).
//
// A new signal is a function and a row in the table below. bench/replay measures whether it helps.
package relevance

import "context"

// signal is one kind of evidence.
type signal struct {
	name string
	// A strength is multiplied by weight if there is a prompt, and otherwise by alone.
	// A weight is in log odds: one more point makes a file e times as likely.
	weight, alone float64
	find          func(ctx context.Context, in *input, add addFunc)
}

// addFunc records a signal's strength for a file. Of several for one file, the highest counts.
// The reason says in a few words why the file is offered, and is empty if that is nothing to show.
type addFunc func(path string, strength float64, reason string)

// Without a prompt, each of these signals outranks all of the next.
const (
	aloneUsed    = 1e12
	aloneChanged = 1e4
	aloneOpen    = 1e2
)

// signals run in this order. Those at the end only judge the files that earlier ones found.
var signals = []signal{
	{"mentioned lately", 4, aloneUsed, used},
	{"changed", 4, aloneChanged, changed},
	{"open", 2, aloneOpen, open},
	{"on this branch", 1, 10, onBranch},
	{"recent commits", 1, 1, recentCommits},
	{"frequent commits", 3, 3, frequentCommits},
	{"similar commits", 3, 0, similarCommits},
	{"text", 3, 0, text},
	{"text2", 0.01, 0, text2},
	{"symbols", 1, 0, symbols},
	{"definition", 1, 0, definition},
	{"changed together", 4, 0, changedTogether},
	{"same stem", 3, 0, sameStem},
	{"same folder", 1, 0, sameFolder},
	{"imported", 1, 0, imported},
	{"peers", 0.01, 0, peers},
	{"name", 2, 0, name},
	{"phrase", 1, 0, phrase},
	{"folder name", 1, 0, folderName},
	{"similar folder", 0.01, 0, similarFolder},
	{"near", 0.01, 0, near},
}
