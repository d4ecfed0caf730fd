package expand

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// This file finds the code that a failing test is about: what the test calls, and what the likeliest of that calls in turn.
// Each name in the test is a clue. A definition of that name scores the clue's weight, times how well the test's file points to it.

const (
	// maxSubjects limits the definitions that are taken from one function, maxClues the names that are tried of it, and maxLookups those of a whole prompt.
	maxSubjects, maxClues, maxLookups = 3, 16, 64
	// A type of over maxTypeLines stands for its constructor, since its methods have their own clues.
	maxTypeLines = 60
)

// subject is a definition that a failing test exercises.
type subject struct {
	index.Symbol
	file  view.Entry
	score float64
	// user says, for the model, what leads to it.
	user string
}

// subjectFinder serves one prompt.
type subjectFinder struct {
	*expander
	// lookups holds the definitions of the names that were tried.
	lookups map[string][]index.Definition
}

func (f subjectFinder) subjectsOf(ctx context.Context, test caller) []subject {
	clues := test.clues()
	subjects := f.callees(ctx, test, clues, "the failing test")
	// What the test is about may be set up outside it.
	isInSubjectFile := func(s subject) bool { return isTestOf(test.File.Path, s.file.Path) }
	if !slices.ContainsFunc(subjects, isInSubjectFile) {
		subjects = append(subjects, f.callees(ctx, test, f.cluesOfFile(ctx, test), "the failing test's file")...)
	}
	if len(subjects) == 0 {
		return nil
	}
	best := subjects[max(slices.IndexFunc(subjects, isInSubjectFile), 0)]
	inner := f.callerAt(ctx, resolve.Frame{File: best.file, Line: best.Line})
	inner.holder.Lines = *view.Lines(best.Symbol)
	clues = inner.clues()
	for i := range clues {
		clues[i].weight = 1 // No line of it is known to matter more.
	}
	// A method of one word, such as join, is nearly always a library's.
	clues = slices.DeleteFunc(clues, func(c clue) bool { return !c.isCalled || c.isMember && len(wordsOf(c.name)) == 1 })
	return append(subjects, f.callees(ctx, inner, clues, best.Qualified())...)
}

// clue is a name that a function uses, and how likely it is to be that of its subject.
type clue struct {
	name   string
	weight float64
	// isMember says that it only follows another value's dot, so that it may belong to any type.
	isMember, isCalled bool
}

// clues returns the names that the function calls, or is named after. Those nearest above the frame's line come first.
func (c caller) clues() []clue {
	folded := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	title, byName := folded(c.holder.Name+c.lines.At(c.holder.Signature.StartLine)), map[string]clue{}
	for number := max(c.holder.Lines.StartLine, c.holder.Signature.StartLine); number <= c.holder.Lines.EndLine; number++ {
		line := excerpt.Clip(c.lines.At(number), 1000)
		for _, at := range identifier().FindAllStringIndex(line, -1) {
			name, before, after := line[at[0]:at[1]], line[:at[0]], line[at[1]:]
			next := clue{
				name: name, weight: 1 / (1 + float64(max(c.Line-number, 2*(number-c.Line)))/4),
				isMember: strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "self.") && !strings.HasSuffix(before, "this."),
				isCalled: after != "" && strings.ContainsAny(after[:1], "(<{!") || strings.HasPrefix(after, "::"),
			}
			switch isQuoted := strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1; {
			case isQuoted, strings.HasSuffix("."+c.holder.Name, "."+name), !next.isCalled && !next.isMember && name[0] >= 'a':
				continue
			case len(name) > 2 && strings.Contains(title, folded(name)):
				next.weight += 2
			}
			if !next.isCalled {
				next.weight /= 4
			}
			if earlier, ok := byName[name]; ok {
				next = clue{name, max(next.weight, earlier.weight), next.isMember && earlier.isMember, next.isCalled || earlier.isCalled}
			}
			byName[name] = next
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b clue) int { return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.name, b.name)) })
}

// cluesOfFile returns the names that a test's file uses of the file that it is named after.
func (f subjectFinder) cluesOfFile(ctx context.Context, test caller) (clues []clue) {
	root, name := test.File.Root, stemOfSubject(test.File.Path)+path.Ext(test.File.Path)
	for _, entry := range root.Named(name) {
		if entry.Folder || entry.Path == test.File.Path || !isTestOf(test.File.Path, entry.Path) {
			continue
		}
		for _, symbol := range f.fileOf(view.Entry{Root: root, Entry: entry}).Outline(ctx) {
			if symbol.Container == "" && (symbol.Kind == "function" || symbol.Kind == "class") && index.Occurs(test.text, symbol.Name) {
				clues = append(clues, clue{name: symbol.Name, weight: 1})
			}
		}
	}
	// A file with many such names does not say which is meant.
	if len(clues) > maxSubjects {
		return nil
	}
	return clues
}

func stemOfSubject(test string) string {
	return filetype.Subject(strings.TrimSuffix(path.Base(test), path.Ext(test)))
}

// isTestOf reports whether a test is in a file, or is named after it. Every folder may have an index.ts, so that must be the test's own.
func isTestOf(test, file string) bool {
	name := path.Base(file)
	if filetype.IsEntryFile(strings.ToLower(name)) && path.Dir(file) == path.Dir(test) {
		return strings.HasPrefix(name, stemOfSubject(test)+".")
	}
	return test == file || strings.EqualFold(strings.Trim(filetype.Title(file), "_"), stemOfSubject(test))
}

// ties says how well the function's file points to a definition: by its own name, by naming the definition's type or file, or by its folder.
func (c caller) ties(d index.Definition, by clue) (ties float64) {
	folder, isMember := path.Dir(d.Path), d.Kind == "method" || d.Kind == "property"
	if isTestOf(c.File.Path, d.Path) {
		ties += 3
	}
	switch {
	case d.Container != "" && index.Occurs([]byte(c.holder.Name+c.lines.Numbered(c.holder.Lines)), d.Container):
		ties += 3
	case d.Container != "" && index.Occurs(c.text, d.Container):
		ties += 1.5
	// Without a tie to its type, a method may be a library's of the same name.
	case isMember:
		return 0
	case index.Occurs(c.text, filetype.Title(d.Path)):
		ties += 2
	case folder == path.Dir(c.File.Path) && !by.isMember, index.Occurs(c.text, path.Base(folder)):
		ties += 1.5
	case by.isCalled && !by.isMember:
		ties++
	}
	return ties
}

// callees returns the definitions that a function most likely means by some clues, the best first.
func (f subjectFinder) callees(ctx context.Context, c caller, clues []clue, user string) (found []subject) {
	const maxNamesakes = 30
	root := c.File.Root
	for _, by := range clues[:min(len(clues), maxClues)] {
		if _, tried := f.lookups[by.name]; !tried && len(f.lookups) < maxLookups {
			f.lookups[by.name], _, _ = root.Definitions(ctx, by.name, true, false, maxNamesakes) // It fails only when the request has ended.
		}
		var best subject
		for _, d := range f.lookups[by.name] {
			isTest := index.IsTest(d.Path) || excerpt.Holder{Name: d.Qualified()}.IsInlineTest()
			if d.Name != by.name || d.Declaration || d.Kind == "heading" || isTest {
				continue
			}
			entry, err := root.Lookup(d.Path)
			if score := c.ties(d, by) * by.weight * index.Weight(d.Path); err == nil && score > best.score {
				best = subject{d.Symbol, view.Entry{Root: root, Entry: entry}, score, user}
			}
		}
		if best.score > 0 && f.narrow(ctx, &best) {
			found = append(found, best)
		}
	}
	slices.SortStableFunc(found, func(a, b subject) int { return cmp.Compare(b.score, a.score) })
	found = found[:min(len(found), maxSubjects)]
	return slices.DeleteFunc(slices.Clone(found), func(s subject) bool { return s.score < found[0].score/8 })
}

// narrow has a long type stand for its constructor. It reports whether anything is left to show.
func (f subjectFinder) narrow(ctx context.Context, s *subject) bool {
	if s.Kind == "function" || s.Kind == "method" || s.EndLine-s.StartLine <= maxTypeLines {
		return true
	}
	for _, member := range f.fileOf(s.file).Outline(ctx) {
		if member.Container == s.Name && slices.Contains([]string{"__init__", "constructor", "initialize", "init", "new", "__construct", s.Name}, member.Name) {
			// Making an object is more often a test's set-up than its subject.
			s.Symbol, s.score = member, s.score/4
			return true
		}
	}
	return false
}
