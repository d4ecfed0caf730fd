package fulltext

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.uber.org/goleak"

	"github.com/mentionls/mentionls/index/internal/outline"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func openIndex(t *testing.T, dir string) *Index {
	x := must(Open(dir, ""))
	t.Cleanup(func() { check(x.Close()) })
	return x
}

func keepAll(File) bool { return true }

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPHeader2":      "parse HTTP Header2",
		"MAX_RETRY-count.total": "MAX RETRY count total",
		"URLs and userIDs":      "URLs and user IDs",
		"sha256Sum x509 a b":    "sha256 Sum x509",
		"404 0xdeadbeef 123456": "404",
		"Größe naïveCafé":       "Größe naïve Café",
		"读取file":                "读 取 file",
		strings.Repeat("x", 41): "",
	} {
		var words []string
		Split([]byte(text), func(start, end int) { words = append(words, text[start:end]) })
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("ÉTÉs parseHTTP 10ms 读\xff")
	f.Fuzz(func(t *testing.T, text string) {
		last := 0
		Split([]byte(text), func(start, end int) {
			if start < last || end-start < 2 || !utf8.ValidString(text[start:end]) {
				t.Fatalf("%d to %d after %d", start, end, last)
			}
			last = end
			Stem(text[start:end])
		})
	})
}

func TestStem(t *testing.T) {
	for _, pair := range [][2]string{{"Leases", "lease"}, {"RENEWED", "renewing"}, {"café", "Cafe\u0301"}, {"café", "cafe"}} {
		if Stem(pair[0]) != Stem(pair[1]) {
			t.Errorf("%q is %q, but %q is %q", pair[0], Stem(pair[0]), pair[1], Stem(pair[1]))
		}
	}
}

var someSymbols = []outline.Symbol{
	{Name: "Store", Kind: outline.KindStruct, Line: 3, Column: 5, StartLine: 2, EndLine: 9},
	{Name: "StoreAll", Kind: outline.KindMethod, Container: "Store", Line: 4, Column: 8, StartLine: 4, EndLine: 4, Depth: 1, Declaration: true},
	{Name: "Net::Größe", Kind: outline.KindMethod, Container: "Store", Line: 1, StartLine: 1, EndLine: 2, Heuristic: true},
}

func FuzzDecodeOutline(f *testing.F) {
	f.Add(encodeOutline(someSymbols))
	withPreface := encodeOutline([]outline.Symbol{{Preface: 1}})
	f.Add(binary.AppendVarint(withPreface[:len(withPreface)-1], -1))
	f.Fuzz(func(t *testing.T, data []byte) {
		if all, err := decodeOutline(data); err == nil && !slices.Equal(must(decodeOutline(encodeOutline(all))), all) {
			t.Errorf("%+v does not survive", all)
		}
	})
}

func TestSymbolsSurviveARestart(t *testing.T) {
	dir := t.TempDir()
	x, file, table := openIndex(t, dir), File{"a.rb", 7}, File{"table.h", 8}
	check(x.Commit(t.Context(), []*Document{new(Analyzer).Symbols(File{"a.rb", 6}, nil), Omitted(table)}, nil))
	check(x.Commit(t.Context(), []*Document{new(Analyzer).Symbols(file, someSymbols)}, nil))
	check(x.Close())
	x = openIndex(t, dir)
	if !x.Holds(file) || x.Holds(File{"a.rb", 6}) || len(x.Paths()) != 2 {
		t.Errorf("it holds %v", x.sums)
	}
	check(x.Read(func(r *Reader) error {
		for state, want := range map[File][]outline.Symbol{file: someSymbols, {"a.rb", 6}: nil, table: nil} {
			if got, found, err := r.Outline(state); err != nil || found != (want != nil) || !slices.Equal(got, want) {
				t.Errorf("%v: got %v, %t, %v", state, got, found, err)
			}
		}
		for name, want := range map[string][]Definer{"store": {{file, true}}, "storeall": {{file, false}}, "größe": {{file, true}}, "sto": nil} {
			if got := must(r.Definers(t.Context(), name, 5, keepAll)); !slices.Equal(got, want) {
				t.Errorf("%s: got %v", name, got)
			}
		}
		if got := must(r.MayDefine(t.Context(), "absent")); !reflect.DeepEqual(got, map[string]bool{"table.h": true}) {
			t.Errorf("got %v", got)
		}
		var names []string
		if complete := must(r.Names("s", "tal", 1000, func(name string) { names = append(names, name) })); !complete || !slices.Equal(names, []string{"storeall"}) {
			t.Errorf("got %v, %t", names, complete)
		}
		if must(r.Names("", "tal", 3, func(string) {})) {
			t.Error("three steps got through the dictionary")
		}
		return nil
	}))
}

func TestOtherVersionIsDamage(t *testing.T) {
	dir := t.TempDir()
	check(openIndex(t, dir).Close())
	if _, err := Open(dir, "another"); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

// randomIndex commits files of random words in several batches, some of them again, and returns each file's words.
func randomIndex(t *testing.T) (*Index, map[string][]string) {
	x, texts, random := openIndex(t, t.TempDir()), map[string][]string{}, rand.New(rand.NewPCG(1, 2))
	for batch := range uint32(4) {
		var documents []*Document
		for _, number := range random.Perm(300)[:150] {
			path := fmt.Sprintf("f%d", number)
			texts[path] = nil
			for range 1 + random.IntN(8) {
				texts[path] = append(texts[path], []string{"red", "green", "blue", "black", "pink"}[random.IntN(5)])
			}
			documents = append(documents, new(Analyzer).Words(File{path, batch}, []byte(strings.Join(texts[path], " "))))
		}
		check(x.Commit(t.Context(), documents, nil))
	}
	return x, texts
}

func TestHoldingAndRankEqualAPlainSearch(t *testing.T) {
	x, texts := randomIndex(t)
	check(x.Read(func(r *Reader) error {
		for _, words := range [][]string{{"red"}, {"red", "blue"}, {"pink", "green", "black"}, {"red", "white"}} {
			var want, holding, ranked []string
			for path, text := range texts {
				if !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(text, word) }) {
					want = append(want, path)
				}
			}
			for _, file := range must(r.Holding(t.Context(), Body, words, 1000)) {
				holding = append(holding, file.Path)
			}
			request := Request{All: true, Worth: slices.Repeat([]float64{1}, len(words)), Keep: keepAll, Limit: 1000}
			for _, word := range words {
				request.Concepts = append(request.Concepts, Concept{{word, 1}})
			}
			all := must(r.Rank(t.Context(), request))
			for _, file := range all.Files {
				ranked = append(ranked, file.Path)
			}
			slices.Sort(want)
			slices.Sort(holding)
			if !slices.Equal(holding, want) || !slices.Equal(slices.Sorted(slices.Values(ranked)), want) {
				t.Errorf("%v: %d files hold them and %d are ranked, want %d", words, len(holding), len(ranked), len(want))
			}
			request.Limit = 5
			if few := must(r.Rank(t.Context(), request)); !reflect.DeepEqual(few.Files, append([]Ranked(nil), all.Files[:min(5, len(want))]...)) || few.More != (len(want) > 5) {
				t.Errorf("%v: the best five are %v", words, few.Files)
			}
		}
		return nil
	}))
}
