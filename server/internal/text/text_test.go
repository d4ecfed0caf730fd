package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func fragments(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12), func(parts []string) string { return strings.Join(parts, "") })
}

// plainPosition counts its way to a byte offset, as an editor does.
func plainPosition(text string, offset int) Position {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text[:offset]), "\n")
	return Position{uint32(len(lines) - 1), uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))}
}

// boundaries lists the offsets that a position can name.
func boundaries(text string) []int {
	var offsets []int
	for i := range text + "." {
		if i == 0 || !strings.HasPrefix(text[i-1:], "\r\n") {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

func TestEditsEqualAFreshText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := fragments("a", "é", "🚀", "\n", "\r", "\r\n")
		want := some.Draw(t, "text")
		text := New(want)
		for range 10 {
			ends := rapid.SliceOfN(rapid.SampledFrom(boundaries(want)), 2, 2).Draw(t, "ends")
			slices.Sort(ends)
			replacement := some.Draw(t, "replacement")
			text = text.Edit(Range{plainPosition(want, ends[0]), plainPosition(want, ends[1])}, replacement)
			want = want[:ends[0]] + replacement + want[ends[1]:]
			if text.content != want || !slices.Equal(text.starts, New(want).starts) {
				t.Fatalf("got %q with lines at %v, want %q", text.content, text.starts, want)
			}
		}
	})
}

func TestPositionsInLongLines(t *testing.T) {
	content := strings.Repeat("aé🚀", markGap) + "\r\n" + strings.Repeat("b", 3*markGap) + "\n"
	text := New(content)
	for _, offset := range boundaries(content) {
		want := plainPosition(content, offset)
		if text.position(offset) != want || text.Offset(want) != offset {
			t.Fatalf("byte %d is at %v, and %v is byte %d", offset, text.position(offset), want, text.Offset(want))
		}
	}
}

func TestPositionsPastAnEndStandForIt(t *testing.T) {
	got := New("ab\r\n🚀").Edit(Range{Position{0, 99}, Position{0, 99}}, "!").Edit(Range{Position{7, 0}, Position{1, 1}}, "?")
	if got.content != "ab!\r\n?" {
		t.Errorf("got %q", got.content)
	}
}

func TestPartialAt(t *testing.T) {
	// The cursor is the bar. The result is the query, then the replaced text.
	for text, want := range map[string][]string{
		"@|":                               {"", "@"},
		"🚀 (@src/a|.go)":                   {"src/a", "@src/a"},
		"请看@设计|":                           {"设计", "@设计"},
		"@a and @node_modules/@ty|":        {"node_modules/@ty", "@node_modules/@ty"},
		`@"my do|`:                         {"my do", `@"my do`},
		`@"my @do|" and`:                   {"my @do", `@"my @do"`},
		`@"|"`:                             {"", `@""`},
		`@"a \"b|`:                         {`a "b`, `@"a \"b`},
		`@"my docs/"|`:                     {"my docs/", `@"my docs/"`},
		`@"my docs/"pl|`:                   {"my docs/pl", `@"my docs/"pl`},
		`@"a b.md"#int|`:                   {"a b.md#int", `@"a b.md"#int`},
		`@my\ do|`:                         {"my do", `@my\ do`},
		`@src\au|`:                         {`src\au`, `@src\au`},
		`say "@a|"`:                        {"a", "@a"},
		"```\r\n@a\r\n```\r\n@b|":          {"b", "@b"},
		"`x` @a| `y`":                      {"a", "@a"},
		strings.Repeat("é", 9000) + " @a|": {"a", "@a"},
		"|@a":                              nil,
		"@a |":                             nil,
		"@a，|":                             nil,
		"@a\n|":                            nil,
		"me@ex|":                           nil,
		`@"a b.md"|`:                       nil,
		`@"my docs/" |`:                    nil,
		"`@a|`":                            nil,
		"~~~\n```\n@property|\n~~~":        nil,
		"[@a](b)|":                         nil,
	} {
		cursor := strings.Index(text, "|")
		doc := New(strings.Replace(text, "|", "", 1))
		var got []string
		at := plainPosition(text, cursor)
		if partial, ok := doc.PartialAt(at); ok && !doc.InFence(at.Line) {
			got = []string{partial.Query, doc.content[doc.Offset(partial.Range.Start):doc.Offset(partial.Range.End)]}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%.60q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzPartialAt(f *testing.F) {
	for _, seed := range []string{"@a", "```\n@\"a/\"b\\", "`@🚀\r", "[@a](@", "＠a"} {
		f.Add(seed, uint32(0), uint32(2))
		f.Add(seed, uint32(1), uint32(7))
	}
	f.Fuzz(func(t *testing.T, content string, line, character uint32) {
		text := New(strings.ToValidUTF8(content, "?"))
		partial, ok := text.PartialAt(Position{line, character})
		replaced := text.content[text.Offset(partial.Range.Start):text.Offset(partial.Range.End)]
		if ok && (!strings.HasPrefix(partial.Written, "@") || replaced != partial.Typed && replaced != partial.Typed+`"`) {
			t.Fatalf("%+v replaces %q", partial, replaced)
		}
	})
}

func TestOneLineKeepsWordsAndReplacesCommands(t *testing.T) {
	const joined = "👩\u200d🚀 é"
	if got, want := OneLine("a\x1b\n\u202e"+joined), "a\ufffd\ufffd\ufffd"+joined; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
