package mention

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
)

// linePlace matches every way to write lines after a path.
var linePlace = sync.OnceValue(func() *regexp.Regexp {
	const start, end, column = `(?P<start>[1-9]\d{0,8})`, `(?P<end>[1-9]\d{0,8})`, `(?P<column>\d{1,9})`
	return regexp.MustCompile(`(?:` +
		// With no L, the number after a colon is a column.
		`#` + start + `:` + column +
		`|#[Ll]?` + start + `(?:C` + column + `)?(?:[-:][Ll]?` + end + `(?:C\d+)?)?` +
		// After a line and a column, one more number is the last column.
		`|:L?` + start + `:` + column + `-\d{1,9}` +
		`|:L?` + start + `(?::` + column + `)?(?:-L?` + end + `(?::\d+)?)?` +
		`|\(` + start + `, ?` + column + `\)` +
		`)$`)
})

// testID matches a test as pytest names it: its file, its classes and its name, and perhaps its parameters.
var testID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^#]*?\.\w+)::([\pL_][\pL\d_]*(?:::[\pL_][\pL\d_]*)*)(?:\[.*\])?$`)
})

// peelPlace splits text into a path and the place after it.
func peelPlace(text string) (Reading, bool) {
	if !strings.ContainsAny(text, "#:(") {
		return Reading{}, false
	}
	if match := linePlace().FindStringSubmatch(text); match != nil && len(match[0]) < len(text) {
		return Reading{Path: text[:len(text)-len(match[0])], Place: match[0], Range: rangeOf(match)}, true
	}
	if match := testID().FindStringSubmatch(text); match != nil {
		return Reading{Path: match[1], Place: text[len(match[1]):], Symbol: strings.ReplaceAll(match[2], "::", ".")}, true
	}
	at := strings.LastIndexByte(text, '#')
	if at <= 0 || at == len(text)-1 || strings.Contains(text[at:], "/") {
		return Reading{}, false
	}
	return Reading{Path: text[:at], Place: text[at:], Symbol: text[at+1:]}, true
}

func rangeOf(match []string) *capabilities.Range {
	numbers := map[string]int{}
	for i, name := range linePlace().SubexpNames() {
		if n, err := strconv.Atoi(match[i]); err == nil {
			numbers[name] = n
		}
	}
	start, end := numbers["start"], numbers["end"]
	if end == 0 {
		end = start
	}
	return &capabilities.Range{StartLine: min(start, end), EndLine: max(start, end), Column: numbers["column"]}
}
