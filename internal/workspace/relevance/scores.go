package relevance

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/ranking"
)

const (
	// maxBoosted limits the files that each keystroke weighs one by one.
	maxBoosted = 1000
	// liftScore is the score from which a file goes before closer matches of its tier.
	liftScore = 1.5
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

type typedScore struct {
	path  string
	score float64
}

// whenTyped returns the scores that order the matches of a query, the highest first.
func (s *Scores) whenTyped() []typedScore {
	// The first rows of the bare list stay in front as their names are typed.
	const staying = 3
	files := make([]typedScore, len(s.sheet.Files))
	for i, file := range s.sheet.Files {
		files[i] = typedScore{file.Path, file.WhenTyped()}
		if i < staying {
			files[i].score = file.Score
		}
	}
	slices.SortFunc(files, func(a, b typedScore) int {
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.path, b.path))
	})
	return files
}

// boosts gives each distinct score a level of its own, from the top, until the levels run out.
func (s *Scores) boosts(hasPrompt bool) map[string]index.Boost {
	lifted := float64(inUseScore)
	if hasPrompt {
		lifted = liftScore
	}
	boosts := make(map[string]index.Boost, len(s.sheet.Files)+len(s.sunk))
	files, level := s.whenTyped(), 0
	for i, file := range files {
		if i > 0 && file.score < files[i-1].score {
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
