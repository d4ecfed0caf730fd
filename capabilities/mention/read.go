package mention

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
)

// Reading is one way to take a reference apart.
type Reading struct {
	// Path is unquoted and unescaped, and otherwise as written.
	Path string
	// Place is the text after the path, such as "#L5-10". It gives Range or Symbol.
	Place  string
	Range  *capabilities.Range
	Symbol string
	// Trailing counts the bytes at the end of the text that this reading takes for punctuation.
	Trailing int
}

// Reference is a mention, or a path as a tool or a person wrote it.
type Reference struct {
	// Mention says that it began with an @, or was a link.
	Mention bool
	Quoted  bool
	Link    bool
	// Readings run from the most literal to the least. Only the files on disk
	// can tell which is meant: a name may end in "?", or hold "#12".
	Readings []Reading
	// Likeliest is the reading to go by when none of them names a file.
	Likeliest Reading
}

// Read takes a reference apart. It accepts every dialect. Text that holds no
// path, such as a link to the web, has no readings.
func Read(text string) Reference {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	if trimmed := strings.TrimRightFunc(text, unicode.IsSpace); !strings.HasSuffix(trimmed, `\`) {
		text = trimmed
	}
	reference := readForm(text)
	if inner := unwrap(text); inner != text && !reference.Quoted && !reference.Link {
		literal := reference.Readings
		reference = readForm(inner)
		reference.Readings = append(literal, reference.Readings...)
	}
	return reference
}

// unwrap drops the opening quotes and brackets whose partners end the text.
func unwrap(text string) string {
	tail := text[len(trimAllPunctuation(text)):]
	for {
		r, size := utf8.DecodeRuneInString(text)
		at := strings.IndexRune(dialect.Openers, r)
		if at < 0 {
			return text
		}
		partner, _ := utf8.DecodeRuneInString(dialect.Closers[at:])
		if _, _, link := cutLink(text); link || !strings.ContainsRune(tail, partner) {
			return text
		}
		text = text[size:]
	}
}

func readForm(text string) Reference {
	if target, length, ok := cutLink(text); ok {
		return readTarget(target, len(text)-length)
	}
	if strings.HasPrefix(text, "file://") {
		return readTarget(trimAllPunctuation(text), 0)
	}
	body, at := strings.CutPrefix(text, "@")
	if strings.HasPrefix(body, `"`) {
		if end := closingQuote(body); end > 0 {
			return readQuoted(dialect.Unescape(body[1:end], escapesInQuotes), body[end+1:], at)
		}
	}
	reference := readBare(body)
	reference.Mention = at
	if at && body != "" {
		// A path may itself start with an @, as a scoped package's folder does.
		reference.Readings = append(reference.Readings, readBare(text).Readings...)
	}
	return reference
}

// add appends the readings of text as it stands and with its place peeled off, and returns the last.
func (r *Reference) add(text string, trailing int) Reading {
	reading := Reading{Path: text, Trailing: trailing}
	r.Readings = append(r.Readings, reading)
	peeled, ok := peelPlace(text)
	// In "a:7:2-3" the name may be "a:7".
	if at := strings.LastIndexByte(text, ':'); at > len(peeled.Path) {
		if last, ok := peelPlace("x" + text[at:]); ok && last.Path == "x" {
			last.Path, last.Trailing = text[:at], trailing
			r.Readings = append(r.Readings, last)
		}
	}
	if ok {
		reading, reading.Trailing = peeled, trailing
		r.Readings = append(r.Readings, reading)
	}
	return reading
}

func readQuoted(inside, after string, at bool) Reference {
	reference := Reference{Mention: at, Quoted: true}
	if inside == "" {
		return reference
	}
	place := trimAllPunctuation(after)
	if strings.HasSuffix(place, "(") && strings.HasPrefix(after[len(place):], ")") {
		place += ")"
	}
	if peeled, ok := peelPlace(inside + place); ok && peeled.Path == inside {
		inside, after = inside+place, after[len(place):]
	}
	reference.Likeliest = reference.add(inside, len(after))
	if !at && strings.HasPrefix(inside, "@") {
		// A mention that a sentence put in quotes.
		mention := readForm(inside)
		mention.Quoted, mention.Readings = true, append(reference.Readings, mention.Readings...)
		return mention
	}
	return reference
}

// readBare reads text whole, and then with one mark of punctuation fewer at a time.
func readBare(text string) Reference {
	const maxMarks = 8
	var reference Reference
	settled := false
	for rest, marks := text, 0; rest != ""; marks++ {
		shorter := trimPunctuation(rest)
		// In "see @src/." the dot ends the sentence.
		if (marks < maxMarks || shorter == rest) && !strings.HasSuffix(rest, "/.") {
			trailing := len(text) - len(rest)
			if unescaped := dialect.Unescape(rest, escapesOutsideQuotes); unescaped != rest {
				// Escaped as for a shell, or else a Windows path: try both.
				reading := reference.add(unescaped, trailing)
				if isUNC := strings.HasPrefix(rest, `\\`); !isUNC {
					// An escaped mark at the end is part of the name.
					reference.settle(&settled, reading, shorter == rest || strings.HasSuffix(shorter, `\`))
				}
			}
			reference.settle(&settled, reference.add(rest, trailing), shorter == rest)
		}
		if shorter == rest {
			break
		}
		rest = shorter
	}
	return reference
}

// settle makes reading the likeliest if it is the first that no punctuation clings to.
func (r *Reference) settle(settled *bool, reading Reading, bare bool) {
	if !*settled && (bare || reading.Range != nil || strings.HasSuffix(reading.Path, "/..") || closesOwnBracket(reading)) {
		r.Likeliest, *settled = reading, true
	}
}

// closesOwnBracket accepts a path such as "app/[id]", whose last mark is part of its name.
func closesOwnBracket(reading Reading) bool {
	for _, pair := range [...]string{"()", "[]", "{}"} {
		if reading.Place == "" && strings.HasSuffix(reading.Path, pair[1:]) {
			return strings.Count(reading.Path, pair[:1]) >= strings.Count(reading.Path, pair[1:])
		}
	}
	return false
}

// readTarget reads a link's target, or a file: URI.
func readTarget(target string, trailing int) Reference {
	reference := Reference{Mention: true, Link: true}
	if strings.HasPrefix(target, GroupScheme) {
		reference.Likeliest = Reading{Path: target, Trailing: trailing}
		reference.Readings = []Reading{reference.Likeliest}
		return reference
	}
	target, fragment, _ := strings.Cut(target, "#")
	scheme, _, hasScheme := strings.Cut(target, ":")
	elsewhere := hasScheme && scheme != "file" && len(scheme) > 1 && !strings.Contains(scheme, "/") || strings.HasPrefix(target, "//")
	path := dialect.PathOfURI(target)
	if elsewhere || path == "" {
		return reference
	}
	reading := Reading{Path: path}
	if peeled, ok := peelPlace(path + "#" + dialect.PercentDecoded(fragment)); ok && peeled.Path == path {
		reading = peeled
	}
	reading.Trailing = trailing
	reference.Readings, reference.Likeliest = []Reading{reading}, reading
	return reference
}
