package secret

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/lazy"
)

// This file finds the names that have a value beside them.

const (
	// maxName limits a name, and maxGap what stands between it and its value.
	maxName, maxGap = 128, 48
	// minLiteral is the length of the shortest quoted text that can look like a key.
	minLiteral = 8
)

// finder collects the secrets that a name gives away in one text.
type finder struct {
	text   []byte
	syntax Syntax
	spans  []Span
	// inBlocks counts the bytes of the blocks that were searched. Blocks nest, so a limit on it keeps the time linear.
	inBlocks int
	// kinds lists the kinds of the Kubernetes objects in the text, once they are needed.
	kinds []objectKind
}

// value is the place of what a name is given, without its quotes.
type value struct {
	Span
	bare bool
}

// take masks a value if it looks enough like a secret.
func (f *finder) take(v value, least look) bool {
	found := least != never && lookOf(v.in(f.text), v.bare) >= least
	if found {
		f.spans = append(f.spans, v.Span)
	}
	return found
}

var (
	quotes = alphabetOf("\"'`")
	// inLiteral holds the bytes of a key in quotes. A pattern or a struct's tag has others.
	inLiteral = allBut(" \t\r\n\x00\x1b\"'`\\")
	// closesName holds what may stand between a name and its separator, as in `["key"] =` or `KEY ?=`.
	closesName = alphabetOf(" \t\"'`]?:*")
	// joins holds what may stand between a name and a literal, as in `key: &str = "` or `("key", "`.
	joins = alphabetOf(" \t\"'`=:>([],|?&*@{")
	// joinsLines also holds what ends one entry and starts the next.
	joinsLines = alphabetOf(" \t\"'`=:><([],{/\r\n")
	// startsLine holds what may stand before a name that is the first thing on its line.
	startsLine = alphabetOf(" \t-#/;*>")
)

// nameEndingAt returns the name that ends at an offset, which may be empty.
func (f *finder) nameEndingAt(end int) Span {
	from := max(end-maxName, 0)
	start := from + dotted.runStart(f.text[from:], end-from)
	if start < end && byteAt(f.text, start-1) == '\\' {
		start++ // The first letter belongs to an escape such as \n.
	}
	return Span{start, end}
}

// skipBack returns the offset before a short run of an alphabet that ends at another.
func (f *finder) skipBack(of *alphabet, end int) int {
	from := max(end-maxGap, 0)
	return from + of.runStart(f.text[from:], end-from)
}

// startOfLine returns where the line of an offset starts, or how far back a long one is looked at.
func (f *finder) startOfLine(at int) int {
	from := max(at-maxJudged, 0)
	return from + bytes.LastIndexByte(f.text[from:at], '\n') + 1
}

// labelBefore judges the nearest name before an offset, going past the words for types and the like.
// An entry called "value" or "default" belongs to the name before it, even on an earlier line.
func (f *finder) labelBefore(at int) label {
	const maxFillers = 3
	gap := joins
	for range maxFillers + 1 {
		name := f.nameEndingAt(f.skipBack(gap, at))
		switch text := name.in(f.text); {
		case isValueName(text), hasAt(f.text, name.Start-len("</"), "</key>"): // A plist has <key>NAME</key> before each value.
			gap = joinsLines
		case len(text) > len("default") || !filler.fits(strings.ToLower(string(text))):
			found := labelOf(text)
			// After a comma the literal may just be the next element of a list.
			if found < keyLabel && gap == joins && bytes.IndexByte(f.text[name.End:at], ',') >= 0 && !capitalized.holdsAll(text) {
				return noLabel
			}
			// A function such as shortcutKey("…") mostly takes what it makes a key of.
			if found == likelyLabel && byteAt(f.text, name.End) == '(' {
				return vagueLabel
			}
			return found
		}
		at = name.Start
	}
	return noLabel
}

func isValueName(name []byte) bool {
	return string(name) == "value" || string(name) == "Value" || string(name) == "default"
}

// findAssignments finds `name = value`, `name: value` and `<name>value`.
func (f *finder) findAssignments() {
	for _, separator := range [...]string{":", "="} {
		for at := range offsetsOf(f.text, separator) {
			if last := len(f.spans) - 1; last < 0 || at < f.spans[last].Start || at >= f.spans[last].End {
				f.assignment(at)
			}
		}
	}
	if f.syntax != Source {
		for end := range offsetsOf(f.text, "</") {
			f.element(end)
		}
	}
}

// assignment looks at the name before a separator, and the value after it.
func (f *finder) assignment(at int) {
	text := f.text
	next := byteAt(text, at+1)
	// In source, a value with no quotes is a literal only inside a string or a comment, which writes `name=value` or `name: value`.
	if next == '=' || next == ':' || f.syntax == Source && (!dotted[byteAt(text, at-1)] || text[at] == '=' && !inWord[next]) {
		return
	}
	name := f.nameEndingAt(f.skipBack(closesName, at))
	written := name.in(text)
	of := labelOf(written)
	switch {
	case f.syntax == Source:
	case isValueName(written):
		of = f.labelBefore(at)
	case string(written) == "data" || string(written) == "stringData":
		f.kubernetesData(name, at)
	}
	inQuery := text[at] == '=' && name.End == at && strings.IndexByte("?&;", byteAt(text, name.Start-1)) >= 0 && bytes.IndexByte(written, '.') < 0
	if inQuery && string(written) == "sig" {
		of = likelyLabel
	}
	if of == noLabel || byteAt(text, at-1) == ':' && text[at] == ':' || string(written) == "PASS" && text[at] == ':' {
		return
	}
	inExpansion := hasAt(text, name.Start-len("${"), "${")
	switch {
	case inExpansion && (next == '?' || next == '+'):
		return
	case text[at] == ':' && dotted[next] && name.End == at && !inExpansion && !f.isFirstOnLine(name) && !bytes.Contains(written, []byte("-")):
		return // In "token:read" the colon joins the parts of one word. A header's name has hyphens.
	case of == vagueLabel && byteAt(text, name.Start-1) == ' ' && letters[byteAt(text, name.Start-2)] && text[at] == ':':
		return // In "Public key: …" the word before it tells which key.
	}
	start := at + 1
	if inExpansion && next == '-' || next == '>' && text[at] == '=' {
		start++
	}
	least := f.syntax.least(of)
	if inQuery && of == passwordLabel {
		least = words // A connection string is a setting, wherever it stands.
	} else if inQuery && of == keyLabel {
		least = min(least, shortKey)
	}
	if f.syntax == Source && !inQuery {
		f.bareInSource(start, least)
	} else if !f.block(name, start, of) {
		f.setting(name, start, of, least)
	}
}

// setting masks the value that starts after an offset on the line of its name.
func (f *finder) setting(name Span, after int, of label, least look) {
	ownLine := f.isFirstOnLine(name)
	v := f.valueAfter(after, ownLine)
	written, rest := v.in(f.text), f.restOfLine(v.Start)
	// In `PASSWORD=sesame psql` a command follows the value. In `password: Enter a name` the value is a phrase.
	isVariable := capitalized.holdsAll(name.in(f.text))
	endsAtSpace := v.Start == after && (isVariable || !ownLine)
	switch {
	case v.bare && !endsAtSpace && blanks[byteAt(f.text, v.End)] && rest.End > v.End:
		if !f.take(v, max(least, mixed)) && ownLine && of == passwordLabel {
			f.take(value{rest, true}, least)
		}
	case of == passwordLabel:
		f.take(v, least)
	case bytes.ContainsAny(written, " "), len(written) < minLiteral && decimal.holdsAll(written):
		// Only a password may be a phrase or a short number.
	case !isVariable && mayNameAnObject(name.in(f.text)) && objectName().Match(written):
	default:
		f.take(v, least)
	}
}

// objectName matches the name by which a cluster or a CI service refers to a stored secret, as in `secret: web-tls`.
var objectName = lazy.Pattern(`^[a-z]+(?:[-_][a-z]+)+$`)

// mayNameAnObject accepts "secret" and "tlsSecret", but not "client_secret", whose value is the secret itself.
func mayNameAnObject(name []byte) bool {
	found := wordsOf(name)
	return len(found) > 0 && found[len(found)-1] == "secret" && !slices.ContainsFunc(found[:len(found)-1], secretKey.fits)
}

// bareInSource masks a value with no quotes of its own, as in a comment or a command in a string. Most such values are identifiers.
func (f *finder) bareInSource(after int, least look) {
	const minLength = 12
	v := f.valueAfter(after, false)
	if written := v.in(f.text); v.bare && len(written) >= minLength && !bytes.ContainsAny(written, "()[]{}<>*&$@,%") && !member().Match(written) && !hasLabelWord(written) {
		f.take(v, max(least, key))
	}
}

// isFirstOnLine reports whether only a list's dash, a comment's mark or `export` comes before a name, and no open quote.
func (f *finder) isFirstOnLine(name Span) bool {
	start := name.Start
	if quotes[byteAt(f.text, start-1)] && byteAt(f.text, name.End) == f.text[start-1] {
		start--
	} else if hasAt(f.text, start-len("export "), "export ") {
		start -= len("export ")
	}
	return !inLine[byteAt(f.text, f.skipBack(startsLine, start)-1)]
}

// restOfLine returns what is left of a line, without a comment.
func (f *finder) restOfLine(from int) Span {
	line := f.text[from:inLine.runEnd(f.text[:min(len(f.text), from+maxJudged)], from)]
	line, _, _ = bytes.Cut(line, []byte(" #"))
	return Span{from, from + len(bytes.TrimRight(line, " \t\\"))}
}

// schemes are the words that stand before the credential in an Authorization header.
var schemes = [...]string{"bearer ", "basic ", "token ", "apikey ", "bot "}

// valueAfter reads a quoted text or a word. A word that has its line to itself may hold any punctuation.
func (f *finder) valueAfter(after int, ownLine bool) value {
	text := f.text
	start := blanks.runEnd(text, after)
	// YAML lets an anchor or a type come first.
	if end := dotted.runEnd(text, min(start+2, len(text))); (hasAt(text, start, "&") || hasAt(text, start, "!!")) && start > after && blanks[byteAt(text, end)] {
		start = blanks.runEnd(text, end)
	}
	v := value{bare: true}
	if quote := byteAt(text, start); quotes[quote] {
		start++
		if hasAt(text, start, string([]byte{quote, quote})) {
			start = lineGap.runEnd(text, start+2)
		}
		v.End, v.bare = closingQuote(text, start, quote)
	}
	for _, scheme := range schemes {
		if end := start + len(scheme); end <= len(text) && strings.EqualFold(string(text[start:end]), scheme) && (v.bare || end <= v.End) {
			start = end
		}
	}
	v.Start = start
	if v.bare {
		v.End = wordEnd(text, start, ownLine)
	}
	return v
}

// closingQuote returns the offset of the quote that ends a text on its line. missing says that there is none.
func closingQuote(text []byte, from int, quote byte) (end int, missing bool) {
	for at := from; at < len(text) && inLine[text[at]]; at++ {
		if text[at] == quote {
			return at, false
		}
		if text[at] == '\\' && quote == '"' {
			at++
		}
	}
	return 0, true
}

// wordEnd returns where a bare value ends. Beside other entries, that is also at a quote or before the next entry.
func wordEnd(text []byte, start int, ownLine bool) int {
	end := start
	for ; end < len(text) && inWord[text[end]]; end++ {
		c := text[end]
		if !ownLine && (quotes[c] || c == '\\' || c == '<' && end > start || hasAt(text, end, ")](")) || end-start > maxJudged && (!base64[c] && !dotted[c] || c == '=') {
			break
		}
		if c == '&' || c == ';' || c == ',' {
			name := dotted.runEnd(text, end+1)
			if name > end+1 && (byteAt(text, name) == '=' || !ownLine && byteAt(text, name) == ':' || !ownLine && c == ';' && blanks[byteAt(text, name)]) {
				break
			}
		}
	}
	word := bytes.TrimRight(text[start:end], ",;")
	if !ownLine && !bytes.ContainsAny(word, "([{") {
		word = bytes.TrimRight(word, ")]}&.,;")
	}
	return start + len(word)
}

// findLiterals finds each quoted text that looks like a key, and has a secret's name before it in whatever syntax.
func (f *finder) findLiterals() {
	for _, quote := range [...]string{`"`, "'", "`"} {
		for at := range offsetsOf(f.text, quote) {
			end := inLiteral.runEnd(f.text, at+1)
			// A quote straight after a word ends a text, unless the word is a prefix such as Python's b.
			opens := !dotted[byteAt(f.text, at-1)] || !dotted[byteAt(f.text, at-2)] && !quotes[byteAt(f.text, at-2)]
			endsEmptyText := byteAt(f.text, at-1) == quote[0] && byteAt(f.text, at-2) != quote[0]
			if end-at > minLiteral && byteAt(f.text, end) == quote[0] && opens && !endsEmptyText && !joins[f.text[at+1]] {
				f.take(value{Span: Span{at + 1, end}}, Source.least(f.labelBefore(at)))
			}
		}
	}
}

// lineEnd returns the offset of the line feed at or after an offset, or the text's length.
func lineEnd(text []byte, from int) int {
	if found := bytes.IndexByte(text[from:], '\n'); found >= 0 {
		return from + found
	}
	return len(text)
}
