package ranking

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Sheet holds the evidence for the files of one root. It is for one goroutine until it is ranked.
type Sheet struct {
	// Files is in the order of the last ranking, and then in that of their first evidence.
	Files []*File
	// Possible is how many files the root has.
	Possible int
	// Answered says that a mention follows the text already. The file that the text points to is then
	// likely named, and the next one is as often its test or a page.
	Answered bool
	byPath   map[string]*File
}

// File is a file, and the evidence for it.
type File struct {
	Path string
	// Score is the weighted sum of the strengths, as of the last ranking.
	Score float64
	// evidence is in the order of the signals.
	evidence []evidence
}

type evidence struct {
	signal *Signal
	// counted is what the last ranking left of the strength.
	strength, counted float64
	reason            string
}

// Add records a signal's strength for a file. Of several for one file, the highest counts.
// The reason says in a few words why the file is offered, and is empty if that is nothing to show.
func (s *Sheet) Add(signal *Signal, path string, strength float64, reason string) {
	if strength > 0 {
		s.Enter(path).Add(signal, strength, reason)
	}
}

// Enter puts a file on the sheet, unless it is there.
func (s *Sheet) Enter(path string) *File {
	file := s.byPath[path]
	if file == nil {
		if s.byPath == nil {
			s.byPath = map[string]*File{}
		}
		file = &File{Path: path}
		s.byPath[path], s.Files = file, append(s.Files, file)
	}
	return file
}

// Add is [Sheet.Add] for a file of the sheet. Different files may get their evidence at once.
func (f *File) Add(signal *Signal, strength float64, reason string) {
	at, found := f.find(signal)
	switch e := (evidence{signal: signal, strength: strength, reason: reason}); {
	case !found && strength > 0:
		f.evidence = slices.Insert(f.evidence, at, e)
	case found && strength > f.evidence[at].strength:
		f.evidence[at] = e
	}
}

// Weaken multiplies a signal's strength for the file.
func (f *File) Weaken(signal *Signal, factor float64) {
	at, found := f.find(signal)
	if found {
		f.evidence[at].strength *= factor
	}
}

// Get returns nil for a file that is not on the sheet.
func (s *Sheet) Get(path string) *File { return s.byPath[path] }

// Keep forgets all but the first so many files that pass a test.
func (s *Sheet) Keep(limit int, passes func(path string) bool) {
	kept := 0
	s.Files = slices.DeleteFunc(s.Files, func(file *File) bool {
		if kept < limit && passes(file.Path) {
			kept++
			return false
		}
		delete(s.byPath, file.Path)
		return true
	})
}

// Rank scores the files by a text, and puts the likeliest first. The surer it is, without the signals of
// the past, which file is meant, the more of the best score from the past that file gets too. So the past never displaces it.
func (s *Sheet) Rank() {
	const unsure, sure = 0.5, 0.8
	if len(s.Files) == 0 {
		return
	}
	for _, file := range s.Files {
		file.Weaken(Clear, 0)
	}
	s.score(withText, Past)
	mostPast := slices.MaxFunc(s.Files, byScore).Score
	s.score(withText, Text, Model, Mentions)
	leader, sureness := slices.MaxFunc(s.Files, byScore), min((s.certainty()-unsure)/(sure-unsure), 1)
	leader.Add(Clear, sureness*mostPast, "")
	s.score(withText, Text, Model, Mentions, Past)
	s.sort()
}

func withText(signal *Signal) float64 { return signal.Weight }

func byScore(a, b *File) int { return cmp.Compare(a.Score, b.Score) }

// certainty is the chance that the file with the best score is the one that is meant.
func (s *Sheet) certainty() float64 {
	// The files that are not on the sheet have a score of zero. Most of a large root's are out of the question.
	others := float64(min(max(s.Possible-len(s.Files), 1), 1000))
	best := 0.0
	for _, file := range s.Files {
		best = max(best, file.Score)
	}
	total := others * math.Exp(-best)
	for _, file := range s.Files {
		total += math.Exp(file.Score - best)
	}
	return 1 / total
}

// RankWithoutPrompt scores the files by what the user is doing, and puts the likeliest first.
func (s *Sheet) RankWithoutPrompt() {
	s.score(func(signal *Signal) float64 { return signal.WithoutPrompt }, Past)
	s.sort()
}

// score sums the evidence of some origins.
func (s *Sheet) score(weight func(*Signal) float64, origins ...Origin) {
	for _, file := range s.Files {
		file.Score = 0
		for i := range file.evidence {
			e := &file.evidence[i]
			if slices.Contains(origins, e.signal.Origin) {
				e.counted = e.strength * s.share(e.signal)
				file.Score += weight(e.signal) * e.counted
			}
		}
	}
}

// share is how much of a signal's strength counts.
func (s *Sheet) share(signal *Signal) float64 {
	switch {
	case signal.Origin >= Mentions || !s.Answered:
		return 1
	case signal.favoursSource():
		return 0.1
	}
	return 0.6
}

func (s *Sheet) sort() {
	slices.SortFunc(s.Files, func(a, b *File) int { return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Path, b.Path)) })
}

// WhenTyped is the score once letters of a name are typed. Those say much of the kind of file that is wanted, so less is left of the favour for source.
func (f *File) WhenTyped() float64 {
	const dropped = 0.8
	score := f.Score
	for _, e := range f.evidence {
		if e.signal.favoursSource() {
			score -= dropped * e.signal.Weight * e.counted
		}
	}
	return score
}

// Strength returns a signal's strength for the file.
func (f *File) Strength(signal *Signal) float64 {
	at, found := f.find(signal)
	if !found {
		return 0
	}
	return f.evidence[at].strength
}

func (f *File) find(signal *Signal) (int, bool) {
	return slices.BinarySearchFunc(f.evidence, signal.place, func(e evidence, place int) int { return e.signal.place - place })
}

// Reason says in a few words why the file is offered, or is empty.
func (f *File) Reason() string {
	// A reason is a notable share of the score. A likely file has one all the same.
	const notable, least, likely = 0.07, 0.5, 3
	strongest, most := "", 0.0
	for _, e := range f.evidence {
		score := e.signal.Weight * e.counted
		if e.reason != "" && score >= max(notable*f.Score, least) {
			return e.reason
		}
		if e.reason != "" && score > most {
			strongest, most = e.reason, score
		}
	}
	if f.Score < likely {
		return ""
	}
	return strongest
}

// Explain lists the strength that each signal counted with.
func (f *File) Explain() string {
	var parts []string
	for _, e := range f.evidence {
		if e.counted > 0 {
			parts = append(parts, fmt.Sprintf("%s %.3f", e.signal.Name, e.counted))
		}
	}
	return strings.Join(parts, ", ")
}
