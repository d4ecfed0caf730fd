package secret

import (
	"bytes"
	"iter"
	"slices"

	"github.com/mentionls/mentionls/internal/lazy"
)

// This file finds the values that are secrets because of a name further out: that of a list or
// a map, that of the file, or the kind of a Kubernetes object. Nothing is parsed, because the
// text may be a template, a hunk of a diff or a window of a large file.

// scalar is a value in a block. An element of a list has no name.
type scalar struct {
	name []byte
	value
	// isText says that it is a line of a text of several lines.
	isText bool
}

// block masks what a name is given in brackets or on the lines below, and reports whether its value has that form.
func (f *finder) block(name Span, after int, of label) bool {
	start := blanks.runEnd(f.text, after)
	if !opensBlock(f.text, start) {
		return false
	}
	for s := range f.scalarsAfter(name, start) {
		switch {
		case s.name == nil && s.isText:
			f.take(s.value, f.syntax.least(of))
		case s.name == nil:
			f.take(s.value, max(f.syntax.least(of), mixed))
		case of > vagueLabel && !isDescription(s.name):
			f.take(s.value, key)
		}
	}
	return true
}

// opensBlock reports whether a value that starts at an offset is in brackets or on the lines below.
func opensBlock(text []byte, start int) bool {
	first := byteAt(text, start)
	return !inLine[first] || first == '#' && blanks[text[start-1]] || first == '[' || first == '{' && !hasAt(text, start, "{{") || startsText(text, start)
}

// isDescription reports whether an entry tells something about the secrets beside it, as "username" and "client_id" do.
func isDescription(name []byte) bool {
	found := wordsOf(name)
	return len(found) > 0 && isDescribing(found[len(found)-1]) || slices.Contains(found, "public")
}

// startsText reports whether YAML's mark for a text of several lines, such as "|" or ">-", ends a line at an offset.
func startsText(text []byte, at int) bool {
	if first := byteAt(text, at); first != '|' && first != '>' {
		return false
	}
	next := byteAt(text, textOptions.runEnd(text, at+1))
	return !inLine[next] || next == '#'
}

var textOptions, listMarks = alphabetOf("+- \t" + digits), alphabetOf("- ")

// scalarsAfter yields the values of the block that a name opens at an offset.
func (f *finder) scalarsAfter(name Span, start int) iter.Seq[scalar] {
	const maxDepth = 8
	if f.inBlocks > maxDepth*len(f.text) || !opensBlock(f.text, start) {
		return func(func(scalar) bool) {}
	}
	if first := byteAt(f.text, start); first == '[' || first == '{' {
		return f.inBrackets(start)
	}
	lineStart := f.skipBack(startsLine, name.Start)
	if inLine[byteAt(f.text, lineStart-1)] || bytes.ContainsAny(f.text[lineStart:name.Start], "#/;*>") {
		return func(func(scalar) bool) {}
	}
	return f.indented(lineEnd(f.text, start)+1, name.Start-lineStart, startsText(f.text, start))
}

var inFlowWord = allBut(" \t\r\n,:[]{}\"'")

// inBrackets yields the values of JSON, or of YAML's form of it, up to the bracket that closes the one at an offset.
func (f *finder) inBrackets(start int) iter.Seq[scalar] {
	return func(yield func(scalar) bool) {
		var name []byte
		text, at := f.text, start
		for depth := 0; at < len(text) && (depth > 0 || at == start); {
			v := value{Span{at, inFlowWord.runEnd(text, at)}, true}
			switch c := text[at]; {
			case c == '[' || c == '{':
				depth, name = depth+1, nil
			case c == ']' || c == '}':
				depth--
			case quotes[c]:
				if end, missing := closingQuote(text, at+1, c); !missing {
					v, at = value{Span: Span{at + 1, end}}, end
				}
			}
			at = max(at+1, v.End)
			if v.Start == v.End {
				continue
			}
			if next := byteAt(text, blanks.runEnd(text, at)); next == ':' || next == '=' {
				name = v.in(text)
			} else if !yield(scalar{name: name, value: v}) {
				break
			}
		}
		f.inBlocks += at - start
	}
}

// indented yields the values of the lines from an offset on, for as long as they are indented past a column or are items of a list in it.
func (f *finder) indented(from, column int, isText bool) iter.Seq[scalar] {
	return func(yield func(scalar) bool) {
		// The lines further right than textColumn go on with the value of the entry called textName.
		text, textColumn := f.text, -1
		var textName []byte
		for ; from < len(text); from = lineEnd(text, from) + 1 {
			at := blanks.runEnd(text, from)
			f.inBlocks += lineEnd(text, at) + 1 - from
			indent := at - from
			if !inLine[byteAt(text, at)] || text[at] == '#' {
				continue
			}
			if indent < column || indent == column && (isText || !hasAt(text, at, "- ")) {
				break
			}
			if isText || textColumn >= 0 && indent > textColumn {
				line := bytes.TrimRight(text[at:lineEnd(text, at)], " \t\r")
				if !yield(scalar{textName, value{Span: Span{at, at + len(line)}}, true}) {
					break
				}
				continue
			}
			s, opensText := f.entryAt(at)
			textColumn, textName = -1, s.name
			if s.End > s.Start && (s.name != nil || opensText) {
				textColumn = listMarks.runEnd(text, at) - from
			}
			if !opensText && !yield(s) {
				break
			}
		}
	}
}

// entryAt reads the line of a block that starts at an offset: `name: value`, `name = value` or a value alone, perhaps after a dash.
func (f *finder) entryAt(at int) (s scalar, opensText bool) {
	text := f.text
	if hasAt(text, at, "- ") {
		at = blanks.runEnd(text, at+1)
	}
	name := Span{at, inEntryName.runEnd(text, at)}
	separator := blanks.runEnd(text, name.End)
	// The padding of base64 is no separator.
	if next := byteAt(text, separator+1); hasAt(text, separator, ":") && !inWord[next] || hasAt(text, separator, "=") && inLine[next] && next != '=' {
		s.name, at = bytes.Trim(name.in(text), `"'`), separator+1
	}
	s.value = f.valueAfter(at, true)
	if rest := f.restOfLine(s.Start); s.bare && rest.End > s.End+1 {
		s.Span = rest
	}
	if hasAt(text, s.Start, "#") && s.bare {
		s.End = s.Start
	}
	return s, startsText(text, blanks.runEnd(text, at))
}

var inEntryName = alphabetOf(digits + upperLetters + lowerLetters + `-_./"'`)

// kindOfObject matches the kind of a Kubernetes object, in YAML or JSON.
var kindOfObject = lazy.Pattern(`^kind"?:[ \t]*["']?(\w+)`)

// kubernetesData masks every literal under the data or stringData of a Secret, whose separator is at an offset.
func (f *finder) kubernetesData(name Span, at int) {
	if f.text[at] != ':' || string(name.in(f.text)) == "data" && !f.isInSecret(name) {
		return
	}
	for s := range f.scalarsAfter(name, blanks.runEnd(f.text, at+1)) {
		written := s.in(f.text)
		// A Secret holds no message or path that is not secret too.
		isStandIn := !bytes.ContainsAny(written, " ") && isStandIn(written)
		if len(written) > 0 && !isVariable(written) && !isFill(written) && !isStandIn {
			f.spans = append(f.spans, s.Span)
		}
	}
}

// isInSecret reports whether the object that has an entry also has "kind: Secret", before or after it.
func (f *finder) isInSecret(name Span) bool {
	if f.kinds == nil {
		f.kinds = f.findKinds()
	}
	// An object's entries share a column, and no line between them is further left, or parts two documents.
	next, _ := slices.BinarySearchFunc(f.kinds, name.Start, func(k objectKind, at int) int { return k.at - at })
	return slices.ContainsFunc(f.kinds[max(next-maxKindsAway, 0):min(next+maxKindsAway, len(f.kinds))], func(k objectKind) bool {
		return k.isSecret && f.areSiblings(min(k.at, name.Start), max(k.at, name.Start))
	})
}

// maxKindsAway allows for the kinds that an object's metadata names.
const maxKindsAway = 4

// objectKind is the place of an entry called "kind".
type objectKind struct {
	at       int
	isSecret bool
}

func (f *finder) findKinds() []objectKind {
	kinds := []objectKind{}
	if !bytes.Contains(f.text, []byte("Secret")) {
		return kinds
	}
	for at := range offsetsOf(f.text, "kind") {
		if match := kindOfObject().FindSubmatch(f.text[at:min(at+maxGap, len(f.text))]); match != nil && !alphanumeric[byteAt(f.text, at-1)] {
			kinds = append(kinds, objectKind{at, string(match[1]) == "Secret"})
		}
	}
	return kinds
}

// areSiblings reports whether the names at two offsets belong to one object.
func (f *finder) areSiblings(first, second int) bool {
	if second-first > maxObject {
		return false
	}
	between := f.text[first:second]
	if !bytes.ContainsAny(between, "\n") {
		return bytes.Count(between, []byte("{")) == bytes.Count(between, []byte("}")) && !bytes.Contains(between, []byte("},{"))
	}
	column := func(at int) int { return at - f.skipBack(inLine, at) }
	indent := column(first)
	if quotes[byteAt(f.text, first-1)] {
		indent--
	}
	for at := range offsetsOf(between, "\n") {
		start := first + at + 1
		content := blanks.runEnd(f.text, start)
		c := byteAt(f.text, content)
		if hasAt(f.text, content, "---") && content == start || content-start < indent && inLine[c] && c != '#' && !hasAt(f.text, content, "{{") {
			return false
		}
	}
	return column(first) == column(second)
}

// maxObject is the most that Kubernetes stores in one object.
const maxObject = 1 << 20

// findInStore masks the values of a file whose name says that they are secrets. Such a name is also given to
// templates, schemas and workflows. Those have phrases or a version of an API, and lose only what looks like a key.
func (f *finder) findInStore() {
	scalars := f.indented(0, -1, false)
	// JSON may start with a byte order mark or a comment.
	if start := bytes.IndexByte(f.text, '{'); start >= 0 && !hasAt(f.text, start, "{{") && len(bytes.Trim(f.text[f.startOfLine(start):start], "\ufeff \t[")) == 0 {
		scalars = f.inBrackets(start)
	}
	all := slices.Collect(scalars)
	least := words
	if slices.ContainsFunc(all, func(s scalar) bool {
		return !s.isText && isMessage(s.in(f.text)) && bytes.ContainsAny(s.in(f.text), " ") || slices.Contains([]string{"apiVersion", "$schema", "$ref"}, string(s.name))
	}) {
		least = key
	}
	for _, s := range all {
		if !isDescription(s.name) && (s.name != nil || !s.bare || s.isText || lookOf(s.in(f.text), true) >= mixed) {
			f.take(s.value, least)
		}
	}
}
