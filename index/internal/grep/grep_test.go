package grep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/testmain"
)

var everything = Limits{Keep: 1 << 30, Count: 1 << 30}

func TestMain(m *testing.M) { testmain.Run(m) }

// failer is what both a test and a property have.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func realTempDir(t testing.TB) string { return must(filepath.EvalSymlinks(t.TempDir())) }

func openWith(dir string, raw []byte) *disk.File {
	if err := os.WriteFile(filepath.Join(dir, "file"), raw, 0o600); err != nil {
		panic(err)
	}
	return must(disk.New(dir, disk.Options{}).Open("file"))
}

// plainScan is the oracle: package regexp, on each line of the whole decoded file.
func plainScan(raw []byte, text string, options Options) (lines []Line) {
	if options.Literal {
		text = regexp.QuoteMeta(text)
	}
	if !options.CaseSensitive {
		text = "(?i:" + text + ")"
	}
	if options.Word {
		text = `(?:^|\W)(?:` + text + `)(?:\W|$)`
	}
	pattern := regexp.MustCompile(text)
	decoded, _ := disk.Decode(slices.Clone(raw), charset.Charset{})
	number := 0
	for line := range strings.Lines(string(decoded)) {
		number++
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if pattern.MatchString(line) {
			lines = append(lines, Line{number, line})
		}
	}
	return lines
}

// checkScan holds a scan, with a stored filter and without, to the oracle.
func checkScan(t failer, dir string, builder *Builder, raw []byte, text string, options Options) []Line {
	t.Helper()
	pattern := must(Compile(text, options))
	file := openWith(dir, raw)
	defer file.Close()
	built := must(builder.Build(context.Background(), file))
	filter := must(DecodeFilter(built.Append(nil)))
	if decoded, err := disk.Decode(slices.Clone(raw), charset.Charset{}); err == nil && filter.Sum != Checksum(decoded) {
		t.Fatalf("the filter's checksum is not that of the decoded text")
	}
	want := plainScan(raw, text, options)
	if len(want) > 0 && !filter.MayMatch(pattern) {
		t.Fatalf("the filter rules out %q, which matches line %d", text, want[0].Number)
	}
	for _, f := range []*Filter{nil, &filter, packedAmongOthers(t, pattern, built)} {
		got := must(pattern.Scan(context.Background(), file, f, everything))
		same := func(got, want Line) bool {
			return got.Number == want.Number && (got.Text == want.Text || len(want.Text) > margin && strings.Contains(want.Text, got.Text))
		}
		if got.Count != len(want) || !slices.EqualFunc(got.Lines, want, same) {
			t.Fatalf("%q %+v (filter: %t): got %d lines %.300v, want %d %.300v", text, options, f != nil, got.Count, got.Lines, len(want), want)
		}
	}
	return want
}

// packedAmongOthers puts a filter among others, and checks that it answers as it did alone.
func packedAmongOthers(t failer, pattern *Pattern, filter Filter) *Filter {
	t.Helper()
	filters := []*Filter{{}}
	for range 70 {
		nothing := filter
		nothing.groups = nil
		for _, g := range filter.groups {
			nothing.groups = append(nothing.groups, newGroup(int(g.rows), int(g.blocks)))
		}
		filters = append(filters, &nothing)
	}
	filters = slices.Insert(filters, 66, new(filter))
	Pack(filters)
	matcher := PackMatcher{Pattern: pattern}
	if matcher.MayMatch(filters[66]) != filter.MayMatch(pattern) || matcher.MayMatch(filters[67]) != filters[67].MayMatch(pattern) {
		t.Fatalf("a pack changes a filter's answer")
	}
	if !slices.Equal(filters[66].Append(nil), filter.Append(nil)) {
		t.Fatalf("a pack changes how a filter is stored")
	}
	return filters[66]
}

var pieces = []string{
	"a", "b", "k", "s", "K", "S", "ab", "abc", "ABC", "lock", "Lock", "_", "0", "12", " ", "  ", "(", "-", "@", "`",
	"\u212a", "\u017f", "é", "É", "σ", "ς", "Σ", "世界", "🧵",
}

func patterns(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		var text strings.Builder
		for range rapid.IntRange(1, 4).Draw(t, "parts") {
			part := regexp.QuoteMeta(rapid.SampledFrom(pieces).Draw(t, "piece"))
			switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
			case kind >= 8 && depth > 0:
				part = strings.Join(rapid.SliceOfN(patterns(depth-1), 1, 3).Draw(t, "branches"), "|")
			case kind >= 5:
				part = rapid.SampledFrom([]string{
					".", `\w`, `\W`, `\d`, `\s`, `\b`, `\B`, "^", "$", "[ab]", "[a-s]", "[^a]", "[éσ]", `\pL`, `\r`, `\n`, "(?-i:K)", "[a-z]{4}", "[a-c]{2,3}", `\d{2}`, `\S{5,}`,
				}).Draw(t, "special")
			}
			text.WriteString("(?:" + part + ")" + rapid.SampledFrom([]string{"", "", "", "", "", "?", "*", "+", "{2}", "{0,2}"}).Draw(t, "repeat"))
		}
		return text.String()
	})
}

func drawFile(t *rapid.T) []byte {
	end := rapid.SampledFrom([]string{"\n", "\n", "\r\n", "\r"}).Draw(t, "line end")
	stretch := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(append([]string{end, end, end, "\r"}, pieces...)), 0, 60),
		func(parts []string) string { return strings.Join(parts, "") })
	text := stretch.Draw(t, "head")
	if rapid.IntRange(0, 7).Draw(t, "large") == 7 {
		// The padding puts what follows across the edge of a block or of the buffer.
		edge := rapid.SampledFrom([]int{blockSize, 9 * blockSize, bufferSize / 2, bufferSize}).Draw(t, "edge") - rapid.IntRange(0, 40).Draw(t, "short")
		unit := rapid.SampledFrom([]string{"=", strings.Repeat("=", 999) + end}).Draw(t, "padding")
		text += strings.Repeat(unit, edge/len(unit)+1)[:edge-len(text)] + stretch.Draw(t, "middle")
		text += strings.Repeat(unit, len(text)/len(unit)) + stretch.Draw(t, "tail")
	}
	switch rapid.IntRange(0, 9).Draw(t, "encoding") {
	case 5:
		return []byte("\xef\xbb\xbf" + text)
	case 6:
		return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text)))
	case 7:
		return must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text)))
	case 8:
		return []byte(strings.ReplaceAll(text, "é", "\xe9"))
	case 9:
		return []byte(text + "\x00")
	}
	return []byte(text)
}

func TestScanEqualsPlainScan(t *testing.T) {
	dir, builder := realTempDir(t), NewBuilder()
	rapid.Check(t, func(t *rapid.T) {
		raw := drawFile(t)
		for range 8 {
			options := Options{Word: rapid.IntRange(0, 3).Draw(t, "word") == 3, CaseSensitive: rapid.Bool().Draw(t, "case")}
			checkScan(t, dir, builder, raw, patterns(2).Draw(t, "pattern"), options)
		}
	})
}

func FuzzScan(f *testing.F) {
	f.Add(`\w+_lock\(`, "spin_lock(x)\r\nunlock(", false)
	f.Add(`^$|[A-Z]{4}`, "\n\nſſKK", true)
	f.Add(`a\rb|c$`, "a\rb\nc\r", false)
	dir, builder := realTempDir(f), NewBuilder()
	f.Fuzz(func(t *testing.T, pattern, text string, word bool) {
		_, alone := regexp.Compile(pattern)
		_, wrapped := regexp.Compile("(?i:(" + pattern + "))")
		_, err := Compile(pattern, Options{Word: word})
		if errors.Join(alone, wrapped, err) == nil {
			checkScan(t, dir, builder, []byte(text), pattern, Options{Word: word})
		}
	})
}

func TestMatchAcrossEveryCutOfALongLine(t *testing.T) {
	dir, builder := realTempDir(t), NewBuilder()
	const size = bufferSize + 100
	for _, edge := range []int{int(evenSize(size)), bufferSize} {
		for short := range 14 {
			raw := []byte((strings.Repeat("=", edge-short) + "né🧵dle\r\n" + strings.Repeat("=", size))[:size])
			if lines := checkScan(t, dir, builder, raw, "NÉ🧵dle$", Options{}); len(lines) != 1 {
				t.Fatalf("got %d lines, want 1", len(lines))
			}
		}
	}
}

func TestAutomatonOutgrowsItsTable(t *testing.T) {
	var text strings.Builder
	for i := range uint32(3000) {
		for bits, n := i*2654435761, 0; n < 32; n++ {
			text.WriteByte("ab"[bits>>n&1])
		}
		text.WriteByte('\n')
	}
	if lines := checkScan(t, realTempDir(t), NewBuilder(), []byte(text.String()), "a[ab]{13}$", Options{}); len(lines) < 1000 {
		t.Fatalf("got %d lines, want about half", len(lines))
	}
}

func TestHugeLineTakesLittleMemory(t *testing.T) {
	half := strings.Repeat("y", 25<<20)
	file := openWith(realTempDir(t), []byte(half+"minified"+half))
	defer file.Close()
	pattern, builder := must(Compile(`mini\w{4}`, Options{})), NewBuilder()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	filter := must(builder.Build(t.Context(), file))
	found := must(pattern.Scan(t.Context(), file, &filter, everything))
	runtime.ReadMemStats(&after)
	if found.Count != 1 || !strings.Contains(found.Lines[0].Text, "minified") || len(found.Lines[0].Text) > 3*margin {
		t.Errorf("got %.100v", found)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func TestFilterRulesOutAbsentText(t *testing.T) {
	file := openWith(realTempDir(t), []byte("func renewLease(id string) error {\n\treturn store.Extend(id)\n}\n"))
	defer file.Close()
	filter := must(NewBuilder().Build(t.Context(), file))
	for text, want := range map[string]bool{
		"RENEWLEASE": true, `\w+Lease\(`: true, "zebra|extend": true, `\d+`: true,
		"kubernetes": false, `\w+_spinlock\(`: false, "zebras|giraffe": false, "renew.*quickly": false, "colou?rful": false,
	} {
		if got := filter.MayMatch(must(Compile(text, Options{}))); got != want {
			t.Errorf("MayMatch(%q) = %t", text, got)
		}
	}
}

func TestSpans(t *testing.T) {
	for _, c := range []struct {
		pattern, line string
		options       Options
		want          [][2]int
	}{
		{"ab", "Ab cab", Options{}, [][2]int{{0, 2}, {4, 6}}},
		{"ab", "ab ab cab ab", Options{Word: true}, [][2]int{{0, 2}, {3, 5}, {10, 12}}},
		{"x*", "axxb", Options{}, [][2]int{{1, 3}}},
		{`\Qa)`, "a)", Options{Word: true}, [][2]int{{0, 2}}},
		{"e(x[", "e(x[0]", Options{Literal: true}, [][2]int{{0, 4}}},
	} {
		if got := must(Compile(c.pattern, c.options)).Spans(c.line); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q in %q: got %v, want %v", c.pattern, c.line, got, c.want)
		}
	}
}

func TestScanStopsWhenCancelled(t *testing.T) {
	file := openWith(realTempDir(t), []byte("needle\n"))
	defer file.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := must(Compile("needle", Options{})).Scan(ctx, file, nil, everything); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzDecodeFilter(f *testing.F) {
	file := openWith(realTempDir(f), []byte(strings.Repeat("some words\n", 7000)))
	defer file.Close()
	built := must(NewBuilder().Build(f.Context(), file))
	f.Add(built.Append(nil))
	pattern := must(Compile("words", Options{}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if filter, err := DecodeFilter(data); err == nil {
			filter.MayMatch(pattern)
			if got := len(filter.Append(nil)); got != filter.EncodedLength() {
				t.Errorf("encoded %d bytes, not %d", got, filter.EncodedLength())
			}
		}
	})
}
