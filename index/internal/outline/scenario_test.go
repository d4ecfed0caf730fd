package outline

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the scenarios' answers, to be reviewed in the diff")

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newParser(t testing.TB) *Parser {
	p := NewParser(false)
	t.Cleanup(p.Close)
	return p
}

func scenarios(t testing.TB) map[string]*txtar.Archive {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		if all[path], err = txtar.ParseFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// TestScenarios runs testdata/*.txtar. A section is a source file, or a question
// about the latest source file that holds its answer:
//
//	? outline          ? guess           (the outline without a grammar)
//	? uses NAME        ? guessuses NAME
//	? shape PATTERN    ? select NAME
//	? prefaces         (each symbol's lines with its comment)
//
// Each is asked again with CRLF line ends, which must change nothing.
func TestScenarios(t *testing.T) {
	p := newParser(t)
	for path, archive := range scenarios(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var source txtar.File
			for i, section := range archive.Files {
				question, ok := strings.CutPrefix(section.Name, "? ")
				if !ok {
					source = section
					continue
				}
				if !withGrammars && !isMarkdown(source.Name) && !strings.HasPrefix(question, "guess") {
					continue // TestBuild covers what these calls do without cgo
				}
				got := ask(t, p, source.Name, source.Data, question)
				if *update {
					archive.Files[i].Data = []byte(got)
				} else if got != string(section.Data) {
					t.Errorf("%s: %s:\n%swant:\n%s", source.Name, question, got, section.Data)
				}
				if crlf := ask(t, p, source.Name, bytes.ReplaceAll(source.Data, []byte("\n"), []byte("\r\n")), question); crlf != got {
					t.Errorf("%s: %s with CRLF:\n%swant:\n%s", source.Name, question, crlf, got)
				}
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func ask(t *testing.T, p *Parser, path string, text []byte, question string) string {
	verb, argument, _ := strings.Cut(question, " ")
	lang, code := sourceOf(path, text)
	switch verb {
	case "outline", "select":
		outline, err := p.Outline(t.Context(), path, text)
		if err != nil {
			t.Fatal(err)
		}
		checkOutline(t, path, text, outline)
		if verb == "select" {
			outline = Select(outline, argument)
		}
		return showOutline(outline, false)
	case "prefaces":
		outline, err := p.Outline(t.Context(), path, text)
		if err != nil {
			t.Fatal(err)
		}
		checkOutline(t, path, text, outline)
		var out strings.Builder
		for _, s := range outline {
			fmt.Fprintf(&out, "%d-%d %s\n", s.StartLine-s.Preface, s.EndLine, s.Name)
		}
		return out.String()
	case "guess":
		outline := guessOutline(lang, code)
		checkOutline(t, path, text, outline)
		return showOutline(outline, true)
	case "uses":
		uses, err := p.Uses(t.Context(), path, text, argument)
		if err != nil {
			t.Fatal(err)
		}
		return showUses(text, uses, false)
	case "guessuses":
		return showUses(text, guessUses(lang, code, argument), true)
	case "shape":
		matches, err := p.MatchShape(t.Context(), path, text, argument)
		if errors.Is(err, ErrBadPattern) {
			return "bad pattern\n"
		} else if err != nil {
			t.Fatal(err)
		}
		return showMatches(t, text, argument, matches)
	}
	t.Fatalf("unknown question %q", question)
	return ""
}

// checkOutline holds an outline to what is true of any.
func checkOutline(t *testing.T, path string, text []byte, outline []Symbol) {
	t.Helper()
	lines := indexLines(text)
	for i, s := range outline {
		if s.StartLine-s.Preface < 1 || s.StartLine > s.Line || s.Line > s.EndLine || s.EndLine > len(lines) || s.Name == "" || s.Kind == "" {
			t.Fatalf("%s: malformed %+v", path, s)
		}
		if s.Kind != KindHeading && !hasPrefix(text[lines[s.Line-1]+s.Column:], s.Name) {
			t.Fatalf("%s: %+v is not where it says", path, s)
		}
		if i > 0 && outline[i-1].Line > s.Line {
			t.Fatalf("%s: %+v is out of order", path, s)
		}
	}
}

func showOutline(outline []Symbol, guessed bool) string {
	var out strings.Builder
	for _, s := range outline {
		fmt.Fprintf(&out, "%s%d-%d %s %s%s%s%s\n", strings.Repeat("  ", s.Depth), s.StartLine, s.EndLine, s.Kind, s.Name,
			when(s.Container != "", " in "+s.Container), when(s.Declaration, " (declaration)"), origin(s.Heuristic, guessed))
	}
	return out.String()
}

func showUses(text []byte, uses []Use, guessed bool) string {
	var out strings.Builder
	lines := strings.Split(string(text), "\n")
	for _, u := range uses {
		line, end := lines[u.Line-1], u.Column+u.Length
		marked := strings.TrimSpace(line[:u.Column] + "«" + line[u.Column:end] + "»" + line[end:])
		fmt.Fprintf(&out, "%d %s%s: %s\n", u.Line, u.Kind, origin(u.Heuristic, guessed), marked)
	}
	return out.String()
}

func showMatches(t *testing.T, text []byte, pattern string, matches []Match) string {
	var out strings.Builder
	for _, m := range matches {
		matched := string(text[m.Start:m.End])
		for _, word := range ShapeLiterals(pattern) {
			if !strings.Contains(matched, word) {
				t.Errorf("%q matched %q, which lacks its literal %q", pattern, matched, word)
			}
		}
		fmt.Fprintf(&out, "%d %s\n", m.Line, strings.Join(strings.Fields(matched), " "))
	}
	return out.String()
}

// origin marks an answer that did not come from where the question expects.
func origin(heuristic, guessed bool) string {
	return when(heuristic && !guessed, " (heuristic)") + when(guessed && !heuristic, " (not marked heuristic)")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
