package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/waittest"
)

func save(t *testing.T, root, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	// A value that was read within a tick of a write is made again in any case.
	_, stamp, _ := disk.New(root, disk.Options{}).Stat(name)
	time.Sleep(stamp.UntilNextTick(time.Now()))
}

func TestADerivedValueIsMadeAgainOnlyWhenAnInputChanges(t *testing.T) {
	for _, poll := range []bool{false, true} {
		root, made := newRoot(t), 0
		save(t, root, "note", "one")
		p := open(t, index.Options{Root: root, Poll: poll})
		notes := Derived[string]{Make: func(_ context.Context, in *Inputs, _ string) (all string) {
			made++
			for _, file := range in.OnPaths(func(s *Snapshot) []string { return s.FilesNamed("note") }) {
				in.OnFile(file)
				text, _, _ := in.Disk.ReadText(file, 100, nil)
				all += string(text)
			}
			return all
		}}
		for _, step := range []struct {
			name, content, want string
			made                int
		}{{"other", "", "one", 1}, {"other", "written", "one", 1}, {"note", "two", "two", 2}, {"third", "", "two", 2}, {".mentionls.toml", `restrict = ["note"]`, "", 3}} {
			save(t, root, step.name, step.content)
			if got, isCurrent := notes.Get(t.Context(), current(t, p), true, Forever); got != step.want || !isCurrent || made != step.made {
				t.Errorf("polling %t, after a write to %s: got %q, current %t, made %d times", poll, step.name, got, isCurrent, made)
			}
		}
	}
}

func TestAListOfPathsMayBeSortedByWhoeverAskedForIt(t *testing.T) {
	root := newRoot(t)
	p := open(t, index.Options{Root: root})
	counter := Derived[int]{Make: func(_ context.Context, in *Inputs, last int) int {
		slices.Sort(in.OnPaths(func(*Snapshot) []string { return []string{"b", "a"} }))
		return last + 1
	}}
	for _, name := range []string{"one", "two"} {
		save(t, root, name, "")
		if made, _ := counter.Get(t.Context(), current(t, p), true, Forever); made != 1 {
			t.Errorf("after the file %s came, the value had been made %d times", name, made)
		}
	}
}

func TestCallersShareOneRunAndMayLeaveIt(t *testing.T) {
	s := current(t, open(t, index.Options{Root: newRoot(t)}))
	var runs atomic.Int32
	proceed := make(chan struct{})
	slow := Derived[int]{Initial: func() int { return -1 }, Make: func(context.Context, *Inputs, int) int {
		<-proceed
		return int(runs.Add(1))
	}}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, timeout := range map[context.Context]time.Duration{t.Context(): time.Millisecond, cancelled: Forever, context.Background(): 0} {
		if got, isCurrent := slow.Get(ctx, s, true, timeout); got != -1 || isCurrent {
			t.Errorf("with a timeout of %v: got %d, current %t", timeout, got, isCurrent)
		}
	}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			if got, isCurrent := slow.Get(t.Context(), s, true, waittest.Timeout); got != 1 || !isCurrent {
				t.Errorf("got %d, current %t", got, isCurrent)
			}
		})
	}
	close(proceed)
	callers.Wait()
}

func TestAValueOfUnknownInputsServesOnlyThoseWhoDoNotWait(t *testing.T) {
	s := current(t, open(t, index.Options{Root: newRoot(t)}))
	counter := Derived[int]{Make: func(_ context.Context, in *Inputs, last int) int {
		in.onUnknown()
		return last + 1
	}}
	first, _ := counter.Get(t.Context(), s, true, Forever)
	hurried, _ := counter.Get(t.Context(), s, false, 0)
	if second, _ := counter.Get(t.Context(), s, true, Forever); hurried != first || second <= first {
		t.Errorf("got %d, then %d without waiting, and then %d", first, hurried, second)
	}
}

func TestABugInMakingAValueReachesItsCaller(t *testing.T) {
	s := current(t, open(t, index.Options{Root: newRoot(t)}))
	broken := Derived[int]{Make: func(context.Context, *Inputs, int) int { panic("no luck") }}
	defer func() {
		if cause, _ := recover().(string); !strings.HasPrefix(cause, "no luck") {
			t.Errorf("got %q", cause)
		}
	}()
	broken.Get(t.Context(), s, true, Forever)
}
