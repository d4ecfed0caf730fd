package coordinator

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/internal/home"
	"github.com/mentionls/mentionls/server/internal/session"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreCurrent()) }

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, config Config) *Coordinator {
	t.Helper()
	config.Log, config.Places = zap.NewNop(), cmp.Or(config.Places, places.In(t.TempDir()))
	c := New(config)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func open(t *testing.T, c *Coordinator, options session.Options) session.Session {
	t.Helper()
	s, err := c.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func write(t *testing.T, root, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
}

// cachesHeld counts the cache folders that a sweep could not remove.
func cachesHeld(c *Coordinator) (held int) {
	c.caches.Close()
	locks, _ := filepath.Glob(filepath.Join(c.config.Places.Cache, "*.lock"))
	for _, path := range locks {
		if lock, err := home.TryLockExclusive(path); err != nil {
			held++
		} else {
			lock.Release()
		}
	}
	return held
}

func TestTwoSpellingsLeaseOneWorkspace(t *testing.T) {
	root, door := t.TempDir(), filepath.Join(t.TempDir(), "door")
	must(t, os.Symlink(root, door))
	c := start(t, Config{})
	first, second := open(t, c, session.Options{Roots: []string{root, door}}), open(t, c, session.Options{Roots: []string{door}})
	must(t, first.Close(), first.Close())
	if _, err := second.Status(t.Context(), capabilities.StatusParams{}); err != nil || c.Loaded() != 1 || cachesHeld(c) != 1 {
		t.Errorf("%d loaded and %d caches held: %v", c.Loaded(), cachesHeld(c), err)
	}
	if _, err := first.Status(t.Context(), capabilities.StatusParams{}); err == nil {
		t.Error("a closed session answered")
	}
	must(t, second.Close())
	if c.Loaded() != 0 || cachesHeld(c) != 0 {
		t.Errorf("%d loaded and %d caches held", c.Loaded(), cachesHeld(c))
	}
}

func TestAWorkspaceLingersAndThenGoes(t *testing.T) {
	for linger, stays := range map[time.Duration]bool{time.Hour: true, time.Millisecond: false} {
		c := start(t, Config{Linger: linger})
		must(t, open(t, c, session.Options{Roots: []string{t.TempDir()}}).Close())
		if !stays {
			waittest.Until(t, "the workspace is unloaded", func() bool { return c.Loaded() == 0 })
		}
		if (c.Loaded() == 1) != stays {
			t.Errorf("with a linger of %v, %d are loaded", linger, c.Loaded())
		}
	}
}

func TestAConnectionIsConfinedToItsOwnSettings(t *testing.T) {
	mine, theirs := t.TempDir(), t.TempDir()
	write(t, mine, "a.go", "")
	write(t, theirs, "b.go", "")
	c := start(t, Config{})
	open(t, c, session.Options{Roots: []string{mine, theirs}, Dialect: capabilities.Codex, Sources: []string{"sets"}})
	s := open(t, c, session.Options{Roots: []string{mine}})
	if _, err := s.Read(t.Context(), capabilities.ReadParams{Path: filepath.Join(theirs, "b.go")}); capabilities.CodeOf(err) != capabilities.OutsideWorkspace {
		t.Errorf("reading another connection's root: %v", err)
	}
	if got, err := s.Complete(t.Context(), capabilities.CompleteParams{Query: ".go"}); err != nil || len(got.Items) != 1 || got.Items[0].InsertText != "@a.go" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNewRulesApplyAtOnceAndFailNoRequest(t *testing.T) {
	root := t.TempDir()
	write(t, root, "a.txt", "needle")
	write(t, root, "b.txt", "needle")
	s := open(t, start(t, Config{}), session.Options{Roots: []string{root}})
	search := capabilities.SearchParams{Mode: capabilities.ModeFind, Query: "needle", Paging: capabilities.Paging{Limit: new(1)}}
	page, err := s.Search(t.Context(), search)
	must(t, err)

	var done atomic.Bool
	var typing sync.WaitGroup
	defer typing.Wait()
	defer done.Store(true)
	typing.Go(func() {
		for !done.Load() {
			if got, err := s.Complete(t.Context(), capabilities.CompleteParams{Query: ".txt"}); err != nil || len(got.Items) != 2 {
				t.Errorf("got %+v, %v", got, err)
				return
			}
		}
	})
	for i := range 20 {
		names := [...]string{"a.txt", "b.txt"}
		write(t, root, ".mentionls.toml", fmt.Sprintf("restrict = [%q]", names[i%2]))
		for at, want := range map[int]capabilities.Code{i % 2: capabilities.Restricted, 1 - i%2: ""} {
			if _, err := s.Read(t.Context(), capabilities.ReadParams{Path: names[at]}); capabilities.CodeOf(err) != want {
				t.Fatalf("round %d, %s: %v", i, names[at], err)
			}
		}
	}
	search.After = page.Cursor
	if _, err := s.Search(t.Context(), search); capabilities.CodeOf(err) != capabilities.CursorExpired {
		t.Errorf("a cursor from before the restriction: %v", err)
	}
}

func TestOwnFilesInsideTheRootAreWithheld(t *testing.T) {
	root := t.TempDir()
	write(t, root, "config[1].toml", "")
	at := places.In(t.TempDir())
	at.Config = filepath.Join(root, "config[1].toml")
	s := open(t, start(t, Config{Places: at}), session.Options{Roots: []string{root}})
	got, err := s.Locate(t.Context(), capabilities.LocateParams{Path: "config[1].toml"})
	if err != nil || !got.Items[0].Restricted || !got.Items[0].Ignored {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestChangesAreAnnounced(t *testing.T) {
	root, changes := t.TempDir(), make(chan capabilities.IndexChange, 100)
	open(t, start(t, Config{}), session.Options{Roots: []string{root}, OnChange: func(change capabilities.IndexChange) { changes <- change }})
	walked := waittest.Receive(t, changes)
	for walked.Paths.State != capabilities.Fresh {
		walked = waittest.Receive(t, changes)
	}
	write(t, root, "new.go", "")
	for {
		change := waittest.Receive(t, changes)
		if change.Root != filepath.ToSlash(root) {
			t.Errorf("a change to %q", change.Root)
		}
		if change.Generation != walked.Generation {
			return
		}
	}
}
