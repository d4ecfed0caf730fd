//go:build unix

package daemon

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/internal/home"
	"github.com/mentionls/mentionls/server/internal/session"
)

// fixture is a client with a home of its own, and one root.
type fixture struct {
	*Client
	t     *testing.T
	local *fakeHost
	root  string
}

func newFixture(t *testing.T) fixture {
	// A short name, since only Linux has a way round the limit on a socket's.
	dir, err := os.MkdirTemp("", "dir")
	must(t, err)
	t.Setenv(places.HomeVariable, dir)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	at, err := home.FindPlaces()
	must(t, err)
	local := &fakeHost{}
	f := fixture{NewClient(at, zap.NewNop(), local.Open), t, local, t.TempDir()}
	t.Cleanup(func() {
		must(t, errors.Join(Stop(context.Background(), at), os.RemoveAll(dir)))
	})
	return f
}

// open returns a session. If changes is not nil, the session's changes go there.
func (f fixture) open(changes chan<- capabilities.IndexChange) session.Session {
	options := session.Options{Roots: []string{f.root}}
	if changes != nil {
		options.OnChange = func(change capabilities.IndexChange) { changes <- change }
	}
	opened, err := f.Open(f.t.Context(), options)
	must(f.t, err)
	f.t.Cleanup(func() { must(f.t, opened.Close()) })
	return opened
}

func (f fixture) holder(s session.Session) int {
	status, err := s.Status(f.t.Context(), capabilities.StatusParams{})
	must(f.t, err)
	return status.PID
}

func (f fixture) kill(pid int) {
	process, err := os.FindProcess(pid)
	must(f.t, err)
	must(f.t, errors.Join(process.Kill(), process.Release()))
}

func (f fixture) read(s session.Session, order string) error {
	_, err := s.Complete(f.t.Context(), capabilities.CompleteParams{Query: order})
	return err
}

func (f fixture) write(s session.Session, order string) error {
	_, err := s.Record(f.t.Context(), capabilities.RecordParams{Paths: []string{"a"}, Action: capabilities.Used, Agent: order})
	return err
}

func (f fixture) expectJournal(want ...string) {
	f.t.Helper()
	if got := journal(f.root); !slices.Equal(got, want) {
		f.t.Errorf("the daemons ran %v, want %v", got, want)
	}
}

func TestSessionsShareOneDaemon(t *testing.T) {
	f := newFixture(t)
	first, second := f.open(nil), f.open(nil)
	if _, ok := first.(session.Forwarder); !ok || f.holder(first) != f.holder(second) || f.holder(first) == os.Getpid() {
		t.Errorf("a %T is served by %d, and another by %d", first, f.holder(first), f.holder(second))
	}
	must(t, first.Close())
	if err := f.read(first, "late"); !errors.Is(err, errClosed) {
		t.Errorf("a closed session answered %v", err)
	}
}

func TestARefusalToOpenKeepsItsCode(t *testing.T) {
	f := newFixture(t)
	_, err := f.Open(t.Context(), session.Options{Roots: []string{f.root}, Sources: []string{"nowhere"}})
	if capabilities.CodeOf(err) != capabilities.UnknownSource {
		t.Errorf("got %v", err)
	}
}

func TestAReadIsRepeated(t *testing.T) {
	f := newFixture(t)
	must(t, f.read(f.open(nil), "crash-once"))
	f.expectJournal("crash-once", "crash-once")
}

func TestAReadThatAlwaysCrashesIsGivenUp(t *testing.T) {
	f := newFixture(t)
	s := f.open(nil)
	if err := f.read(s, "crash"); err == nil || !strings.Contains(err.Error(), f.places.Logs) {
		t.Errorf("got %v", err)
	}
	must(t, f.read(s, "next"))
	f.expectJournal(append(slices.Repeat([]string{"crash"}, maxAttempts), "next")...)
}

func TestAWriteThatMayHaveLandedIsNotRepeated(t *testing.T) {
	f := newFixture(t)
	s := f.open(nil)
	if err := f.write(s, "crash-once"); err == nil || !strings.Contains(err.Error(), "may or may not") {
		t.Errorf("got %v", err)
	}
	f.kill(f.holder(s))
	must(t, f.write(s, "next"))
	f.expectJournal("crash-once", "next")
}

func TestCancellationReachesTheDaemon(t *testing.T) {
	f, changes := newFixture(t), make(chan capabilities.IndexChange, 8)
	s := f.open(changes)
	waittest.Receive(t, changes) // A session starts by telling of its root.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	failed := make(chan error, 1)
	go func() {
		_, err := s.Complete(ctx, capabilities.CompleteParams{Query: "block"})
		failed <- err
	}()
	waittest.Receive(t, changes)
	cancel()
	if err := waittest.Receive(t, failed); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if change := waittest.Receive(t, changes); change.Root != "cancelled" {
		t.Errorf("got %v", change)
	}
}

func TestChangesOutliveACrash(t *testing.T) {
	f, changes := newFixture(t), make(chan capabilities.IndexChange, 8)
	s := f.open(changes)
	waittest.Receive(t, changes) // A session starts by telling of its root.
	must(t, f.read(s, "change"))
	first := waittest.Receive(t, changes)
	f.kill(f.holder(s))
	unasked := waittest.Receive(t, changes)
	must(t, f.read(s, "change"))
	again := waittest.Receive(t, changes)
	if unasked.Root != f.root || first.Generation >= unasked.Generation || unasked.Generation >= again.Generation {
		t.Errorf("reported %v, %v and %v", first, unasked, again)
	}
}

func TestOrderlyStopsDoNotUseUpTheRestarts(t *testing.T) {
	f, changes := newFixture(t), make(chan capabilities.IndexChange, 8)
	s := f.open(changes)
	waittest.Receive(t, changes) // Each daemon starts by telling of the root.
	for range maxRestarts {
		must(t, Stop(t.Context(), f.places))
		f.holder(s)
		waittest.Receive(t, changes)
	}
	f.kill(f.holder(s))
	waittest.Receive(t, changes)
}

func TestAStopIsToldFromACrash(t *testing.T) {
	f := newFixture(t)
	s := f.open(nil)
	f.kill(f.holder(s))
	waittest.Receive(t, s.(*remote).peer.Done())
	if f.stopped() {
		t.Error("a crash passes for a stop")
	}
	f.holder(s)
	must(t, Stop(t.Context(), f.places))
	if !f.stopped() {
		t.Error("a stop passes for a crash, so watching sessions would undo it")
	}
}

func TestASessionMovesIntoItsProcessWhenNoDaemonCanFollow(t *testing.T) {
	f := newFixture(t)
	s := f.open(nil)
	must(t, Stop(t.Context(), f.places))
	must(t, errors.Join(os.RemoveAll(f.places.Run), os.WriteFile(f.places.Run, nil, 0o600)))
	must(t, f.write(s, "here"))
	if f.holder(s) != os.Getpid() || f.holder(f.open(nil)) != os.Getpid() {
		t.Error("the sessions are not served by this process")
	}
	must(t, s.Close())
	if f.local.sessions.Load() != 1 {
		t.Errorf("%d local sessions are open, want 1", f.local.sessions.Load())
	}
}

func TestARootThatIsNotUTF8IsServedInProcess(t *testing.T) {
	f := newFixture(t)
	f.root = "/caf\xe9"
	if f.holder(f.open(nil)) != os.Getpid() {
		t.Error("its name went through JSON")
	}
}
