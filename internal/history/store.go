// Package history keeps what a user mentioned and what agents wrote. It is the
// user's data: synced before it is acknowledged, safe with several processes
// writing, and set aside, never overwritten, when it is damaged.
package history

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/mentionls/mentionls/internal/disk"
)

// Store is one root's history.
type Store struct {
	root, file string

	mu     sync.Mutex // held while the file is read or written
	loaded atomic.Pointer[loaded]
}

// loaded is the file as it was last read.
type loaded struct {
	stamp  disk.Stamp
	events []Event
	state  *State
	// content identifies the bytes that the events were decoded from.
	content fingerprint
	// failure says why the file can be neither used nor written.
	failure error
}

// fingerprint is the length and the checksum of some bytes.
type fingerprint struct {
	length int
	sum    uint32
}

func (f fingerprint) with(more []byte) fingerprint {
	return fingerprint{f.length + len(more), crc32.Update(f.sum, crc32.IEEETable, more)}
}

// Open returns the history of a root, kept in dir. It touches no file yet.
func Open(dir, root string) *Store {
	name := sha256.Sum256([]byte(root))
	s := &Store{root: root, file: filepath.Join(dir, fmt.Sprintf("%x.jsonl", name[:12]))}
	s.loaded.Store(&loaded{state: replay(nil)})
	return s
}

// State returns the history as it is now, whichever process wrote it.
func (s *Store) State(ctx context.Context) *State {
	if last := s.loaded.Load(); last.stamp == disk.StampOf(s.file) {
		return last.state
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.read() != nil {
		// What looks like damage may be a write under way, so look again as the only writer.
		if err := s.locked(ctx, s.readAndMend); err != nil && ctx.Err() == nil {
			last := *s.loaded.Load()
			last.stamp, last.failure = disk.StampOf(s.file), err
			s.loaded.Store(&last)
		}
	}
	return s.loaded.Load().state
}

// Problems names a history that cannot be used, and each damaged one that was set aside.
func (s *Store) Problems(ctx context.Context) []string {
	s.State(ctx)
	var problems []string
	if failure := s.loaded.Load().failure; failure != nil {
		problems = append(problems, fmt.Sprintf("the history in %s is not in use: %v", s.file, failure))
	}
	aside, _ := fs.Glob(os.DirFS(filepath.Dir(s.file)), filepath.Base(s.file)+".damaged-*")
	for _, name := range aside {
		problems = append(problems, "a damaged history file was set aside, and its sound records kept: "+filepath.Join(filepath.Dir(s.file), name))
	}
	return problems
}

// Append returns once the event is on disk.
func (s *Store) Append(ctx context.Context, event Event) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.locked(ctx, func() error {
		if err := s.readAndMend(); err != nil {
			return err
		}
		last := s.loaded.Load()
		// Earlier states never look past their own events, so the array can grow in place.
		events := append(last.events, event)
		if last.stamp.Size == 0 || len(events)%compactionInterval == 0 {
			return s.rewrite(compact(events))
		}
		line := encodeLine(event)
		if err := appendSynced(s.file, last.stamp.Size, line); err != nil {
			return err
		}
		s.remember(disk.StampOf(s.file), events, last.content.with(line))
		return nil
	})
	if err != nil {
		return fmt.Errorf("writing the history in %s: %w", s.file, err)
	}
	return nil
}

func (s *Store) locked(ctx context.Context, do func() error) error {
	const timeout = 10 * time.Second
	if err := os.MkdirAll(filepath.Dir(s.file), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	lock := flock.New(s.file+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return fmt.Errorf("waiting for its lock: %w", err)
	}
	return errors.Join(do(), lock.Unlock())
}

func (s *Store) remember(stamp disk.Stamp, events []Event, content fingerprint) {
	s.loaded.Store(&loaded{stamp: stamp, events: events, content: content, state: replay(events)})
}

// read loads the file if it has changed. On errDamaged it has loaded the sound records.
func (s *Store) read() error {
	stamp := disk.StampOf(s.file)
	if last := s.loaded.Load(); last.stamp == stamp && last.failure == nil {
		return nil
	}
	data, err := os.ReadFile(s.file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Where another process has only appended, only its records are decoded.
	known := s.loaded.Load()
	if len(data) < known.content.length || known.content.length == 0 || (fingerprint{}).with(data[:known.content.length]) != known.content {
		known = &loaded{}
	}
	added, err := decode(data[known.content.length:])
	content := known.content.with(data[known.content.length:])
	if err != nil {
		// No file has this stamp, so the next look reads all of it again.
		stamp, content = disk.Stamp{Size: -1}, fingerprint{}
	}
	s.remember(stamp, append(known.events, added...), content)
	return err
}

func (s *Store) readAndMend() error {
	if err := s.read(); !errors.Is(err, errDamaged) {
		return err
	}
	data, err := os.ReadFile(s.file)
	if err == nil {
		err = replaceFile(fmt.Sprintf("%s.damaged-%d", s.file, time.Now().UnixNano()), data)
	}
	if err != nil {
		return fmt.Errorf("setting the damaged file aside: %w", err)
	}
	return s.rewrite(s.loaded.Load().events)
}

func (s *Store) rewrite(events []Event) error {
	data := encode(s.root, events)
	if err := replaceFile(s.file, data); err != nil {
		return err
	}
	s.remember(disk.StampOf(s.file), events, fingerprint{}.with(data))
	return nil
}
