package relevance

import (
	"context"
	"iter"
	"slices"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/ranking"
)

const (
	// maxBoosted limits the files that each keystroke weighs one by one.
	maxBoosted = 1000
	// inUseScore is the least score, with no prompt, of a file that the user is working on.
	inUseScore = 5
)

// Scores says how likely each file of one root is. It is immutable.
type Scores struct {
	// Boosts orders matches by the scores.
	Boosts *index.Boosts
	// sheet holds the files that have a boost, the likeliest first.
	sheet ranking.Sheet
	// sunk holds what the prompt mentions already, and the prompt's own file.
	sunk []string
	// own is the prompt's own file, if that is in this root.
	own string
}

// score finds the evidence, and ranks by it. The sunk files get no score.
func score(ctx context.Context, in *input, hasPrompt bool, sunk []string) *Scores {
	s := &Scores{sunk: sunk, sheet: ranking.Sheet{Answered: in.answered}}
	for _, finder := range finders {
		if hasPrompt || finder.signal.WithoutPrompt > 0 {
			finder.find(ctx, in, func(path string, strength float64, reason string) { s.sheet.Add(finder.signal, path, strength, reason) })
		}
	}
	stays := func(path string) bool { return !slices.Contains(sunk, path) && in.root.Has(path) }
	if hasPrompt {
		s.sheet.Rank()
		s.sheet.Keep(maxBoosted, stays)
		in.weigh(ctx, in.prompt, &s.sheet, index.Weighing{Skip: sunk})
	} else {
		s.sheet.RankWithoutPrompt()
	}
	s.sheet.Keep(maxBoosted, func(path string) bool { return s.sheet.Get(path).Score > 0 && stays(path) })
	s.Boosts = index.NewBoosts(s.boosts(hasPrompt))
	return s
}

// boosts gives each distinct score a level of its own, from the top, until the levels run out.
func (s *Scores) boosts(hasPrompt bool) map[string]index.Boost {
	lifted := float64(inUseScore)
	if hasPrompt {
		lifted = ranking.Likely
	}
	boosts := make(map[string]index.Boost, len(s.sheet.Files)+len(s.sunk))
	level := 0
	for i, file := range s.sheet.Files {
		if i > 0 && file.Score < s.sheet.Files[i-1].Score {
			level++
		}
		boost := index.Boost{Nudge: uint16(max(index.MaxNudge-level, 1))}
		if file.Score >= lifted {
			boost.Lift = uint8(max(index.MaxLift-level, 1))
		}
		boosts[file.Path] = boost
	}
	for _, path := range s.sunk {
		boosts[path] = index.Boost{Sunk: true}
	}
	return boosts
}

// Likeliest yields the paths of the files that have a score, the likeliest first.
func (s *Scores) Likeliest() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, file := range s.sheet.Files {
			if !yield(file.Path) {
				return
			}
		}
	}
}

// IsInUse reports, for scores with no prompt, whether a file was mentioned, has changed or is open.
func (s *Scores) IsInUse(path string) bool { return s.sheet.Get(path).Score >= inUseScore }

// IsPrompt reports whether a file is the one being written.
func (s *Scores) IsPrompt(path string) bool { return path == s.own }

// IsSunk reports whether the prompt mentions a file already, or is that file.
func (s *Scores) IsSunk(path string) bool { return slices.Contains(s.sunk, path) }

// Reason says in a few words why a file was lifted, or is empty.
func (s *Scores) Reason(path string) string {
	file := s.sheet.Get(path)
	if file == nil {
		return ""
	}
	return file.Reason()
}

// Explain lists each signal's strength for a file, or is empty if the file has no boost.
func (s *Scores) Explain(path string) string {
	if s.IsSunk(path) {
		return "already in the prompt"
	}
	file := s.sheet.Get(path)
	if file == nil {
		return ""
	}
	return file.Explain()
}
