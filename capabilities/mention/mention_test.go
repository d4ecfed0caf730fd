package mention_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
)

func TestFormat(t *testing.T) {
	lines := &capabilities.Range{StartLine: 5, EndLine: 10}
	for dialect, want := range map[capabilities.Dialect][3]string{
		"claude":   {`@src/a.go#L5-10`, `@"my docs/"`, `@"a \"b\".md#L5-10"`},
		"opencode": {`@src/a.go#5-10`, `@"my docs/"`, `@"a \"b\".md#5-10"`},
		"gemini":   {`@src/a.go`, `@my\ docs/`, `@a\ \"b\".md`},
		"cline":    {`@/src/a.go`, `@"/my docs/"`, `@"/a \"b\".md"`},
		"codex":    {`src/a.go:5-10`, `"my docs/"`, `"a \"b\".md:5-10"`},
		"zed":      {`[@a.go](file:///w%281%29/src/a.go#L5:10)`, `[@my docs](file:///w%281%29/my%20docs/)`, `[@a "b".md](file:///w%281%29/a%20%22b%22.md#L5:10)`},
		"markdown": {`[@a.go](/w%281%29/src/a.go#L5-L10)`, `[@my docs](/w%281%29/my%20docs/)`, `[@a "b".md](/w%281%29/a%20%22b%22.md#L5-L10)`},
	} {
		for i, file := range []mention.File{{Path: "src/a.go", Range: lines}, {Path: "my docs", Folder: true}, {Path: `a "b".md`, Range: lines}} {
			file.Abs = "/w(1)/" + file.Path
			if got := mention.Format(dialect, file); got != want[i] {
				t.Errorf("%s: got %s, want %s", dialect, got, want[i])
			}
		}
	}
}

func TestDriveLetters(t *testing.T) {
	file := mention.File{Path: "C:/my lib/a.go", Abs: "C:/my lib/a.go"}
	if got, want := mention.Format(capabilities.Zed, file), "[@a.go](file:///C:/my%20lib/a.go)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, dialect := range capabilities.Dialects() {
		if got := mention.Read(mention.Format(dialect, file)).Likeliest.Path; got != file.Abs {
			t.Errorf("%s: read back %q", dialect, got)
		}
	}
}

func TestLikeliestReading(t *testing.T) {
	for text, want := range map[string]string{
		"@a.go#L5":                       "a.go 5-5:0",
		"a.go#5-10,":                     "a.go 5-10:0",
		"a.go#L10-L5":                    "a.go 5-10:0",
		"a.go#L42C7":                     "a.go 42-42:7",
		"a.go:42:7:":                     "a.go 42-42:7",
		"(a.go(42,7)).":                  "a.go 42-42:7",
		"`@C#/a.go#Type.method`.":        "C#/a.go #Type.method",
		`@"a b.md":5-6.`:                 "a b.md 5-6:0",
		`"@src/a.go"`:                    "src/a.go",
		`@my\ docs/a.md's`:               "my docs/a.md",
		"@app/[id]).":                    "app/[id]",
		"@src/...":                       "src/",
		"@../..":                         "../..",
		"[@a](file:///c%3A/a.go#L2:4)":   "c:/a.go 2-4:0",
		`[@a](<my docs/a.md#über> "hi")`: "my docs/a.md #über",
		"[@pat](https://example.com/p)":  "",
		"@.":                             "",
	} {
		reading := mention.Read(text).Likeliest
		got := reading.Path
		if r := reading.Range; r != nil {
			got += fmt.Sprintf(" %d-%d:%d", r.StartLine, r.EndLine, r.Column)
		} else if reading.Symbol != "" {
			got += " #" + reading.Symbol
		}
		if got != want {
			t.Errorf("Read(%q) = %q, want %q", text, got, want)
		}
	}
}

func scanned(text string) []string {
	var found []string
	for _, token := range mention.Scan(text) {
		found = append(found, text[token.Start:token.End])
	}
	return found
}

func TestScan(t *testing.T) {
	for text, want := range map[string][]string{
		"\ufeff@a, (@b) **@c** me@d @ e":               {"@a,", "@b)", "@c**"},
		"请看@a，还有：@b。":                                  {"@a", "@b"},
		"`@a` ``x ` @b`` \\` @c `":                     {"@c"},
		"- a ` b\n- @c ` d":                            {"@c"},
		"> ~~~~\n> @a\n> ~~~\n> @b\n> ~~~~\r@c":        {"@c"},
		"1. ```go\r\n   @a\r\n   ```\r\n@b":            {"@b"},
		"```x``` @a\n```\n@b":                          {"@a"},
		`the "@" sign and @"a \" b"#L1. @c\ d e`:       {`@"a \" b"#L1.`, `@c\ d`},
		"[@a [1].md](a%20.md) [see @b](https://x.org)": {"[@a [1].md](a%20.md)", "@b"},
	} {
		if got := scanned(text); !slices.Equal(got, want) {
			t.Errorf("Scan(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{"@a `b` [@c](d)", "```\n@\"a\n", "@\"a\\", "[@[@[@(", "“@a”…#L1(2,3)", "[@](<"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		mention.Read(text)
		previous := -1
		for _, token := range mention.Scan(text) {
			if token.Start <= previous || token.End > len(text) {
				t.Fatalf("token %v is out of place", token)
			}
			previous = token.Start
			for _, reading := range mention.Read(text[token.Start:token.End]).Readings {
				if reading.Path == "" || reading.Trailing >= token.End-token.Start {
					t.Fatalf("reading %+v of %v is empty", reading, token)
				}
			}
		}
	})
}

// FuzzRoundTrip holds that the first reading that names the file spans just what Format wrote.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"a b", `a\`, `"`, "@a", "[@a](b)", "a\n\nb", "設計、メモ", "a?", "a#1", "a:2", " a ", "`a`", "a](b", "100%20", "a's", `\ `, "..."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if !utf8.ValidString(name) || strings.ContainsAny(name, "/\x00") || len(name) > 255 || name == "" || name == "." || name == ".." {
			return
		}
		names := func(r mention.Reading) bool {
			return r.Place == "" && slices.Contains([]string{name, "./" + name, "/" + name, "/w/" + name}, r.Path)
		}
		for _, dialect := range capabilities.Dialects() {
			text := mention.Format(dialect, mention.File{Path: name, Abs: "/w/" + name})
			if readings := mention.Read(text).Readings; len(readings) == 0 || !names(readings[0]) {
				t.Fatalf("%s: %q reads as %+v", dialect, text, readings)
			}
			if dialect == capabilities.Codex {
				continue
			}
			tokens := scanned("See " + text + ", then stop.")
			if len(tokens) == 0 {
				t.Fatalf("%s: %q is not found", dialect, text)
			}
			readings := mention.Read(tokens[0]).Readings
			if i := slices.IndexFunc(readings, names); i < 0 || tokens[0][:len(tokens[0])-readings[i].Trailing] != text {
				t.Fatalf("%s: %q is scanned as %q and read as %+v", dialect, text, tokens[0], readings)
			}
		}
	})
}
