package prompt

import (
	"iter"
	"path"
	"strings"
	"unicode"

	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

var (
	identifier = lazy.Pattern(`[A-Za-z_]\w+`)
	// address matches a URL, whose words are seldom about the code.
	address = lazy.Pattern(`https?://[^\s)>"']+`)
)

// Names yields the words of a line that are written as code is: with a hump or an underscore, between backticks, called, or with a capital inside a sentence.
func (l Line) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		quoted, seen := false, 0
		for _, at := range identifier().FindAllStringIndex(l.Text, -1) {
			before, name, after := l.Text[:at[0]], l.Text[at[0]:at[1]], l.Text[at[1]:]
			quoted, seen = quoted != (strings.Count(strings.ReplaceAll(before[seen:], "``", "`"), "`")%2 == 1), at[0]
			isCompound := strings.Contains(name, "_") || strings.ContainsFunc(name[1:], unicode.IsUpper) && strings.ContainsFunc(name, unicode.IsLower)
			isMember := strings.HasSuffix(before, "::") || strings.HasPrefix(after, "::") || strings.HasPrefix(after, "(")
			isProper := unicode.IsUpper(rune(name[0])) && (l.Kind != Prose || len(before) > 1 && unicode.IsLower(rune(before[len(before)-2])))
			if (isCompound || quoted || isMember || isProper) && !yield(name) {
				return
			}
		}
	}
}

// Paths returns the words of a line that end in a file's extension, each with forward slashes.
func (l Line) Paths() (paths []string) {
	isBreak := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`_-+./\`, r) || unicode.Is(unicode.Hiragana, r)
	}
	for word := range strings.FieldsFuncSeq(l.Text, isBreak) {
		word = strings.TrimRight(word, ".")
		if strings.Contains(word, ".") && filetype.HasCommonExtension(word) {
			paths = append(paths, path.Clean(strings.ReplaceAll(word, `\`, "/")))
		}
	}
	return paths
}

// WithoutAddresses returns a text without its URLs.
func WithoutAddresses(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return address().ReplaceAllString(text, " ")
}
