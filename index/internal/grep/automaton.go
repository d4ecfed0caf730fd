package grep

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// state is an offset into the automaton's table, or one of the values below.
type state int32

const (
	lineStart state = 0
	unknown   state = -1
	matched   state = -2

	// edge stands for the character before a line, and the one after it.
	edge rune = -1
	// maxStates and maxWideSteps bound an automaton's memory to a few megabytes.
	maxStates    = 2048
	maxWideSteps = 1 << 16
)

// automaton decides whether lines match, at one table look-up a byte. It is a
// DFA whose states are made as the text reaches them. Package regexp has none,
// and is some twenty times slower.
type automaton struct {
	program *syntax.Prog
	table   []state // 256 steps for each state
	wide    map[wideStep]state
	states  []threads
	known   map[string]state

	visited []bool // scratch for advance
	stack   []uint32
}

// threads are the instructions that wait for a character, after one like previous.
type threads struct {
	waiting  []uint32
	previous rune
}

// wideStep is a step that the table cannot hold.
type wideStep struct {
	from state
	on   rune
}

func newAutomaton(program *syntax.Prog) *automaton {
	a := &automaton{program: program, visited: make([]bool, len(program.Inst))}
	a.forget()
	return a
}

func (a *automaton) forget() {
	a.table, a.states = a.table[:0], a.states[:0]
	a.wide, a.known = map[wideStep]state{}, map[string]state{}
	a.intern(threads{previous: edge})
}

// feed runs from s over text, which may hold many lines. If one matches, it
// returns matched and the position just after the earliest end of a match.
func (a *automaton) feed(s state, text []byte) (state, int) {
	for at := 0; ; {
		table := a.table
		for ; at < len(text); at++ {
			next := table[int(s)+int(text[at])]
			if next < 0 {
				break
			}
			s = next
		}
		if at == len(text) {
			return s, at
		}
		r, size := utf8.DecodeRune(text[at:])
		if r != '\r' || at+1 < len(text) && text[at+1] != '\n' {
			s = a.step(s, r)
			if s == matched {
				return s, at
			}
		}
		at += size
	}
}

// endsInMatch reports whether a line matches if it ends in state s.
func (a *automaton) endsInMatch(s state) bool { return s == matched || a.step(s, '\n') == matched }

func (a *automaton) step(from state, r rune) state {
	// A carriage return stays out of the table, since it may be part of a line end.
	narrow := r < utf8.RuneSelf && r != '\r'
	if narrow {
		if to := a.table[from+state(r)]; to != unknown {
			return to
		}
	} else if to, ok := a.wide[wideStep{from, r}]; ok {
		return to
	}
	current := a.states[from/256]
	if len(a.states) >= maxStates || len(a.wide) >= maxWideSteps {
		a.forget()
		from = a.intern(current)
	}
	to := a.advance(current, r)
	if narrow {
		a.table[from+state(r)] = to
	} else {
		a.wide[wideStep{from, r}] = to
	}
	return to
}

// advance works out one step from the program. A match may start anywhere, so
// every step also starts a new thread.
func (a *automaton) advance(from threads, r rune) state {
	if r == '\n' {
		r = edge
	}
	holds := syntax.EmptyOpContext(from.previous, r)
	next := threads{previous: ' '}
	if syntax.IsWordChar(r) {
		next.previous = 'a'
	}
	clear(a.visited)
	a.stack = append(append(a.stack[:0], from.waiting...), uint32(a.program.Start))
	for len(a.stack) > 0 {
		pc := a.stack[len(a.stack)-1]
		a.stack = a.stack[:len(a.stack)-1]
		if a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			a.stack = append(a.stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			a.stack = append(a.stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				a.stack = append(a.stack, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				next.waiting = append(next.waiting, inst.Out)
			}
		}
	}
	if r == edge {
		return lineStart
	}
	slices.Sort(next.waiting)
	next.waiting = slices.Compact(next.waiting)
	return a.intern(next)
}

func (a *automaton) intern(t threads) state {
	key := []byte{byte(t.previous)}
	for _, pc := range t.waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	s, ok := a.known[string(key)]
	if !ok {
		s = state(len(a.table))
		a.known[string(key)] = s
		a.states = append(a.states, t)
		for range 256 {
			a.table = append(a.table, unknown)
		}
	}
	return s
}
