package index

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mentionls/mentionls/internal/waittest"
)

// changesUpTo collects the changes from one snapshot until the generation of another.
func changesUpTo(t *testing.T, from, to *Snapshot) (all []Changes) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), waittest.Timeout)
	defer cancel()
	for from.State().Generation < to.State().Generation {
		next, changes, err := from.Next(ctx)
		if err != nil {
			t.Fatal(err)
		}
		from, all = next, append(all, changes)
	}
	return all
}

func pathsOf(s *Snapshot) map[string]bool {
	all := map[string]bool{}
	for entry := range s.Walk("", false) {
		all[entry.Path] = true
	}
	return all
}

func TestFollowingTheChangesMirrorsTheTree(t *testing.T) {
	for _, poll := range []bool{false, true} {
		root, random := newRoot(t), rand.New(rand.NewPCG(1, 2))
		w := open(t, Options{Root: root, Poll: poll})
		somePath := func() string {
			path := root
			for range 1 + random.IntN(3) {
				path = filepath.Join(path, fmt.Sprint(random.IntN(3)))
			}
			return path
		}
		last, mirror, largest := current(t, w), map[string]bool{}, 0
		for step := range 60 {
			// An operation that does not fit the tree fails, and changes nothing.
			for range 3 {
				switch path := somePath(); random.IntN(5) {
				case 0, 1:
					_ = os.MkdirAll(filepath.Dir(path), 0o755)
					_ = os.WriteFile(path, []byte("text"), 0o644)
				case 2:
					_ = os.MkdirAll(path, 0o755)
				case 3:
					_ = os.Rename(path, somePath())
				case 4:
					_ = os.RemoveAll(path)
				}
			}
			now := current(t, w)
			for _, changes := range changesUpTo(t, last, now) {
				for _, path := range changes.Deleted {
					delete(mirror, path)
				}
				for _, path := range changes.Created {
					mirror[path] = true
				}
			}
			if want := pathsOf(now); !maps.Equal(mirror, want) {
				t.Fatalf("polling %v, step %d: the changes give %v, want %v", poll, step, mirror, want)
			}
			last, largest = now, max(largest, len(mirror))
		}
		if largest < 5 {
			t.Errorf("the tree never had more than %d entries", largest)
		}
	}
}

func TestWritesOverflowsAndClosingAreReported(t *testing.T) {
	root := newRoot(t)
	shell(t, root, "echo one > a.txt")
	w := open(t, Options{Root: root})
	first := current(t, w)
	shell(t, root, "echo two >> a.txt")
	second := current(t, w)
	if changes := changesUpTo(t, first, second); !first.State().Polling && (len(changes) != 1 || !slices.Equal(changes[0].Changed, []string{"a.txt"})) {
		t.Errorf("a write gave %+v", changes)
	}
	shell(t, root, fmt.Sprintf("mkdir many && cd many && seq %d | xargs touch", maxChanges+1))
	third := current(t, w)
	if changes := changesUpTo(t, second, third); !changes[0].Overflow || changes[0].Created != nil {
		t.Errorf("too many files gave %+v", changes)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if _, _, err := w.snapshot.Load().Next(t.Context()); !errors.Is(err, ErrClosed) {
		t.Errorf("after closing, the error is %v", err)
	}
}
