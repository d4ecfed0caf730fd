// Package grep finds the lines of a file that match a pattern, and keeps most
// files from being read at all.
//
// Three tests run in turn. Each costs more than the one before, and none can
// lose a match. A trigram [Filter] rules out blocks of a file without reading
// them. A prefilter then looks for text that every match must hold. Only the
// lines that pass go to an automaton, which decides.
package grep

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"sync"
)

// Options say how a pattern's text is read.
type Options struct {
	// Literal takes the text as it stands, not as RE2.
	Literal bool
	// Word keeps only the matches that no ASCII letter, digit or underscore touches.
	Word          bool
	CaseSensitive bool
}

// Pattern is a compiled search. It is safe for concurrent use.
type Pattern struct {
	regexp   *regexp.Regexp // its first group is the match proper
	program  *syntax.Prog
	word     bool
	trigrams *trigramQuery // nil if any block may match
	needles  []needle
	sequence *classSequence // used if there are no needles
	automata sync.Pool
}

// Compile prepares a search for the lines that text matches.
func Compile(text string, options Options) (*Pattern, error) {
	flags := syntax.Perl
	if options.Literal {
		flags |= syntax.Literal
	}
	if !options.CaseSensitive {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(text, flags)
	if err != nil {
		return nil, err
	}
	// The tree's own spelling cannot break out of the group, as an open \Q would.
	source := "(" + tree.String() + ")"
	if options.Word {
		source = `(?:^|\W)` + source + `(?:\W|$)`
	}
	p := &Pattern{word: options.Word}
	if p.regexp, err = regexp.Compile(source); err != nil {
		return nil, err
	}
	if p.program, err = compileProgram(source); err != nil {
		return nil, fmt.Errorf("compiling the pattern: %w", err)
	}
	required := analyze(tree).requirement()
	p.trigrams = required.trigrams()
	texts := required.needles()
	p.sequence = bestSequence(tree, shortest(texts))
	if p.sequence == nil {
		for _, text := range texts {
			p.needles = append(p.needles, newNeedle(text))
		}
	}
	p.automata.New = func() any { return newAutomaton(p.program) }
	return p, nil
}

func compileProgram(source string) (*syntax.Prog, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return syntax.Compile(tree.Simplify())
}

// Spans returns the start and end of each match in one line, leaving out empty ones.
func (p *Pattern) Spans(line string) [][2]int {
	var spans [][2]int
	if !p.word {
		for _, match := range p.regexp.FindAllStringIndex(line, -1) {
			if match[0] < match[1] {
				spans = append(spans, [2]int(match))
			}
		}
		return spans
	}
	// Neighbours share the character between them, so each search starts on it again.
	for at := 0; at < len(line); {
		match := p.regexp.FindStringSubmatchIndex(line[at:])
		if match == nil {
			break
		}
		if match[2] == match[3] {
			at += max(match[1], 1)
			continue
		}
		spans = append(spans, [2]int{at + match[2], at + match[3]})
		at += match[3]
	}
	return spans
}

// Matches reports whether one line matches.
func (p *Pattern) Matches(line string) bool {
	a := p.automata.Get().(*automaton)
	defer p.automata.Put(a)
	last, _ := a.feed(lineStart, []byte(line))
	return a.endsInMatch(last)
}
