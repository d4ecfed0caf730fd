package query

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/model"
)

const (
	// maxHitUnits is the most UTF-16 code units of a line that are shown.
	maxHitUnits = 500
	// leadUnits is how many of them come before the match, in a line that is cut.
	leadUnits = 100
)

// lineSpan is a stretch of a line in bytes, with the end excluded.
type lineSpan struct{ Start, End int }

// hit is a matching line. Its text is valid UTF-8, with no line end.
type hit struct {
	Line    int
	Text    string
	Spans   []lineSpan
	Tags    []capabilities.Tag
	Context string
}

// The kinds of tag, beside those of [outline.Use].
const (
	tagText      = "text"
	tagDef       = "def"
	tagFuzzy     = "fuzzy"
	tagHeuristic = "heuristic"
	tagBM25      = "bm25"
	tagSem       = string(model.Sem)
	tagRerank    = string(model.Rerank)
	tagPath      = "path"
)

// public returns the hit as the protocol has it, with its spans in UTF-16 code units.
func (h *hit) public() capabilities.Hit {
	spans := make([]capabilities.Span, len(h.Spans))
	at, passed := 0, 0
	unitsTo := func(end int) int {
		for _, r := range h.Text[at:end] {
			passed += utf16.RuneLen(r)
		}
		at = end
		return passed
	}
	for i, s := range h.Spans {
		spans[i] = capabilities.Span{Start: unitsTo(s.Start), End: unitsTo(s.End)}
	}
	return capabilities.Hit{Line: h.Line, Text: h.Text, Spans: spans, Tags: append([]capabilities.Tag{}, h.Tags...), Context: h.Context}
}

// shorten cuts a long line around its first span.
func (h *hit) shorten() {
	if len(h.Text) <= maxHitUnits || forward(h.Text, 0, maxHitUnits) == len(h.Text) {
		return
	}
	from := 0
	if len(h.Spans) > 0 && forward(h.Text, 0, maxHitUnits) < h.Spans[0].End {
		from = min(backward(h.Text, h.Spans[0].Start, leadUnits), backward(h.Text, len(h.Text), maxHitUnits))
	}
	to := forward(h.Text, from, maxHitUnits)
	var spans []lineSpan
	for _, s := range h.Spans {
		if s.Start < to && s.End > from {
			spans = append(spans, lineSpan{max(s.Start, from) - from, min(s.End, to) - from})
		}
	}
	h.Text, h.Spans = strings.Clone(h.Text[from:to]), spans
}

// forward returns the offset that is at most count code units after at.
func forward(text string, at, count int) int {
	for i, r := range text[at:] {
		count -= utf16.RuneLen(r)
		if count < 0 {
			return at + i
		}
	}
	return len(text)
}

// backward returns the offset that is at most count code units before at.
func backward(text string, at, count int) int {
	for at > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		count -= utf16.RuneLen(r)
		if count < 0 {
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
	lineSpan
	tags []capabilities.Tag
}

// hitsOf turns marks into one hit for each line, in the order of the text. It
// returns no more than a file may show, and the number of lines in all.
func hitsOf(text []byte, marks []mark) (hits []hit, count int) {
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
		if count > maxHits {
			continue
		}
		if isNew {
			hits = append(hits, hit{Line: m.line, Text: string(lines.seek(m.line))})
		}
		hits[len(hits)-1].add(m)
	}
	for i := range hits {
		hits[i].shorten()
	}
	return hits, count
}

func (h *hit) add(m mark) {
	added := lineSpan{m.Start, min(m.End, len(h.Text))}
	if last := len(h.Spans) - 1; last >= 0 && added.Start < h.Spans[last].End {
		h.Spans[last].End = max(h.Spans[last].End, added.End)
	} else if added.Start < added.End && h.startsCharacter(added.Start) && h.startsCharacter(added.End) {
		h.Spans = append(h.Spans, added)
	}
	h.tag(m.tags...)
}

func (h *hit) startsCharacter(at int) bool { return at == len(h.Text) || utf8.RuneStart(h.Text[at]) }

// tag adds the tags of kinds that the hit lacks.
func (h *hit) tag(tags ...capabilities.Tag) {
	for _, tag := range tags {
		if !slices.ContainsFunc(h.Tags, func(t capabilities.Tag) bool { return t.Kind == tag.Kind }) {
			h.Tags = append(slices.Clip(h.Tags), tag)
		}
	}
}

func tagsOf(kind string, heuristic bool) []capabilities.Tag {
	if heuristic && kind != tagHeuristic {
		return []capabilities.Tag{{Kind: kind}, {Kind: tagHeuristic}}
	}
	return []capabilities.Tag{{Kind: kind}}
}

func setContext(hits []hit, symbols []outline.Symbol) {
	for i := range hits {
		if s, ok := outline.Enclosing(symbols, hits[i].Line); ok {
			hits[i].Context = qualified(s)
		}
	}
}

func qualified(s outline.Symbol) string {
	if s.Kind == outline.KindHeading {
		return s.Name
	}
	return s.Qualified()
}
