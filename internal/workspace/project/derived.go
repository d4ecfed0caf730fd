package project

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// Forever is the timeout of a caller who needs a current value, however long that takes.
const Forever time.Duration = math.MaxInt64

// These two limit the work that is done for callers who do not wait.
const (
	// trustedTime is how long inputs are not compared again while the index sees no change.
	trustedTime = 2 * time.Second
	// restFactor sets the pause after each run. In a storm of changes, a value is then worked on for a tenth of the time.
	restFactor = 9
)

// Derived is a value that is worked out from a project, and kept until something that it was made from
// changes. Each project has its own. Declare one as a variable of a package.
type Derived[V any] struct {
	// Make works the value out, and names what it rests on by calling the methods of in. It runs in
	// the background, once for all who ask meanwhile. last is the value that it replaces.
	Make func(ctx context.Context, in *Inputs, last V) V
	// Initial, if set, gives the value that stands in until the first has been made.
	Initial func() V
}

// slot is one project's value of a [Derived].
type slot[V any] struct {
	mu sync.Mutex
	// All of these are guarded by mu. inputs is nil until a value has been made.
	value  V
	inputs *Inputs
	// compared is when the inputs were last known to hold, and generation is the index's at that time.
	compared   time.Time
	generation uint64
	restUntil  time.Time
	running    *run
}

// run is one call of Make.
type run struct {
	done chan struct{}
	// panicked describes a bug that it met. It may be read once done is closed.
	panicked string
}

// Get returns the value, and whether it is current. If it has to be made again, Get waits for that until the
// timeout, and then returns the older one. With wait, a current value reflects every write made before the call.
func (d *Derived[V]) Get(ctx context.Context, s *Snapshot, wait bool, timeout time.Duration) (value V, current bool) {
	kept, asked := d.slotOf(s.project), time.Now()
	value, current, running := d.refresh(kept, s, wait, asked)
	if running == nil || timeout == 0 {
		return value, current
	}
	deadline := time.NewTimer(timeout)
	defer deadline.Stop()
	for running != nil {
		select {
		case <-running.done:
		case <-deadline.C:
			return value, false
		case <-ctx.Done():
			return value, false
		}
		if running.panicked != "" {
			panic(running.panicked)
		}
		value, current, running = d.refresh(kept, s, wait, asked)
	}
	return value, current
}

// ForKeystroke returns a value that takes git to make, as current as a keystroke can afford. Even a caller who waits
// does so only in a small tree. Without file events it waits only for the first value, as nothing says that a value still holds.
func (d *Derived[V]) ForKeystroke(ctx context.Context, s *Snapshot, wait bool, timeout time.Duration) V {
	kept, polling := d.slotOf(s.project), s.State().Polling
	kept.mu.Lock()
	value, made := kept.value, kept.inputs != nil
	kept.mu.Unlock()
	switch {
	case wait && s.IsSmall() && (!polling || !made):
		value, _ = d.Get(ctx, s, !polling, timeout)
	case !s.isOneShot():
		value, _ = d.Get(ctx, s, false, 0)
	}
	return value
}

func (d *Derived[V]) slotOf(p *Project) *slot[V] {
	kept, ok := p.derived.Load(d)
	if !ok {
		first := &slot[V]{}
		if d.Initial != nil {
			first.value = d.Initial()
		}
		kept, _ = p.derived.LoadOrStore(d, first)
	}
	return kept.(*slot[V])
}

// refresh returns the latest value. If that will not do, it also returns the run to wait for.
func (d *Derived[V]) refresh(kept *slot[V], s *Snapshot, wait bool, asked time.Time) (V, bool, *run) {
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.inputs != nil {
		generation, now := s.State().Generation, time.Now()
		switch {
		case kept.compared.After(asked), kept.generation > generation:
			return kept.value, true, nil
		case !wait && kept.generation == generation && now.Sub(kept.compared) < trustedTime:
			return kept.value, true, nil
		case !wait && now.Before(kept.restUntil):
			return kept.value, false, nil
		case kept.running == nil && kept.inputs.hold(s):
			kept.confirm(generation, now)
			return kept.value, true, nil
		}
	}
	if kept.running == nil {
		next, last := &run{done: make(chan struct{})}, kept.value
		if s.project.tasks.Go(func(ctx context.Context) { d.remake(ctx, kept, s.project, last, next) }) {
			kept.running = next
		}
	}
	return kept.value, false, kept.running
}

// confirm records that the value is current, after work that began at start.
func (kept *slot[V]) confirm(generation uint64, start time.Time) {
	kept.compared, kept.generation = start, generation
	kept.restUntil = time.Now().Add(restFactor * time.Since(start))
}

func (d *Derived[V]) remake(ctx context.Context, kept *slot[V], p *Project, last V, own *run) {
	// The newest snapshot makes a value that also serves those who ask while this runs.
	start, in := time.Now(), &Inputs{Snapshot: p.newest()}
	var value V
	defer func() {
		kept.mu.Lock()
		defer kept.mu.Unlock()
		if cause := recover(); cause != nil {
			own.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
		} else if ctx.Err() == nil {
			kept.confirm(in.State().Generation, start)
			kept.value, kept.inputs = value, &Inputs{tests: in.tests}
		}
		kept.running = nil
		close(own.done)
	}()
	value = d.Make(ctx, in, last)
}

// Inputs is the snapshot that a value is being made from, and the list of what the value rests on.
type Inputs struct {
	*Snapshot
	// tests each report whether one input is the same in a later snapshot.
	tests []func(*Snapshot) bool
}

func (in *Inputs) hold(s *Snapshot) bool {
	return !slices.ContainsFunc(in.tests, func(holds func(*Snapshot) bool) bool { return !holds(s) })
}

// read returns what a cheap function gives now, and makes that an input.
func read[T comparable](in *Inputs, of func(*Snapshot) T) T {
	value := of(in.Snapshot)
	in.tests = append(in.tests, func(s *Snapshot) bool { return of(s) == value })
	return value
}

// onUnknown says that the value rests on something that cannot be followed, such as a failure of git.
func (in *Inputs) onUnknown() { in.tests = append(in.tests, func(*Snapshot) bool { return false }) }

// OnAllFiles says that any change to a file or to the repository may change the value. A rescan does not see writes.
func (in *Inputs) OnAllFiles() {
	read(in, func(s *Snapshot) uint64 { return s.State().Generation })
	if in.State().Polling && !in.isOneShot() {
		in.onUnknown()
	}
}

// OnGit says that the value rests on the repository's HEAD, index, settings and depth.
func (in *Inputs) OnGit() {
	read(in, func(s *Snapshot) uint64 { return s.State().GitGeneration })
	read(in, func(s *Snapshot) gitrepo.Repo { return s.repo })
	if in.inRepo {
		in.OnStamp(filepath.Join(in.repo.Common, "shallow"))
	}
}

// OnFile says that the value rests on what the file at a path holds, or on its absence. Call it before reading the file.
func (in *Inputs) OnFile(path string) {
	in.OnStamp(in.Disk.Abs(path))
	read(in, func(s *Snapshot) bool { return s.Disk.Restricted(path) })
}

// OnStamp says that the value rests on the file at an absolute path, or on the names in the folder there.
func (in *Inputs) OnStamp(abs string) {
	stamp := read(in, func(*Snapshot) disk.Stamp { return disk.StampOf(abs) })
	if stamp.UntilNextTick(time.Now()) > 0 {
		in.onUnknown()
	}
}

// OnPaths returns a list that follows from which paths exist, and says that the value rests on that list.
func (in *Inputs) OnPaths(list func(*Snapshot) []string) []string {
	found, generation := list(in.Snapshot), in.State().PathGeneration
	in.tests = append(in.tests, func(s *Snapshot) bool {
		if s.State().PathGeneration != generation && slices.Equal(list(s), found) {
			generation = s.State().PathGeneration
		}
		return s.State().PathGeneration == generation
	})
	return slices.Clone(found)
}
