// Package text holds the texts that name files: their positions, the mention that is being typed at a
// cursor, and the mentions of a part. It never touches the disk.
package text

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
)

// Position is a place in a text. Both parts count from 0, and Character counts UTF-16 code units.
type Position struct{ Line, Character uint32 }

// Before reports whether p comes before other.
func (p Position) Before(other Position) bool { return p.Compare(other) < 0 }

// Compare orders positions as [cmp.Compare] orders numbers.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Character, other.Character))
}

// Range is a stretch of a text, with the end excluded.
type Range struct{ Start, End Position }

// RangeAt converts a region of the protocol, which counts from 1.
func RangeAt(r capabilities.Region) Range {
	from1 := func(n int) uint32 { return uint32(min(n, math.MaxInt32) - 1) }
	return Range{Position{from1(r.Line), from1(r.Column)}, Position{from1(r.EndLine), from1(r.EndColumn)}}
}

// Region converts the range for the protocol.
func (r Range) Region() capabilities.Region {
	return capabilities.Region{Line: int(r.Start.Line) + 1, Column: int(r.Start.Character) + 1, EndLine: int(r.End.Line) + 1, EndColumn: int(r.End.Character) + 1}
}

// touches reports whether the ranges overlap or meet.
func (r Range) touches(other Range) bool {
	return !r.End.Before(other.Start) && !other.End.Before(r.Start)
}

// Text is an immutable text whose lines end in LF, CRLF or CR.
type Text struct {
	content string
	// starts holds the byte offset of each line.
	starts []int
	// marks holds a []mark for each long line that was asked about, by its number.
	marks sync.Map
}

// markGap is about how many bytes lie between two marks. It bounds the work of converting a position, however long its line is.
const markGap = 256

// mark is one place in a line, counted in bytes and in UTF-16 units.
type mark struct{ bytes, units int }

// markBefore returns the last mark in a line that is not past a place, which only isPast knows.
func (t *Text) markBefore(line int, isPast func(mark) bool) mark {
	if len(t.Line(line)) <= markGap {
		return mark{}
	}
	kept, known := t.marks.Load(line)
	if !known {
		kept, _ = t.marks.LoadOrStore(line, marksOf(t.Line(line)))
	}
	marks := kept.([]mark)
	return marks[sort.Search(len(marks), func(i int) bool { return isPast(marks[i]) })-1]
}

func marksOf(line string) []mark {
	marks, units := []mark{{}}, 0
	for at, r := range line {
		if at >= len(marks)*markGap {
			marks = append(marks, mark{at, units})
		}
		units += utf16.RuneLen(r)
	}
	return marks
}

// New indexes content.
func New(content string) *Text {
	return &Text{content: content, starts: appendStarts([]int{0}, content, 0, len(content))}
}

// appendStarts appends the start of each line that follows a line end in content[from:to].
func appendStarts(starts []int, content string, from, to int) []int {
	for i := from; i < to; i++ {
		if c := content[i]; c == '\n' || c == '\r' && !strings.HasPrefix(content[i:], "\r\n") {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func (t *Text) String() string { return t.content }

// Edit returns the text with a range replaced. Only the lines of the edit are scanned again.
func (t *Text) Edit(r Range, replacement string) *Text {
	a, b := t.Offset(r.Start), t.Offset(r.End)
	start, end := min(a, b), max(a, b)
	content := t.content[:start] + replacement + t.content[end:]
	growth := len(content) - len(t.content)

	// The byte before the edit is scanned too: a CR there may gain or lose its LF.
	from := max(start-1, 0)
	kept, _ := slices.BinarySearch(t.starts, from+1)
	moved, _ := slices.BinarySearch(t.starts, end+1)
	starts := append(make([]int, 0, len(t.starts)+1), t.starts[:kept]...)
	starts = appendStarts(starts, content, from, end+growth)
	for _, offset := range t.starts[moved:] {
		starts = append(starts, offset+growth)
	}
	return &Text{content: content, starts: starts}
}

// LineStart returns where a line starts, or the text's end for a line past the last.
func (t *Text) LineStart(line int) int {
	if line >= len(t.starts) {
		return len(t.content)
	}
	return t.starts[line]
}

// Line returns a line without its end.
func (t *Text) Line(line int) string {
	return strings.TrimRight(t.content[t.LineStart(line):t.LineStart(line+1)], "\r\n")
}

// lineOf returns the line that holds a byte offset.
func (t *Text) lineOf(offset int) int {
	next, _ := slices.BinarySearch(t.starts, offset+1)
	return next - 1
}

// Offset converts a position to bytes. One past the end of its line, or of the text, stands for that end.
func (t *Text) Offset(p Position) int {
	line := t.Line(int(p.Line))
	from := t.markBefore(int(p.Line), func(m mark) bool { return m.units > int(p.Character) })
	units := from.units
	for i, r := range line[from.bytes:] {
		units += utf16.RuneLen(r)
		if units > int(p.Character) {
			return t.LineStart(int(p.Line)) + from.bytes + i
		}
	}
	return t.LineStart(int(p.Line)) + len(line)
}

// position converts a byte offset to a position.
func (t *Text) position(offset int) Position {
	line := t.lineOf(offset)
	start := t.starts[line]
	from := t.markBefore(line, func(m mark) bool { return start+m.bytes > offset })
	return Position{Line: uint32(line), Character: uint32(from.units + UTF16Len(t.content[start+from.bytes:offset]))}
}

// RangeOf converts a stretch of bytes to a range.
func (t *Text) RangeOf(start, end int) Range { return Range{t.position(start), t.position(end)} }

// RangeOfSpan converts a span of the protocol.
func (t *Text) RangeOfSpan(span capabilities.Span) Range {
	w := walker{rest: t.content}
	return Range{w.advanceTo(span.Start), w.advanceTo(span.End)}
}

// Span converts a range for the protocol.
func (t *Text) Span(r Range) capabilities.Span {
	return capabilities.Span{Start: UTF16Len(t.content[:t.Offset(r.Start)]), End: UTF16Len(t.content[:t.Offset(r.End)])}
}

// LineCount counts the lines, without the empty one after a final line end.
func (t *Text) LineCount() int {
	if t.starts[len(t.starts)-1] == len(t.content) {
		return len(t.starts) - 1
	}
	return len(t.starts)
}

// UTF16Len counts the code units that a text has in UTF-16.
func UTF16Len(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// walker turns UTF-16 offsets into positions. For offsets that rise, it reads its text once.
type walker struct {
	rest     string
	units    int
	position Position
}

func (w *walker) advanceTo(units int) Position {
	for w.units < units && w.rest != "" {
		r, size := utf8.DecodeRuneInString(w.rest)
		w.rest = w.rest[size:]
		w.units += utf16.RuneLen(r)
		w.position.Character += uint32(utf16.RuneLen(r))
		if r == '\n' || r == '\r' && !strings.HasPrefix(w.rest, "\n") {
			w.position = Position{Line: w.position.Line + 1}
		}
	}
	return w.position
}

// fencesBefore returns the lines before line that may open or close a fenced
// block, and a blank one. A part of the text reads after them as it does in the whole.
func (t *Text) fencesBefore(line int) string {
	before := t.content[:t.LineStart(line)]
	var lines []int
	for _, fence := range [...]string{"```", "~~~"} {
		for at := 0; at < len(before); {
			next := strings.Index(before[at:], fence)
			if next < 0 {
				break
			}
			found := t.lineOf(at + next)
			lines, at = append(lines, found), t.LineStart(found+1)
		}
	}
	slices.Sort(lines)
	var fences strings.Builder
	for _, found := range slices.Compact(lines) {
		fences.WriteString(t.Line(found))
		fences.WriteString("\n\n")
	}
	return fences.String()
}

// End returns the position after the last character.
func (t *Text) End() Position { return t.position(len(t.content)) }
