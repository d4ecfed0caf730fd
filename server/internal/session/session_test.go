package session

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
)

func TestOptionsKeepNoSourcesApartFromAllSourcesInJSON(t *testing.T) {
	for _, sources := range [][]string{nil, {}, {"files"}} {
		encoded, err := json.Marshal(Options{Sources: sources, OnChange: func(capabilities.IndexChange) {}})
		var got Options
		if err != nil || json.Unmarshal(encoded, &got) != nil || !reflect.DeepEqual(got.Sources, sources) {
			t.Errorf("%#v became %s, %v", sources, encoded, err)
		}
	}
}

func TestOnlyTheLatestFunctionHearsAndOnlyOfFileChanges(t *testing.T) {
	var listener FileListener
	var heard []string
	listener.Hear(capabilities.DidChangeFiles, []byte(`{"root": "early"}`))
	listener.Set(func(capabilities.FileChanges) { t.Error("a replaced function was called") })
	listener.Set(func(changes capabilities.FileChanges) { heard = append(heard, changes.Root) })
	listener.Hear("other/method", []byte(`{"root": "other"}`))
	listener.Hear(capabilities.DidChangeFiles, []byte(`{"root": "malformed", "changes": 1}`))
	listener.Hear(capabilities.DidChangeFiles, []byte(`{"root": "wanted"}`))
	listener.Set(nil)
	listener.Tell(capabilities.FileChanges{Root: "late"})
	if !slices.Equal(heard, []string{"wanted"}) {
		t.Errorf("heard %q", heard)
	}
}

func TestChangesAreToldOneAtATime(t *testing.T) {
	const tellers = 8
	var listener FileListener
	var inside atomic.Int32
	listener.Set(func(capabilities.FileChanges) {
		if inside.Add(1) > 1 {
			t.Error("two calls overlap")
		}
		runtime.Gosched()
		inside.Add(-1)
	})
	done := make(chan struct{}, tellers)
	for range tellers {
		go func() {
			listener.Tell(capabilities.FileChanges{})
			done <- struct{}{}
		}()
	}
	for range tellers {
		waittest.Receive(t, done)
	}
}

// impatient is a service that gives its status only to a caller who does not wait.
type impatient struct {
	capabilities.Service
	roots []capabilities.RootStatus
}

func (s impatient) Status(_ context.Context, p capabilities.StatusParams) (capabilities.StatusResult, error) {
	if s.roots == nil || p.Wait == nil || *p.Wait {
		return capabilities.StatusResult{}, errors.New("no status")
	}
	return capabilities.StatusResult{Roots: s.roots}, nil
}

func TestConfigProblemsAreListedOnceWithoutWaiting(t *testing.T) {
	roots := []capabilities.RootStatus{{ConfigProblems: []string{"user", "b"}, Problems: []string{"index"}}, {ConfigProblems: []string{"user", "a"}}}
	if got := ConfigProblems(t.Context(), impatient{roots: roots}); !slices.Equal(got, []string{"user", "b", "a"}) {
		t.Errorf("got %q", got)
	}
	if got := ConfigProblems(t.Context(), impatient{}); got != nil {
		t.Errorf("a service that fails has %q", got)
	}
}

func TestTheDefaultRootIsTheNearestCheckout(t *testing.T) {
	top := viewtest.Write(t, t.TempDir(), map[string]string{"a/.git/HEAD": "", "a/src/x": "", "a/module/.git": "", "a/module/src/x": "", "b/.jj/x": "", "b/src/x": "", "c/x": ""})
	for dir, want := range map[string]string{"a": "a", "a/src": "a", "a/module/src": "a/module", "b/src": "b", "c": "c"} {
		if got := DefaultRoot(filepath.Join(top, dir)); got != filepath.Join(top, want) {
			t.Errorf("%s has the root %s, want %s", dir, got, want)
		}
	}
}
