package text

import (
	"strings"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities/mention"
)

const (
	// reach is how far from the cursor, in bytes, its line is read. It keeps a query within the protocol's limit.
	reach = 4096
	// contextBefore and contextAfter are how many bytes around a mention count as its prompt.
	contextBefore = 4096
	contextAfter  = 1024
)

// FullWidthAt is the @ of a CJK keyboard. It opens the list too, though no agent reads it.
const FullWidthAt = "＠"

// Partial is a mention that is being typed.
type Partial struct {
	// Typed runs from the @ to the cursor.
	Typed string
	// Query is Typed without its @, quotes and escapes.
	Query string
	// Range is what a completion replaces at the least: Typed, and a closing quote that the editor paired.
	Range Range
	// Written is the text of Range, with a plain @.
	Written string
	// Quoted says that the cursor is inside quotes, where punctuation cannot end the mention.
	Quoted bool
	// Before and After are the line's text on each side of Range.
	Before, After string
}

// Beside returns the text of a range's first line before it, and that of its last line after it.
func (t *Text) Beside(r Range) (before, after string) {
	start, end := t.Offset(r.Start), t.Offset(r.End)
	lineEnd := t.LineStart(int(r.End.Line)) + len(t.Line(int(r.End.Line)))
	before, after = t.content[max(start-reach, t.LineStart(int(r.Start.Line))):start], t.content[end:min(end+reach, lineEnd)]
	for before != "" && !utf8.RuneStart(before[0]) {
		before = before[1:]
	}
	return before, after
}

// PartialAt returns the mention that is being typed at the cursor, if there is one.
// It reads only the cursor's line, so the caller must also ask [Text.InFence].
func (t *Text) PartialAt(cursor Position) (Partial, bool) {
	before, after := t.Beside(Range{cursor, cursor})
	typed, ok := typedBefore(before, after)
	plain := typed
	if at := strings.LastIndex(before, FullWidthAt); at >= 0 && !ok {
		outer, inner := before[:at], before[at+len(FullWidthAt):]
		plain, ok = typedBefore(outer+"@"+inner, after)
		ok, typed = ok && plain == "@"+inner, FullWidthAt+inner
	}
	if !ok {
		return Partial{}, false
	}
	end := t.Offset(cursor)
	partial := Partial{Typed: typed, Written: plain, Range: t.RangeOf(end-len(typed), end), Before: before[:len(before)-len(typed)], After: after}
	partial.Query, partial.Quoted = queryOf(plain)
	if partial.Quoted && strings.HasPrefix(after, `"`) {
		partial.Range.End.Character++
		partial.Written, partial.After = plain+`"`, after[1:]
	}
	return partial, true
}

// InFence reports whether a line lies in a fenced code block. It reads all the text above the line.
func (t *Text) InFence(line uint32) bool {
	const probe = "@x"
	text := t.fencesBefore(int(line)) + probe
	tokens := mention.Scan(text)
	return len(tokens) == 0 || tokens[len(tokens)-1].End != len(text)
}

// Around returns the text around a range, without the range's own, as a prompt. A prompt's first line and its end say most
// about it, so what follows the range goes after the first line.
func (t *Text) Around(r Range) string {
	start, end := t.Offset(r.Start), t.Offset(r.End)
	before, after := t.content[max(0, start-contextBefore):start], strings.TrimSpace(t.content[end:min(len(t.content), end+contextAfter)])
	if after != "" {
		first := strings.IndexByte(before, '\n') + 1
		before = before[:first] + after + "\n\n" + before[first:]
	}
	return strings.ToValidUTF8(before, "") // The limits may cut a character in two.
}

// typedBefore adds an ending to whatever is at the cursor, bare or quoted, and asks the
// scanner whether that makes a mention. Completion and parsing therefore never disagree.
func typedBefore(before, after string) (string, bool) {
	const finish = `x"`
	if !strings.Contains(before, "@") {
		return "", false
	}
	text := before + finish + " " + after
	for _, token := range mention.Scan(text) {
		if token.Start >= len(before) || text[token.Start] != '@' {
			continue
		}
		if token.End == len(before)+len(finish) || token.End <= len(before) && entersFolder(text[token.Start:token.End], before[token.End:]) {
			return before[token.Start:], true
		}
	}
	return "", false
}

// entersFolder reports whether more goes on from a quoted folder. Accepting
// @"my docs/" leaves the cursor after the quote, and typing on must work from there.
func entersFolder(token, more string) bool {
	bare := "@x" + more
	return strings.HasPrefix(token, `@"`) && strings.HasSuffix(token, `/"`) && mention.Scan(bare)[0].End == len(bare)
}

// queryOf unquotes a typed mention, and reports whether its quote is still open.
func queryOf(typed string) (query string, open bool) {
	rest, open := strings.CutPrefix(typed[len("@"):], `"`)
	var out strings.Builder
	for i := 0; i < len(rest); i++ {
		escapable := ` "`
		if open {
			escapable = `\"`
		}
		switch {
		case rest[i] == '\\' && i+1 < len(rest) && strings.IndexByte(escapable, rest[i+1]) >= 0:
			i++
			out.WriteByte(rest[i])
		case rest[i] == '"' && open:
			open = false
		default:
			out.WriteByte(rest[i])
		}
	}
	return out.String(), open
}
