package prompt

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTheKindsOfLines(t *testing.T) {
	want := []Line{
		{Prose, "## Totals are wrong since 2.1"},
		{Boilerplate, "### Describe the bug"},
		{Boilerplate, "**To reproduce**"},
		{Boilerplate, "- [x] I have searched the issues"},
		{Prose, "The total of an order is 1.5 cents off when it has a discount."},
		{Code, "total(order)"},
		{Frame, "at total (/app/src/cart.ts:12:3)"},
		{Code, "$ npm test"},
		{Frame, `File "shop/cart.py", line 3, in total`},
		{Frame, "at com.shop.Cart.total(Cart.java:12)"},
		{Boilerplate, "Node: v20.1.0"},
		{Boilerplate, "Signed-off-by: A Bot <bot@example.com>"},
	}
	for _, end := range []string{"\n", "\r\n"} {
		text := ""
		for _, line := range want {
			switch line.Text {
			case "total(order)":
				text += "<!-- Paste your code" + end + "below. -->" + end + "```js" + end + line.Text + end + "```" + end
			default:
				text += line.Text + end + end
			}
		}
		if got := Read(text); !slices.Equal(got.Lines, want) || got.current != "" {
			t.Errorf("with %q: got %+v", end, got)
		}
	}
}

func TestTheCursorIsInProseOnlyUntilItsLineEnds(t *testing.T) {
	for text, want := range map[string][]string{
		"Title\nIt fails. Why? See ": {"See", "Why? See", "It fails. Why? See"},
		"壊れた。直して":                    {"直して", "壊れた。直して"},
		"The parser of cookies drops a value that is signed, and then it\nfails in ": {"The parser of cookies drops a value that is signed, and then it fails in"},
		"Title\nIt fails in\n":  {""},
		"Title\n```\nfails in ": {""},
	} {
		if got := slices.Collect(Read(text).LastSentences()); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNamesAndPaths(t *testing.T) {
	line := Line{Prose, `When the Session ends, parseDate, max_size, ` + "`retry`" + ` and flush() fail in C:\app\cart.ts:3 and ./lib/a.go. E.g. john.ru, 設定はsrc/b.pyです`}
	if got, want := slices.Collect(line.Names()), []string{"Session", "parseDate", "max_size", "retry", "flush"}; !slices.Equal(got, want) {
		t.Errorf("the names are %q, want %q", got, want)
	}
	if got, want := line.Paths(), []string{"/app/cart.ts", "lib/a.go", "src/b.py"}; !slices.Equal(got, want) {
		t.Errorf("the paths are %q, want %q", got, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# Title\r\n```\n  at a (b.js:1:2)\n```\n<!-- c -->`d_e` ``F``. 設計。\xff see ")
	f.Fuzz(func(t *testing.T, text string) {
		p := Read(text)
		for _, line := range p.Lines {
			if line.Text == "" || strings.Contains(line.Text, "\n") || len(line.Opening()) > maxSentenceBytes {
				t.Fatalf("%q has the line %q", text, line.Text)
			}
			for name := range line.Names() {
				if !strings.Contains(line.Text, name) {
					t.Fatalf("%q has the name %q", line.Text, name)
				}
			}
			if slices.ContainsFunc(line.Paths(), func(path string) bool { return strings.ContainsAny(path, `\ `) }) {
				t.Fatalf("%q has the paths %q", line.Text, line.Paths())
			}
		}
		for sentence := range p.LastSentences() {
			if !utf8.ValidString(sentence) || len(sentence) > maxSentenceBytes {
				t.Fatalf("%q ends in %q", text, sentence)
			}
		}
	})
}
