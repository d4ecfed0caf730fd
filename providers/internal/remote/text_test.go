package remote

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzAServersWordsAreSafeToShow(f *testing.F) {
	f.Add("refused\x1b[0m\r\n\u202e", "\xff and more than there is room for in a line")
	f.Fuzz(func(t *testing.T, before, after string) {
		const key, limit = "open-sesame", 40
		got := OneLine(Redact(before+key+after, "", map[string]string{"Authorization": "Bearer " + key}), limit)
		if strings.Contains(got, key) || strings.ContainsFunc(got, unicode.IsControl) || !utf8.ValidString(got) || utf8.RuneCountInString(got) > limit {
			t.Errorf("got %q", got)
		}
	})
}
