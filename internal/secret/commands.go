package secret

import (
	"bytes"
	encoding "encoding/base64"
	"strings"
	"unicode"
)

// findInCommands finds the values that only a space parts from their names: in headers, flags and directives.
func (f *finder) findInCommands() {
	text := f.text
	for at := range offsetsOf(text, "Bearer ") {
		f.bareInSource(at+len("Bearer "), key)
	}
	for at := range offsetsOf(text, "Basic ") {
		v := Span{at + len("Basic "), base64.runEnd(text, at+len("Basic "))}
		login, err := encoding.StdEncoding.AppendDecode(nil, v.in(text))
		if _, password, ok := bytes.Cut(login, []byte(":")); err == nil && ok && !bytes.ContainsFunc(login, isUnprintable) && lookOf(password, false) >= words {
			f.spans = append(f.spans, v)
		}
	}
	if f.syntax == Source {
		return
	}
	for at := range offsetsOf(text, " -") {
		flag := Span{at + 1, dotted.runEnd(text, at+1)}
		if byteAt(text, flag.End) != ' ' || hasAt(text, flag.End, " -") {
			continue
		}
		v := f.valueAfter(flag.End, false)
		if name := string(flag.in(text)); name == "-u" || name == "--user" {
			if colon := bytes.IndexByte(v.in(text), ':'); colon >= 0 && bytes.Contains(text[f.startOfLine(at):at+1], []byte("curl ")) {
				v.Start += colon + 1
				f.take(v, f.syntax.least(passwordLabel))
			}
		} else if strings.HasPrefix(name, "--") {
			f.take(v, max(f.syntax.least(labelOf(flag.in(text))), mixed))
		}
	}
	f.findDirectives()
}

func isUnprintable(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) }

// findDirectives finds the lines that are a name and a value, as in `requirepass sesame` and a Dockerfile's `ENV DB_PASSWORD sesame`.
func (f *finder) findDirectives() {
	text := f.text
	for line := range linesOf(text) {
		at, least := blanks.runEnd(text, line.Start), mixed
		for _, keyword := range [...]string{"ENV ", "setenv ", "set -x ", "set -gx "} {
			if hasAt(text, at, keyword) {
				at, least = at+len(keyword), words
			}
		}
		name := Span{at, dotted.runEnd(text, at)}
		if !blanks[byteAt(text, name.End)] || !mayBeLabel(name.in(text)) {
			continue
		}
		if string(name.in(text)) == "requirepass" || bytes.ContainsAny(name.in(text), ".") {
			least = words
		}
		if v := f.valueAfter(name.End, true); v.End+len(`";`) >= f.restOfLine(v.Start).End && !joins[byteAt(text, v.Start)] {
			f.take(v, max(f.syntax.least(labelOf(name.in(text))), least))
		}
	}
}
