package relevance

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
)

const (
	// maxBoosted limits the files that each keystroke weighs one by one.
	maxBoosted = 1000
	// liftScore is the score from which a file goes before closer matches of its tier.
	liftScore = 3
	// inUseScore is the least score, with no prompt, of a file that the user is working on.
	inUseScore = 5
	// minReasonScore is the least that a signal must add to be given as the reason.
	minReasonScore = 1
)

// Scores says how likely each file of one root is. It is immutable.
type Scores struct {
	// Boosts orders matches by the scores.
	Boosts *index.Boosts
	// ranked holds the files that have a boost, the likeliest first.
	ranked []*scored
	byPath map[string]*scored
	// sunk holds what the prompt mentions already, and the prompt's own file.
	sunk []string
	// own is the prompt's own file, if that is in this root.
	own string
}

// scored is a file, and the evidence for it.
type scored struct {
	path  string
	score float64
	// evidence is in the order of the signals.
	evidence []evidence
}

type evidence struct {
	signal          *signal
	strength, score float64
	reason          string
}

// score runs the signals. The sunk files get no score.
func score(ctx context.Context, in *input, hasPrompt bool, sunk []string) *Scores {
	s := &Scores{byPath: map[string]*scored{}, sunk: sunk}
	in.found = func() []string {
		paths := make([]string, len(s.ranked))
		for i, file := range s.ranked {
			paths[i] = file.path
		}
		return paths
	}
	for i := range signals {
		signal := &signals[i]
		weight := signal.withoutPrompt
		if hasPrompt {
			weight = signal.withPrompt
		}
		if weight > 0 {
			signal.find(ctx, in, func(path string, strength float64, reason string) {
				s.add(path, evidence{signal, strength, weight * strength, reason})
			})
		}
	}
	slices.SortFunc(s.ranked, func(a, b *scored) int { return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.path, b.path)) })
	s.keepBest(in)
	s.Boosts = index.NewBoosts(s.boosts(hasPrompt))
	return s
}

func (s *Scores) add(path string, e evidence) {
	if e.strength <= 0 {
		return
	}
	file := s.byPath[path]
	if file == nil {
		file = &scored{path: path}
		s.byPath[path], s.ranked = file, append(s.ranked, file)
	}
	switch last := len(file.evidence) - 1; {
	case last < 0 || file.evidence[last].signal != e.signal:
		file.score, file.evidence = file.score+e.score, append(file.evidence, e)
	case e.score > file.evidence[last].score:
		file.score += e.score - file.evidence[last].score
		file.evidence[last] = e
	}
}

// keepBest forgets all but the likeliest files that still exist.
func (s *Scores) keepBest(in *input) {
	all := s.ranked
	s.ranked, s.byPath = nil, make(map[string]*scored, min(len(all), maxBoosted))
	for _, file := range all {
		if len(s.ranked) < maxBoosted && !slices.Contains(s.sunk, file.path) && in.root.Has(file.path) {
			s.ranked, s.byPath[file.path] = append(s.ranked, file), file
		}
	}
}

// boosts gives each distinct score a level of its own, from the top, until the levels run out.
func (s *Scores) boosts(hasPrompt bool) map[string]index.Boost {
	lifted := float64(inUseScore)
	if hasPrompt {
		lifted = liftScore
	}
	boosts := make(map[string]index.Boost, len(s.ranked)+len(s.sunk))
	level := 0
	for i, file := range s.ranked {
		if i > 0 && file.score < s.ranked[i-1].score {
			level++
		}
		boost := index.Boost{Nudge: uint16(max(index.MaxNudge-level, 1))}
		if file.score >= lifted {
			boost.Lift = uint8(max(index.MaxLift-level, 1))
		}
		boosts[file.path] = boost
	}
	for _, path := range s.sunk {
		boosts[path] = index.Boost{Sunk: true}
	}
	return boosts
}

// Likeliest yields the paths of the files that have a score, the likeliest first.
func (s *Scores) Likeliest() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, file := range s.ranked {
			if !yield(file.path) {
				return
			}
		}
	}
}

// IsInUse reports, for scores with no prompt, whether a file was mentioned, has changed or is open.
func (s *Scores) IsInUse(path string) bool { return s.byPath[path].score >= inUseScore }

// IsPrompt reports whether a file is the one being written.
func (s *Scores) IsPrompt(path string) bool { return path == s.own }

// IsSunk reports whether the prompt mentions a file already, or is that file.
func (s *Scores) IsSunk(path string) bool { return slices.Contains(s.sunk, path) }

// Reason says in a few words why a file was lifted, or is empty.
func (s *Scores) Reason(path string) string {
	best := evidence{score: minReasonScore}
	if file := s.byPath[path]; file != nil {
		for _, e := range file.evidence {
			if e.reason != "" && e.score >= best.score {
				best = e
			}
		}
	}
	return best.reason
}

// Explain lists each signal's strength for a file, or is empty if the file has no boost.
func (s *Scores) Explain(path string) string {
	if s.IsSunk(path) {
		return "already in the prompt"
	}
	var parts []string
	if file := s.byPath[path]; file != nil {
		for _, e := range file.evidence {
			parts = append(parts, fmt.Sprintf("%s %.3f", e.signal.name, e.strength))
		}
	}
	return strings.Join(parts, ", ")
}
