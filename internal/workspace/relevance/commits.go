package relevance

import (
	"context"
	"math"
	"path"
	"slices"

	"github.com/mentionls/mentionls/internal/workspace/project"
)

// These signals learn from the newest commits.

// decay is the weight of a commit that so many others have followed.
func decay(age int, halfLife float64) float64 { return math.Exp2(-float64(age) / halfLife) }

// share is the part of a commit's weight that each of its files gets. A small commit says more of each.
func share(commit *project.LoggedCommit) float64 { return 1 / math.Sqrt(float64(len(commit.Paths))) }

// logScale maps a ratio from 0 to 1 to a strength. Each doubling adds the same, down to about 1/span.
func logScale(ratio, span float64) float64 { return math.Log1p(min(ratio, 1)*span) / math.Log1p(span) }

func onBranch(_ context.Context, in *input, add addFunc) {
	for _, commit := range in.commits.log.Branch {
		for _, file := range commit.Paths {
			add(file, 1, "changed on this branch")
		}
	}
}

func recentCommits(_ context.Context, in *input, add addFunc) {
	const halfLife = 8
	for age, commit := range in.commits.log.Commits[:min(len(in.commits.log.Commits), 8*halfLife)] {
		for _, file := range commit.Paths {
			add(file, decay(age, halfLife)*share(commit), "")
		}
	}
}

func frequentCommits(_ context.Context, in *input, add addFunc) {
	for file, strength := range in.commits.frequency {
		add(file, strength, "")
	}
}

// similarCommits favours the files of past commits whose subjects share rare words with the prompt.
func similarCommits(_ context.Context, in *input, add addFunc) {
	const halfLife = 1000
	similarity, whole := make([]float64, len(in.commits.log.Commits)), 0.0
	for _, word := range in.prompt.Subject() {
		ages := in.commits.byWord[word]
		rarity := math.Log(float64(len(similarity)+1) / (float64(len(ages)) + 0.5))
		if len(ages) > 0 {
			whole += rarity
		}
		for _, age := range ages {
			similarity[age] += rarity
		}
	}
	// The prior keeps a few weak likenesses from counting as much as a strong one.
	sums, total := map[string]float64{}, 0.05
	for age, sum := range similarity {
		if sum == 0 {
			continue
		}
		commit := in.commits.log.Commits[age]
		likeness := sum / whole
		weight := likeness * likeness * likeness * decay(age, halfLife)
		total += weight
		for _, file := range commit.Paths {
			sums[file] += weight * share(commit)
		}
	}
	for file, sum := range sums {
		add(file, logScale(sum/total, 100), "changed by similar commits")
	}
}

// changedTogether favours the files that a mentioned file's commits tend to change too.
func changedTogether(_ context.Context, in *input, add addFunc) {
	const halfLife = 1000
	means, best, reasons := map[string]float64{}, map[string]float64{}, map[string]string{}
	for _, mentioned := range in.mentioned {
		// The total starts above zero, so that one shared commit is not taken for a rule.
		sums, total := map[string]float64{}, 0.5
		for _, age := range in.commits.byPath[mentioned] {
			commit, weight := in.commits.log.Commits[age], decay(age, halfLife)
			weight *= share(commit)
			total += weight
			for _, file := range commit.Paths {
				sums[file] += weight
			}
		}
		reason := "changes with " + path.Base(mentioned)
		for file, sum := range sums {
			means[file] += sum / total / float64(len(in.mentioned))
			if sum/total > best[file] {
				best[file], reasons[file] = sum/total, reason
			}
		}
	}
	for file, mean := range means {
		add(file, logScale(mean, 50), reasons[file])
	}
}

// commitIndex is what the signals look up in one log. A commit's age is its place in the log.
type commitIndex struct {
	log *project.CommitLog
	// byWord and byPath list the ages of the commits with a word in their subject, and of those that changed a path.
	byWord, byPath map[string][]int
	// frequency is the strength of frequentCommits.
	frequency map[string]float64
}

func newCommitIndex(log *project.CommitLog) *commitIndex {
	const halfLife = 400
	x := &commitIndex{log: log, byWord: map[string][]int{}, byPath: map[string][]int{}, frequency: map[string]float64{}}
	highest := 0.0
	for age, commit := range log.Commits {
		for i, word := range commit.Words {
			if len(commit.Paths) > 0 && !slices.Contains(commit.Words[:i], word) {
				x.byWord[word] = append(x.byWord[word], age)
			}
		}
		for _, file := range commit.Paths {
			x.byPath[file] = append(x.byPath[file], age)
			x.frequency[file] += decay(age, halfLife) * share(commit)
			highest = max(highest, x.frequency[file])
		}
	}
	for file, sum := range x.frequency {
		x.frequency[file] = logScale(sum/highest, 200)
	}
	return x
}
