package query

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	// longestHit is the most UTF-16 code units of a line that are shown.
	longestHit = 500
	// lead is how many of them come before the match, in a line that is cut.
	lead = 100
)

// shorten cuts a long line around its first span.
func (h *Hit) shorten() {
	if len(h.Text) <= longestHit || forward(h.Text, 0, longestHit) == len(h.Text) {
		return
	}
	from := 0
	if len(h.Spans) > 0 && forward(h.Text, 0, longestHit) < h.Spans[0].End {
		from = min(backward(h.Text, h.Spans[0].Start, lead), backward(h.Text, len(h.Text), longestHit))
	}
	to := forward(h.Text, from, longestHit)
	var spans []Span
	for _, s := range h.Spans {
		if s.Start < to && s.End > from {
			spans = append(spans, Span{max(s.Start, from) - from, min(s.End, to) - from})
		}
	}
	h.Text, h.Spans = strings.Clone(h.Text[from:to]), spans
}

func units(r rune) int {
	if r > 0xffff {
		return 2
	}
	return 1
}

// forward returns the offset that is at most count code units after at.
func forward(text string, at, count int) int {
	for i, r := range text[at:] {
		if count -= units(r); count < 0 {
			return at + i
		}
	}
	return len(text)
}

// backward returns the offset that is at most count code units before at.
func backward(text string, at, count int) int {
	for at > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		if count -= units(r); count < 0 {
			break
		}
		at -= size
	}
	return at
}

// lineCursor goes forward through the lines of a text.
type lineCursor struct {
	text   []byte
	passed int
}

// seek returns a line without its end. Its number is no less than the last one's.
func (c *lineCursor) seek(number int) []byte {
	for ; c.passed+1 < number; c.passed++ {
		_, c.text, _ = bytes.Cut(c.text, []byte{'\n'})
	}
	line, _, _ := bytes.Cut(c.text, []byte{'\n'})
	return bytes.TrimSuffix(line, []byte{'\r'})
}

// mark is a stretch of a line to show: Line from 1, the columns in bytes from 0.
type mark struct {
	line int
	Span
	tags []Tag
}

// hitsOf turns marks into one hit for each line, in the order of the text. It
// returns no more than a file may show, and the number of lines in all.
func hitsOf(text []byte, marks []mark) (hits []Hit, count int) {
	slices.SortStableFunc(marks, func(a, b mark) int {
		if a.line != b.line {
			return a.line - b.line
		}
		return a.Start - b.Start
	})
	lines := lineCursor{text: text}
	for i, m := range marks {
		isNew := i == 0 || m.line != marks[i-1].line
		if isNew {
			count++
		}
		if count > mostHits {
			continue
		}
		if isNew {
			hits = append(hits, Hit{Line: m.line, Text: string(lines.seek(m.line))})
		}
		hits[len(hits)-1].add(m)
	}
	for i := range hits {
		hits[i].shorten()
	}
	return hits, count
}

func (h *Hit) add(m mark) {
	span := Span{m.Start, min(m.End, len(h.Text))}
	if last := len(h.Spans) - 1; last >= 0 && span.Start < h.Spans[last].End {
		h.Spans[last].End = max(h.Spans[last].End, span.End)
	} else if span.Start < span.End && h.startsCharacter(span.Start) && h.startsCharacter(span.End) {
		h.Spans = append(h.Spans, span)
	}
	h.tag(m.tags...)
}

func (h *Hit) startsCharacter(at int) bool { return at == len(h.Text) || utf8.RuneStart(h.Text[at]) }

// tag adds the tags of kinds that the hit lacks.
func (h *Hit) tag(tags ...Tag) {
	for _, tag := range tags {
		if !slices.ContainsFunc(h.Tags, func(t Tag) bool { return t.Kind == tag.Kind }) {
			h.Tags = append(slices.Clip(h.Tags), tag)
		}
	}
}

func tagsOf(kind string, heuristic bool) []Tag {
	if heuristic && kind != tagHeuristic {
		return []Tag{{Kind: kind}, {Kind: tagHeuristic}}
	}
	return []Tag{{Kind: kind}}
}

func setContext(hits []Hit, symbols []outline.Symbol) {
	for i := range hits {
		if s, ok := outline.Enclosing(symbols, hits[i].Line); ok {
			hits[i].Context = qualified(s)
		}
	}
}

func qualified(s outline.Symbol) string {
	if s.Container == "" || s.Kind == outline.KindHeading {
		return s.Name
	}
	return s.Container + "." + s.Name
}
