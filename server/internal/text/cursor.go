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

// Partial is a mention that is being typed.
type Partial struct {
	// Typed runs from the @ to the cursor.
	Typed string
	// Query is Typed without its @, quotes and escapes.
	Query string
	// Range is what a completion replaces: Typed, and a closing quote that the editor paired.
	Range Range
	// Quoted says that the cursor is inside quotes, where punctuation cannot end the mention.
	Quoted bool
}

// PartialAt returns the mention that is being typed at the cursor, if there is one.
// It reads only the cursor's line, so the caller must also ask [Text.InFence].
func (t *Text) PartialAt(cursor Position) (Partial, bool) {
	line := t.Line(int(cursor.Line))
	column := t.Offset(cursor) - t.LineStart(int(cursor.Line))
	from := max(0, column-reach)
	for from < column && !utf8.RuneStart(line[from]) {
		from++
	}
	before, after := line[from:column], line[column:min(len(line), column+reach)]
	if !strings.Contains(before, "@") {
		return Partial{}, false
	}
	typed, ok := typedBefore(before, after)
	if !ok {
		return Partial{}, false
	}
	end := Position{cursor.Line, uint32(UTF16Len(line[:column]))}
	partial := Partial{Typed: typed, Range: Range{Position{end.Line, end.Character - uint32(UTF16Len(typed))}, end}}
	partial.Query, partial.Quoted = queryOf(typed)
	if partial.Quoted && strings.HasPrefix(after, `"`) {
		partial.Range.End.Character++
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

// Around returns the text around a range, without the range's own. The text just before it comes last, since that says most about it.
func (t *Text) Around(r Range) string {
	start, end := t.Offset(r.Start), t.Offset(r.End)
	before, after := t.content[max(0, start-contextBefore):start], t.content[end:min(len(t.content), end+contextAfter)]
	if after = strings.TrimSpace(after); after != "" {
		after += "\n\n"
	}
	return strings.ToValidUTF8(after+before, "") // The limits may cut a character in two.
}

// typedBefore adds an ending to whatever is at the cursor, bare or quoted, and asks the
// scanner whether that makes a mention. Completion and parsing therefore never disagree.
func typedBefore(before, after string) (string, bool) {
	const finish = `x"`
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
