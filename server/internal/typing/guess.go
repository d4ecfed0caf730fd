package typing

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/server/internal/text"
)

// nameForm matches a person's handle, an annotation, and a team or a package such as "types/node".
var nameForm = lazy.Pattern(`^[\pL\pN][\pL\pM\pN._-]*(?:/[\pL\pN._-]+)?$`)

// unspoken matches letters that few names have in a row, and that an abbreviation such as "usrsvc" does.
var unspoken = lazy.Pattern(`(?i)[bcdfghj-np-tv-z]{4}`)

// couldBeName reports whether a query could be the name of something that is no file.
func couldBeName(query string) bool {
	return nameForm().MatchString(query) && !filetype.HasCommonExtension(query)
}

// isGuess reports whether a query could be a name, and has no more in common with its best match than chance gives.
// In a large tree, almost any person's name is one slip from some file's, or is scattered over some path.
//
// A slip is a guess, and so is a capital that the file lacks. Otherwise the start of a word is none, nor is an abbreviation
// that starts the file's name and cannot be spoken.
// Any other match needs four letters, two more for each jump, and one more for each run that starts within a word:
//
//	sess     [sess]ion.ts          the start of a word
//	usrsvc   [us]e[rS]er[v]i[c]e   an abbreviation
//	authlog  [auth]/[log]in.go     7 letters, needs 6
//	config   ts[config].json       6 letters, needs 5
//	mike     [mi]me-[ke]ys.ts      4 letters, needs 6: a guess
//	ian      var[ian]t.ts          3 letters, needs 5: a guess
func isGuess(query string, best capabilities.Item) bool {
	folder, name := path.Split(query)
	switch {
	case !couldBeName(query), folder != "" && strings.HasPrefix(best.Path, folder):
		return false
	case best.Via == capabilities.ViaTypo:
		return true
	case best.Via != "" || best.Kind == capabilities.KindSymbol || best.Path == "" || len(best.Matches) == 0:
		return false
	}
	units := utf16.Encode([]rune(best.Path))
	// A capital marks a name, as in "@Ben" and "@Override", unless the file has it too.
	if first := best.Matches[0].Start; isPlainWord(query) && unicode.IsUpper([]rune(query)[0]) && first < len(units) && unicode.IsLower(rune(units[first])) {
		return true
	}
	nameStart := len(units) - text.UTF16Len(path.Base(best.Path))
	extensionStart := len(units) - text.UTF16Len(path.Ext(path.Base(best.Path)[1:]))
	if best.Matches[0].Start == nameStart && unspoken().MatchString(name) {
		return false
	}
	// After a slash, only the match in the entry's own name counts.
	from := 0
	if folder != "" {
		from = nameStart
	}
	needed, runs, previousEnd := 4, 0, -1
	for _, span := range best.Matches {
		if span.End <= from {
			continue
		}
		start := max(span.Start, from)
		// To leave out a separator, as "sessionstore" does for session_store.go, is no jump.
		if runs == 0 || start != previousEnd+1 || isWordCharacter(rune(units[previousEnd])) {
			runs++
		}
		if !startsWord(units, start) || start > extensionStart {
			needed++
		}
		previousEnd = span.End
	}
	if runs <= 1 && needed == 4 {
		return false
	}
	return len([]rune(name)) < needed+2*(runs-1)
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// startsWord reports whether a word starts at an offset: after a separator, at a capital in camel case, or in a script that marks no words.
func startsWord(units []uint16, at int) bool {
	if at <= 0 || at >= len(units) {
		return true
	}
	before, here := rune(units[at-1]), rune(units[at])
	return !unicode.IsLetter(before) || !unicode.IsLower(here) && (!unicode.IsUpper(here) || !unicode.IsUpper(before))
}

// isPlainWord reports whether text could be a word of prose or a handle: letters and digits, with no capital but the first.
func isPlainWord(text string) bool {
	for i, r := range text {
		if !isWordCharacter(r) || i > 0 && unicode.IsUpper(r) {
			return false
		}
	}
	return text != ""
}
