package outline

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// hostileSize is large enough that quadratic work on it would outlast the test binary.
const hostileSize = 1 << 20

func fill(unit string) []byte { return []byte(strings.Repeat(unit, hostileSize/len(unit))) }

func staircase(line string, steps int) string {
	var text strings.Builder
	for i := range steps {
		text.WriteString(strings.Repeat(" ", i) + line + "\n")
	}
	return text.String()
}

// TestHostileFiles gives the grammars what overflows their scanners or nests beyond
// reason. Each file must still be outlined, and the next be parsed as ever.
func TestHostileFiles(t *testing.T) {
	var heredocs strings.Builder
	for i := range 300 {
		fmt.Fprintf(&heredocs, "<<%s%d ", strings.Repeat("E", 30), i)
	}
	files := map[string]string{
		"heredocs.sh": "first() { :; }\ncat " + heredocs.String() + "\n",
		"heredocs.rb": "def first; end\nx " + heredocs.String() + "\n",
		"indents.py":  "def first(): pass\n" + staircase("if first:", 1100) + strings.Repeat(" ", 1100) + "'a'\n",
		"strings.py":  "def first(): pass\n" + strings.Repeat(`f"{`, 2000),
		"nesting.js":  "function first() {}\n" + strings.Repeat("[", 20_000) + "first" + strings.Repeat("]", 20_000),
		"classes.ts":  "function first() {}\n" + strings.Repeat("namespace a {", 2000) + strings.Repeat("}", 2000),
		"binary.go":   "func first() {}\n" + strings.Repeat("\x00\xff\xfe", 1000),
		"generics.ts": "function first() {}\n" + string(fill("a<")), // takes the worker past its memory
		"large.c":     "int first(void) {}\n" + strings.Repeat(" ", maxParsed),
	}
	p := newParser(t)
	for path, text := range files {
		outline, err := p.Outline(t.Context(), path, []byte(text))
		if err != nil || len(outline) == 0 || outline[0].Name != "first" {
			t.Errorf("%s: outline %v, %v", path, outline[:min(len(outline), 3)], err)
		}
		if _, err := p.Uses(t.Context(), path, []byte(text), "first"); err != nil {
			t.Errorf("%s: uses: %v", path, err)
		}
		if _, err := p.MatchShape(t.Context(), path, []byte(text), "first"); err != nil && !errors.Is(err, ErrNotParsed) {
			t.Errorf("%s: shape: %v", path, err)
		}
		next, err := p.Outline(t.Context(), "a.go", []byte("package a\nfunc A() {}\n"))
		if err != nil || len(next) != 1 || next[0].Heuristic == withGrammars {
			t.Errorf("after %s: outline %v, %v", path, next, err)
		}
	}
}

// TestHostileText covers the code that runs in the server, where nothing can kill it.
func TestHostileText(t *testing.T) {
	cases := map[string][]string{
		"a.cpp": {"a<", "a::", "a(\n", "a ", "a[", "{", "#if\n", "\n}", "/*", `"\`, "public:"},
		"a.kt":  {"class a {\n", "/*", "fun a(\n", "'"},
		"a.js":  {"(/", "const a = (\n", "`"},
		"a.rb":  {"<<A ", "a\n"},
		"a.vue": {"<script", "<script>", "<!--"},
		"a.md":  {">", "- ", "[", "# a\n", strings.Repeat("- ", 30) + "a" + strings.Repeat("\n", 500)},
	}
	p := newParser(t)
	for path, units := range cases {
		for _, unit := range units {
			t.Run(path+"/"+unit, func(t *testing.T) {
				text := fill(unit)
				var outline []Symbol
				if lang, code := sourceOf(path, text); lang != "" {
					outline = guessOutline(lang, code)
				} else {
					outline, _ = p.Outline(t.Context(), path, text)
				}
				checkOutline(t, path, text, outline)
				if found := Select(outline, "b.c.a"); len(found) > 0 {
					t.Errorf("selected %v", found[0])
				}
			})
		}
	}
}

// TestUnfinishedCode cuts and splices the scenarios' sources, as an edit in progress does.
// The heuristics must not panic, and the worker must not need their help.
func TestUnfinishedCode(t *testing.T) {
	p := newParser(t)
	for _, archive := range scenarios(t) {
		for _, source := range archive.Files {
			if strings.HasPrefix(source.Name, "? ") {
				continue
			}
			random := rand.New(rand.NewPCG(1, 2))
			for cut := range len(source.Data) {
				text := source.Data[:cut:cut]
				if cut%2 == 0 {
					text = append(text, source.Data[random.IntN(len(source.Data)):]...)
				}
				lang, code := sourceOf(source.Name, text)
				if lang == "" {
					checkOutline(t, source.Name, text, headings(text))
					continue
				}
				checkOutline(t, source.Name, text, guessOutline(lang, code))
				if lang.hasGrammar() && cut%7 == 0 {
					answer, err := p.parse(t.Context(), request{op: opOutline, lang: lang, code: code})
					if err != nil {
						t.Fatalf("%s: %v:\n%s", source.Name, err, text)
					}
					checkOutline(t, source.Name, text, answer.symbols)
				}
			}
		}
	}
}

// FuzzFile holds every answer to its invariants, in every language of the scenarios.
func FuzzFile(f *testing.F) {
	for _, archive := range scenarios(f) {
		for _, section := range archive.Files {
			if !strings.HasPrefix(section.Name, "? ") {
				f.Add(section.Name, section.Data, "total")
				f.Add(section.Name, section.Data[:len(section.Data)/2], "$F($$$, $X)")
			}
		}
	}
	p := newParser(f)
	f.Fuzz(func(t *testing.T, path string, text []byte, query string) {
		outline, err := p.Outline(t.Context(), path, text)
		if err != nil {
			t.Fatal(err)
		}
		checkOutline(t, path, text, outline)
		Select(outline, query)
		Generated(path, text)
		uses, err := p.Uses(t.Context(), path, text, query)
		if err != nil {
			t.Fatal(err)
		}
		if lang, code := sourceOf(path, text); lang != "" {
			checkOutline(t, path, text, guessOutline(lang, code))
			uses = append(uses, guessUses(lang, code, query)...)
		}
		lines := indexLines(text)
		for _, u := range uses {
			if at := lines[u.Line-1] + u.Column; string(text[at:at+u.Length]) != query {
				t.Fatalf("%+v is not a use of %q", u, query)
			}
		}
		matches, _ := p.MatchShape(t.Context(), path, text, query)
		showMatches(t, text, query, matches)
	})
}
