package grep

import (
	"bytes"
	"context"
	"errors"
	"math/bits"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/disk"
)

// margin is how many bytes of a long line are kept on each side of its first match.
const margin = 2048

// Line is a matching line, without its line end.
type Line struct {
	Number int
	// Text is the whole line, or of a very long one the part around the first match.
	Text string
}

// Limits bound a scan.
type Limits struct {
	// Keep is how many lines to return, and Count how many to count.
	Keep, Count int
}

// Matches is what a scan found.
type Matches struct {
	Lines []Line
	Count int
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// scanner holds the state of one scan.
type scanner struct {
	reader    reader
	pattern   *Pattern
	automaton *automaton
	limits    Limits
	found     Matches

	line int // how many lines came before the text at hand
	// A line that spans chunks carries its state and its last bytes from one to the next.
	midLine bool
	state   state
	tail    []byte
}

// Scan returns the lines of file that match. A binary file has none. If filter
// is not nil it is that of the file as it is now, and spares reading the blocks
// that cannot match.
func (p *Pattern) Scan(ctx context.Context, file *disk.File, filter *Filter, limits Limits) (Matches, error) {
	s := scanners.Get().(*scanner)
	s.pattern, s.automaton, s.limits, s.line, s.midLine = p, p.automata.Get().(*automaton), limits, 0, false
	defer func() {
		p.automata.Put(s.automaton)
		s.pattern, s.automaton, s.found = nil, nil, Matches{}
		scanners.Put(s)
	}()
	var err error
	if filter == nil {
		err = s.scanWhole(ctx, file)
	} else if filter.HasText() {
		err = s.scanBlocks(ctx, file, filter)
	}
	if errors.Is(err, disk.ErrBinary) {
		return Matches{}, nil
	}
	return s.found, err
}

func (s *scanner) scanWhole(ctx context.Context, file *disk.File) error {
	start, err := s.reader.open(ctx, file)
	if err != nil {
		return err
	}
	return s.reader.chunks(ctx, start, file.Stamp.Size, bufferSize, func(c chunk) bool {
		s.scan(c)
		return true // even with enough lines, since a NUL further on would void them
	})
}

func (s *scanner) scanBlocks(ctx context.Context, file *disk.File, filter *Filter) error {
	s.reader.resume(file, filter.format)
	if filter.blocks == nil {
		return s.reader.chunks(ctx, int64(filter.start), file.Stamp.Size, bufferSize, s.scan)
	}
	for i := range filter.groups {
		first := i * groupSize
		// Neighbours that pass are read together.
		for passing := s.pattern.trigrams.passing(&filter.groups[i]); passing != 0 && !s.full(); {
			from := bits.TrailingZeros64(passing)
			to := from + bits.TrailingZeros64(^(passing >> from))
			passing = passing >> to << to
			before := block{offset: int64(filter.start)}
			if first+from > 0 {
				before = filter.blocks[first+from-1]
			}
			s.line = before.line
			if err := s.reader.chunks(ctx, before.offset, filter.blocks[first+to-1].offset, bufferSize, s.scan); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scanner) full() bool { return s.found.Count >= s.limits.Count }

// scan takes the next chunk, and reports whether more lines are wanted.
func (s *scanner) scan(c chunk) bool {
	if s.full() {
		return false
	}
	text := c.text
	if s.midLine || c.unfinished {
		var part []byte
		part, text, _ = bytes.Cut(text, []byte{'\n'})
		s.scanPartOfLine(part, c.unfinished)
	}
	s.scanLines(text)
	return !s.full()
}

func (s *scanner) scanPartOfLine(part []byte, unfinished bool) {
	if !s.midLine {
		s.state, s.tail = lineStart, s.tail[:0]
	}
	if s.state != matched {
		var at int
		s.state, at = s.feedPart(part, unfinished)
		at += len(s.tail)
		s.tail = append(s.tail, part...)
		if s.state == matched || !unfinished && s.automaton.endsInMatch(s.state) {
			s.record(s.tail, at)
		}
		s.tail = append(s.tail[:0], around(s.tail, len(s.tail))...)
	}
	s.midLine = unfinished
	if !unfinished {
		s.line++
	}
}

// feedPart knows what the automaton cannot: that a CR at the end of an unfinished part ends no line.
func (s *scanner) feedPart(part []byte, unfinished bool) (state, int) {
	next, at := s.automaton.feed(s.state, part)
	if next != matched && unfinished && bytes.HasSuffix(part, []byte{'\r'}) {
		next = s.automaton.step(next, '\r')
	}
	return next, at
}

func (s *scanner) scanLines(text []byte) {
	prefilter := s.pattern.prefilter(text, s.reader.format.plain)
	counted := 0
	for from := 0; from < len(text) && !s.full(); {
		to := len(text)
		if prefilter.active {
			at := prefilter.next(from)
			if at == len(text) {
				break
			}
			from, to = lineAround(text, from, at)
		}
		last, at := s.automaton.feed(lineStart, text[from:to])
		if last == matched || text[to-1] != '\n' && s.automaton.endsInMatch(last) {
			at += from
			from, to = lineAround(text, from, at)
			s.line += bytes.Count(text[counted:from], []byte{'\n'})
			counted = from
			s.record(bytes.TrimSuffix(text[from:to], []byte{'\n'}), at-from)
		}
		from = to
	}
	s.line += bytes.Count(text[counted:], []byte{'\n'})
}

// lineAround returns the bounds, with its line end, of the line that holds at. A line starts at from.
func lineAround(text []byte, from, at int) (start, end int) {
	start = from + bytes.LastIndexByte(text[from:at], '\n') + 1
	if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
		return start, at + length + 1
	}
	return start, len(text)
}

func (s *scanner) record(line []byte, matchEnd int) {
	s.found.Count++
	if len(s.found.Lines) < s.limits.Keep {
		line = bytes.TrimSuffix(line, []byte{'\r'})
		// A plain file may have been written to since it was opened.
		text := strings.ToValidUTF8(string(around(line, matchEnd)), "\ufffd")
		s.found.Lines = append(s.found.Lines, Line{s.line + 1, text})
	}
}

// around returns the whole characters within the margin of at.
func around(line []byte, at int) []byte {
	from, to := max(at-margin, 0), min(at+margin, len(line))
	for from < to && !utf8.RuneStart(line[from]) {
		from++
	}
	for to < len(line) && !utf8.RuneStart(line[to]) {
		to++
	}
	return line[from:to]
}

// prefilter finds the places in one text that a match may be near.
type prefilter struct {
	active  bool
	pattern *Pattern
	text    []byte
	ahead   [maxNeedles]int // one more than where each needle is next
}

func (p *Pattern) prefilter(text []byte, plain bool) prefilter {
	return prefilter{active: (p.sequence != nil || p.needles != nil) && (plain || !foldsToASCII(text)), pattern: p, text: text}
}

// next returns the first such place at or after from, or the text's length.
func (f *prefilter) next(from int) int {
	if f.pattern.sequence != nil {
		return f.pattern.sequence.index(f.text, from)
	}
	first := len(f.text)
	for i, n := range f.pattern.needles {
		if f.ahead[i] <= from {
			f.ahead[i] = n.index(f.text, from) + 1
		}
		first = min(first, f.ahead[i]-1)
	}
	return first
}
