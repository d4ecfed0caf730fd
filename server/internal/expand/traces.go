package expand

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// This file attaches the functions that a trace names, and the code that a failing test is about.

const (
	maxFrames = 50
	// A frame in no function, or in one of over maxFunctionLines, gets the linesAround it.
	linesAround, maxFunctionLines = 10, 300
	// maxTests limits the tests whose subjects are looked for, maxSubjects those of each, and maxLookups the names that are tried in all.
	maxTests, maxSubjects, maxLookups = 8, 4, 40
)

// addTraces attaches the frames of the prompt and of the logs that it mentions, if that is wanted. It returns how many it left.
func (e *expander) addTraces(ctx context.Context, wanted bool) int {
	frames := e.resolver.Frames(ctx, strings.Join(slices.Concat([]string{e.prompt}, e.logs), "\n"))
	if !wanted {
		return len(frames)
	}
	attached := frames[:min(len(frames), maxFrames)]
	var tests []failingTest
	for _, frame := range attached {
		_, text, _ := e.view.Text(frame.File.Place()) // A file that is withheld gets its receipt when it is opened.
		lines := excerpt.Split(text)
		holder, _ := lines.HolderOf(e.fileOf(frame.File).Outline(ctx), frame.Line)
		if !holder.IsFunction || holder.Lines.EndLine-holder.Lines.StartLine > maxFunctionLines {
			holder.Lines = capabilities.Range{StartLine: max(frame.Line-linesAround, 1), EndLine: frame.Line + linesAround}
		}
		e.addEntry(ctx, mentionOf(frame), e.view.Item(frame.File, &holder.Lines))
		isKnown := func(t failingTest) bool { return t.File.Place() == frame.File.Place() && t.holder == holder }
		if (index.IsTest(frame.File.Path) || holder.IsInlineTest()) && len(tests) < maxTests && !slices.ContainsFunc(tests, isKnown) {
			tests = append(tests, failingTest{Frame: frame, text: text, lines: lines, holder: holder})
		}
	}
	lookups := map[string][]index.Definition{}
	for _, test := range tests {
		for _, subject := range test.subjects(ctx, lookups) {
			entry, err := test.File.Root.Lookup(subject.Path)
			if err != nil {
				continue
			}
			first := len(e.parts)
			e.addEntry(ctx, mentionOf(test.Frame), e.view.Item(view.Entry{Root: test.File.Root, Entry: entry}, view.Documented(subject.Symbol)))
			for _, p := range e.parts[first:] {
				p.note("the failing test uses " + subject.Qualified())
			}
		}
	}
	return len(frames) - len(attached)
}

func mentionOf(frame resolve.Frame) capabilities.Mention {
	return capabilities.Mention{Text: fmt.Sprintf("%s:%d", frame.File.Path, frame.Line)}
}

// failingTest is a frame in a test.
type failingTest struct {
	resolve.Frame
	// text and lines are its whole file.
	text   string
	lines  excerpt.Lines
	holder excerpt.Holder
}

// clue is a name that a test uses, and how likely it is to be that of its subject.
type clue struct {
	name   string
	weight float64
	// isMember says that it only follows a dot, so that it may belong to any type.
	isMember bool
}

// clues returns the names that the test calls, or is named after. Those nearest above the failing line come first.
func (t failingTest) clues() []clue {
	title, byName := strings.ToLower(strings.ReplaceAll(t.holder.Name+t.lines.At(t.holder.Signature.StartLine), "_", "")), map[string]clue{}
	for number := t.holder.Lines.StartLine; number <= t.holder.Lines.EndLine; number++ {
		line := excerpt.Clip(t.lines.At(number), 1000)
		for _, at := range identifier().FindAllStringIndex(line, -1) {
			name, before, after := line[at[0]:at[1]], line[:at[0]], line[at[1]:]
			c := clue{name: name, weight: 1 / (1 + float64(max(t.Line-number, 2*(number-t.Line)))/4), isMember: strings.HasSuffix(before, ".")}
			isInTitle := len(name) > 2 && strings.Contains(title, strings.ToLower(strings.ReplaceAll(name, "_", "")))
			isCalled := after != "" && strings.ContainsAny(after[:1], "(<{!") || strings.HasPrefix(after, "::")
			switch {
			case number == t.holder.Signature.StartLine, strings.Count(before, `"`)%2 == 1, !isCalled && !c.isMember && name[0] >= 'a':
				continue
			case isInTitle:
				c.weight += 2
			case !isCalled:
				c.weight /= 2
			}
			if earlier, ok := byName[name]; ok {
				c.weight, c.isMember = max(c.weight, earlier.weight), c.isMember && earlier.isMember
			}
			byName[name] = c
		}
	}
	var clues []clue
	for _, c := range byName {
		clues = append(clues, c)
	}
	slices.SortFunc(clues, func(a, b clue) int { return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.name, b.name)) })
	return clues
}

// ties says how well the test's file points to a definition: by its own name, by naming the definition's type or file, or by its folder.
func (t failingTest) ties(d index.Definition, c clue) (ties float64) {
	title, folder := filetype.Title(d.Path), path.Dir(d.Path)
	names := func(word string) bool { return index.Occurs([]byte(t.text), word) }
	if d.Path == t.File.Path || strings.EqualFold(strings.Trim(title, "_"), filetype.Subject(filetype.Title(t.File.Path))) {
		ties += 3
	}
	switch {
	case d.Container != "" && names(d.Container):
		ties += 2
	// Without a tie to its type, a method may be a library's of the same name. A bare name is no method at all.
	case d.Kind == "method" || d.Kind == "property":
		if ties == 0 || !c.isMember {
			return 0
		}
	case names(title):
		ties += 2
	case folder == path.Dir(t.File.Path) && !c.isMember, names(path.Base(folder)):
		ties += 1.5
	case !c.isMember:
		ties++
	}
	return ties
}

// subjects returns the definitions that the test most likely exercises. lookups holds those of the names that were tried.
func (t failingTest) subjects(ctx context.Context, lookups map[string][]index.Definition) []index.Definition {
	const maxNamesakes = 30
	type scored struct {
		index.Definition
		score float64
	}
	var found []scored
	clues := t.clues()
	for _, c := range clues[:min(len(clues), maxLookups/2)] {
		if _, tried := lookups[c.name]; !tried && len(lookups) < maxLookups {
			lookups[c.name], _, _ = t.File.Root.Definitions(ctx, c.name, true, false, maxNamesakes) // It fails only when the request has ended.
		}
		var best scored
		for _, d := range lookups[c.name] {
			isTest := index.IsTest(d.Path) || d.Container == "tests"
			if d.Name != c.name || d.Declaration || d.Kind == "heading" || isTest {
				continue
			}
			score := t.ties(d, c) * c.weight * index.Weight(d.Path)
			// A long class is seldom what one test is about, and its methods have their own clues.
			if d.EndLine-d.StartLine > maxFunctionLines {
				score /= 4
			}
			if score > best.score {
				best = scored{d, score}
			}
		}
		if best.score > 0 {
			found = append(found, best)
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	var subjects []index.Definition
	for _, each := range found[:min(len(found), maxSubjects)] {
		if each.score >= found[0].score/10 {
			subjects = append(subjects, each.Definition)
		}
	}
	return subjects
}
