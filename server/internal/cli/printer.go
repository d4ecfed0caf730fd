package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/mentionls/mentionls/capabilities"
)

// style is a parameter of the terminal's Select Graphic Rendition sequence.
type style string

// The styles. Those of a path, a line number and a match are ripgrep's.
const (
	stylePath  style = "35"
	styleLine  style = "32"
	styleMatch style = "1;31"
	styleFaint style = "2"
)

// printer buffers one output stream. A failed write is remembered, and returned by flush.
type printer struct {
	buffer   *bufio.Writer
	terminal bool
	colour   bool
}

func newPrinter(w io.Writer) *printer {
	terminal := isTerminal(w)
	return &printer{
		buffer:   bufio.NewWriter(w),
		terminal: terminal,
		colour:   terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p *printer) flush() error { return p.buffer.Flush() }

// line prints parts as they are, so whatever is not our own text must come from visible or paint.
func (p *printer) line(parts ...string) {
	for _, part := range parts {
		_, _ = p.buffer.WriteString(part)
	}
	_ = p.buffer.WriteByte('\n')
}

// json prints value on one line, with every control character escaped: JSON itself lets DEL and the C1 controls through.
func (p *printer) json(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("encoding the result: %w", err)
	}
	p.line(escape(strings.TrimSuffix(text.String(), "\n"), "", `\u%04x`))
	return nil
}

// paint returns text, made visible, in a style.
func (p *printer) paint(s style, text string) string {
	if !p.colour || text == "" {
		return visible(text)
	}
	return "\x1b[" + string(s) + "m" + visible(text) + "\x1b[0m"
}

// highlight returns text, made visible, with the spans painted as matches.
func (p *printer) highlight(text string, spans []capabilities.Span) string {
	if !p.colour {
		return visible(text)
	}
	units := utf16.Encode([]rune(text))
	var painted strings.Builder
	at := 0
	for _, span := range spans {
		start, end := max(span.Start, at), min(span.End, len(units))
		if start < end {
			painted.WriteString(visible(string(utf16.Decode(units[at:start]))))
			painted.WriteString(p.paint(styleMatch, string(utf16.Decode(units[start:end]))))
			at = end
		}
	}
	return painted.String() + visible(string(utf16.Decode(units[at:])))
}

// visible spells out each control character but the tab, so that a name or a
// line stays on one line and cannot command a terminal. It applies to pipes
// too, since most of them end at one.
func visible(text string) string { return escape(text, "\t", `\x%02x`) }

// escape formats each control character that keep lacks, and each byte that is not UTF-8.
func escape(text, keep, format string) string {
	var escaped []byte
	copied := 0
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		malformed := r == utf8.RuneError && size == 1
		if malformed {
			r = rune(text[at])
		}
		if malformed || unicode.IsControl(r) && !strings.ContainsRune(keep, r) {
			escaped = fmt.Appendf(append(escaped, text[copied:at]...), format, r)
			copied = at + size
		}
		at += size
	}
	return string(escaped) + text[copied:]
}
