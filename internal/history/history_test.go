package history

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mentionls/mentionls/internal/waittest"
)

func used(state *State) []string {
	var paths []string
	for _, use := range state.Uses() {
		paths = append(paths, use.Path)
	}
	return paths
}

func holding(t *testing.T, data []byte) *Store {
	t.Helper()
	s := Open(t.TempDir(), "/project")
	if err := os.WriteFile(s.file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func versionOne(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/format-1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The file in testdata pins format 1, and is never regenerated.
func TestFormatOneOpensWhole(t *testing.T) {
	s := holding(t, versionOne(t))
	state := s.State(t.Context())
	want := Writers{
		Agents: map[string]map[string]bool{"builder": {"gen.go": true}}, Members: map[string]map[string]bool{"dev@example.com": {"gen.go": true}},
		Deleted: map[string]bool{"gen.go": true},
	}
	if !slices.Equal(used(state), []string{"b é.go", "a.go"}) || !reflect.DeepEqual(state.Writers(), want) || s.Problems(t.Context()) != nil {
		t.Errorf("got %q and %v, with problems %q", used(state), state.Writers(), s.Problems(t.Context()))
	}
	if name := filepath.Base(s.file); name != "ea0135bca5e3bd815f5b7b8f.jsonl" {
		t.Errorf("the root's history is now looked for in %s", name)
	}
}

func TestDamageIsSetAside(t *testing.T) {
	whole := versionOne(t)
	for name, c := range map[string]struct {
		data []byte
		want []string
	}{
		"torn":    {whole[:len(whole)-9], []string{"new", "b é.go", "a.go"}},
		"flipped": {bytes.Replace(whole, []byte("a.go"), []byte("x.go"), 1), []string{"new", "b é.go"}},
		"noise":   {[]byte("\x00\xff noise"), []string{"new"}},
	} {
		s := holding(t, c.data)
		if err := s.Append(t.Context(), Event{Action: "used", Paths: []string{"new"}}); err != nil {
			t.Fatal(err)
		}
		aside, _ := filepath.Glob(s.file + ".damaged-*")
		if got := used(Open(filepath.Dir(s.file), "/project").State(t.Context())); len(aside) != 1 || !slices.Equal(got, c.want) || len(s.Problems(t.Context())) != 1 {
			t.Fatalf("%s: kept %q, set aside %q", name, got, aside)
		}
		if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, c.data) {
			t.Errorf("%s: the copy differs", name)
		}
	}
}

func TestALaterFormatIsLeftAlone(t *testing.T) {
	data := append(encodeLine(header{Version: formatVersion + 1}), "whatever it holds"...)
	s := holding(t, data)
	err := s.Append(t.Context(), Event{Action: "used", Paths: []string{"a"}})
	if after, _ := os.ReadFile(s.file); err == nil || !bytes.Equal(after, data) || len(s.Problems(t.Context())) != 1 {
		t.Errorf("error %v, file %q, problems %q", err, after, s.Problems(t.Context()))
	}
}

func TestSeveralWritersLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			s := Open(dir, "/project")
			for i := range 20 {
				if err := s.Append(t.Context(), Event{Action: "used", Paths: []string{fmt.Sprint(writer, "/", i)}}); err != nil {
					t.Error(err)
				}
				s.State(t.Context())
			}
		})
	}
	writers.Wait()
	if s := Open(dir, "/project"); len(used(s.State(t.Context()))) != 80 || s.Problems(t.Context()) != nil {
		t.Errorf("kept %q, with problems %q", used(s.State(t.Context())), s.Problems(t.Context()))
	}
}

func TestCompactionKeepsTheState(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	for range 50 {
		events := make([]Event, 200)
		for i := range events {
			events[i] = Event{int64(i) * 1e7, pick("used", "used", "created", "edited", "deleted"), []string{pick("a", "b"), pick("c", "d")}, pick("", "x"), pick("", "m")}
		}
		before, after := replay(events), replay(compact(events))
		sameUse := func(a, b Use) bool { return a.Path == b.Path && a.Weight == b.Weight }
		if !slices.EqualFunc(before.Uses(), after.Uses(), sameUse) || !reflect.DeepEqual(before.Writers(), after.Writers()) || len(compact(events)) == len(events) {
			t.Fatalf("%v became %v", before.Uses(), after.Uses())
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode("/project", []Event{{Action: "used", Paths: []string{"<a>"}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		events, _ := decode(data)
		if again, err := decode(encode("/project", events)); err != nil || !reflect.DeepEqual(again, events) {
			t.Errorf("%v came back as %v, %v", events, again, err)
		}
	})
}

func TestAnotherProcessesAppendsAndRewritesAreSeen(t *testing.T) {
	dir := t.TempDir()
	reader, writer := Open(dir, "/root"), Open(dir, "/root")
	for i, path := range []string{"a", "b", "c"} {
		if err := []*Store{writer, reader, writer}[i].Append(t.Context(), Event{Time: 1, Action: "used", Paths: []string{path}}); err != nil {
			t.Fatal(err)
		}
	}
	if got := used(reader.State(t.Context())); !slices.Equal(got, []string{"c", "b", "a"}) {
		t.Errorf("after appends: %q", got)
	}
	other := slices.Repeat([]Event{{Time: 1, Action: "used", Paths: []string{"z"}}}, 9)
	if err := writer.rewrite(other); err != nil {
		t.Fatal(err)
	}
	if got := used(reader.State(t.Context())); !slices.Equal(got, []string{"z"}) {
		t.Errorf("after a rewrite to a longer file: %q", got)
	}
}

// Another process reads the history without its lock, and Windows refuses to rename over a file that is open.
func TestARewriteOutwaitsAReader(t *testing.T) {
	s := holding(t, versionOne(t))
	reader, err := os.Open(s.file)
	if err != nil {
		t.Fatal(err)
	}
	closed := make(chan error, 1)
	time.AfterFunc(50*time.Millisecond, func() { closed <- reader.Close() })
	err = errors.Join(s.rewrite([]Event{{Action: "used", Paths: []string{"new"}}}), waittest.Receive(t, closed))
	if got := used(Open(filepath.Dir(s.file), "/project").State(t.Context())); err != nil || !slices.Equal(got, []string{"new"}) {
		t.Errorf("kept %q: %v", got, err)
	}
}
