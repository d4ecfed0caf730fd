package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
)

func commandsATerminal(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\t' && unicode.IsControl(r) })
}

func FuzzNothingPrintedCommandsATerminal(f *testing.F) {
	for _, seed := range []string{"plain é 😀", "\x1b[2J", "\u009b2J", "\x9b", "a\r\nb", "\x7f", "\\x1b"} {
		f.Add(seed, 1, 3)
	}
	unpaint := strings.NewReplacer("\x1b[1;31m", "", "\x1b[0m", "")
	f.Fuzz(func(t *testing.T, text string, start, end int) {
		if shown := visible(text); commandsATerminal(shown) || !commandsATerminal(text) && shown != text {
			t.Errorf("visible: %q", shown)
		}
		var out strings.Builder
		p := &printer{buffer: bufio.NewWriter(&out), colour: true}
		if painted := p.highlight(text, []capabilities.Span{{Start: start, End: end}}); commandsATerminal(unpaint.Replace(painted)) {
			t.Errorf("highlight: %q", painted)
		}
		if p.json(text) != nil || p.flush() != nil {
			t.Fatal("cannot print")
		}
		var decoded string
		line := strings.TrimSuffix(out.String(), "\n")
		if json.Unmarshal([]byte(line), &decoded) != nil || commandsATerminal(line) || utf8.ValidString(text) && decoded != text {
			t.Errorf("json: %q", line)
		}
	})
}

// unconfigured is a service whose root has no settings.
type unconfigured struct{ capabilities.Service }

func (unconfigured) Status(context.Context, capabilities.StatusParams) (capabilities.StatusResult, error) {
	return capabilities.StatusResult{Roots: []capabilities.RootStatus{{}}}, nil
}

func FuzzDecodeText(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xef\xbb\xbfa", "\xff\xfea\x00\r", "\xfe\xff\xd8\x00", "caf\xe9", "\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		text, err := (&app{out: newPrinter(io.Discard), notes: newPrinter(io.Discard)}).decodeText(t.Context(), unconfigured{}, strings.NewReader(raw), "input")
		if err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r")) {
			t.Errorf("got %q", text)
		}
		if clean := utf8.ValidString(raw) && !strings.ContainsAny(raw, "\x00\r\ufeff"); clean && (err != nil || text != raw) {
			t.Errorf("clean text became %q, %v", text, err)
		}
	})
}

func TestMatchesFollowAPathToItsShownName(t *testing.T) {
	item := capabilities.Item{Path: "src/😀/main.go", Matches: []capabilities.Span{{Start: 0, End: 3}, {Start: 7, End: 11}}}
	for name, want := range map[string][]capabilities.Span{
		"src/😀/main.go":      {{Start: 0, End: 3}, {Start: 7, End: 11}},
		"main.go":            {{Start: 0, End: 4}},
		"../😀/main.go":       {{Start: 6, End: 10}},
		"/lib/src/😀/main.go": {{Start: 5, End: 8}, {Start: 12, End: 16}},
	} {
		if got := matchesIn(name, item); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestProgressIsDrawnAndErased(t *testing.T) {
	t.Setenv("TERM", "xterm")
	screen, terminal := io.Pipe()
	defer time.AfterFunc(waittest.Timeout, func() { screen.Close() }).Stop()
	a, r := &app{Program: Program{Stderr: terminal}, notes: &printer{terminal: true}}, &request{}
	bar := a.showProgress(r)
	r.onChange(capabilities.IndexChange{Content: capabilities.Freshness{State: capabilities.Building, Progress: 0.42}})
	shown := bufio.NewReader(screen)
	if drawn, err := shown.ReadString('%'); err != nil || !strings.Contains(drawn, "indexing  42%") {
		t.Errorf("drew %q, %v", drawn, err)
	}
	go func() {
		bar.end()
		terminal.Close()
	}()
	if rest, _ := io.ReadAll(shown); !strings.HasSuffix(string(rest), "   \r") {
		t.Errorf("ended with %q", rest)
	}
}

func FuzzAPickLeavesTheShellsQuotesAsTheyWere(f *testing.F) {
	f.Add(`claude "fix @`, `@"it's here.md"`)
	f.Add(`echo 'a\' `, `@a\ b$.go`)
	f.Fuzz(func(t *testing.T, start, picked string) {
		// A backslash before the cursor would escape whatever comes next.
		start = strings.TrimRight(start, `\`)
		if line := start + continueCommandLine(start, []string{"@" + picked}, ""); openQuote(line) != openQuote(start) {
			t.Errorf("%q went on as %q", start, line)
		}
	})
}
