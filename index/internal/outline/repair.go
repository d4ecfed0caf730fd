//go:build cgo

package outline

import "bytes"

// repair compares the outline of a tree that has syntax errors with that of the heuristics.
// An error comes from unfinished code, or from syntax that is newer than the grammar. It can
// hide a definition, end one early, or make one swallow the next. The heuristics go by
// indentation and brackets, so they are not misled in the same way. What the grammar read
// without an error stays. Whatever is taken from the heuristics is tagged as theirs.
func (o *outliner) repair(guessed []Symbol) {
	type key struct {
		line int
		name string
	}
	// intact marks the lines of the symbols that parsed without an error.
	intact, byName, hasSymbol := make([]bool, len(o.lines)+1), map[key]int{}, map[int]bool{}
	for i, s := range o.found {
		byName[key{s.Line, lastPart(s.Name)}], hasSymbol[s.Line] = i, true
		for line := s.StartLine; line <= s.EndLine && !o.damaged[i]; line++ {
			intact[line] = true
		}
	}
	// replaced has the names of the symbols that the heuristics supplied.
	replaced := map[string]bool{}
	for i, guess := range guessed {
		at, known := byName[key{guess.Line, lastPart(guess.Name)}]
		switch {
		case !known && !intact[guess.Line] && !hasSymbol[guess.Line] && !o.assigned[[2]string{guess.Container, guess.Name}]:
			o.found, replaced[guess.Name] = append(o.found, guess), true
		case !known:
		case o.damaged[at] && !o.hasPlausibleLines(o.found[at], guessed[i:]):
			o.found[at], replaced[guess.Name] = guess, true
		case replaced[guess.Container] && o.found[at].Container != guess.Container:
			// The grammar read this symbol well, but had lost the type around it.
			s := &o.found[at]
			s.Kind, s.Container, s.Depth, s.Heuristic = memberKind(s.Kind, KindClass), guess.Container, guess.Depth, true
		}
	}
}

// hasPlausibleLines reports whether the grammar's lines can be believed for a symbol with an
// error in it. guessed starts with the heuristics' view of the same symbol.
func (o *outliner) hasPlausibleLines(s Symbol, guessed []Symbol) bool {
	guess := guessed[0]
	for _, later := range guessed[1:] {
		if later.Line > s.EndLine {
			break
		} else if later.Line > guess.EndLine && o.indent(later.Line) <= o.indent(s.StartLine) {
			return false // it swallowed the next definition
		}
	}
	if s.EndLine == guess.EndLine {
		// It may have started with the end of the statement before.
		return s.StartLine >= guess.StartLine || !bytes.HasSuffix(bytes.TrimSpace(o.line(s.StartLine)), []byte(";"))
	}
	last := bytes.TrimSpace(o.line(s.EndLine))
	return len(last) > 0 && isCloser(last, false) && o.indent(s.EndLine) == o.indent(s.StartLine)
}

func (o *outliner) line(number int) []byte {
	start := o.lines[number-1]
	return o.code[start:lineEnd(o.code, start)]
}

func (o *outliner) indent(line int) int {
	start := o.lines[line-1]
	return skipSpace(o.code, start) - start
}
