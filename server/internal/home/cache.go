package home

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
)

const (
	markerName = "root"
	indexName  = "index"
	// discardedName marks a folder that is to go as soon as nobody uses it.
	discardedName = "discarded"
	lockSuffix    = ".lock"
	keyBytes      = 12
	// removalWait is how long a borrower waits for a sweep that is removing its folder.
	removalWait = 2 * time.Second
)

// Caches lends each root a private folder for its indexes, and removes
// the folders that are no longer worth their space.
//
// For a root whose path hashes to KEY, its folder holds:
//
//	KEY.lock    locked, shared, by each process that uses the folder
//	KEY/root    the root's path; its modification time is the last use
//	KEY/index/  the borrower's files
//
// Several processes may use it at once.
type Caches struct {
	dir    string
	log    *zap.Logger
	budget int64
	maxAge time.Duration

	sweeps   sync.WaitGroup
	sweeping sync.Mutex
	queued   atomic.Bool
}

// NewCaches returns the store in dir, which is made when it is first needed.
func NewCaches(dir string, log *zap.Logger) *Caches {
	return &Caches{dir: dir, log: log, budget: 4 << 30, maxAge: 30 * 24 * time.Hour}
}

// Acquire returns root's folder, which no sweep removes until release is called. Each variant has another, and most roots have only "".
func (s *Caches) Acquire(root, variant string) (dir string, release func(), err error) {
	folder := s.folderOf(root + variant)
	lock, err := s.borrow(folder)
	if err != nil {
		return "", nil, fmt.Errorf("opening the cache: %w", err)
	}
	dir, marker := filepath.Join(folder, indexName), filepath.Join(folder, markerName)
	if err = os.MkdirAll(dir, 0o700); err == nil {
		err = mark(marker, root)
	}
	if err != nil {
		lock.Release()
		return "", nil, fmt.Errorf("opening the cache: %w", err)
	}
	s.sweepSoon()
	return dir, sync.OnceFunc(func() {
		// If this fails, the time of Acquire stands as the last use.
		_ = mark(marker, root)
		lock.Release()
		s.sweepSoon()
	}), nil
}

func (s *Caches) folderOf(root string) string {
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(s.dir, hex.EncodeToString(sum[:keyBytes]))
}

// Existing returns the folders that some roots have already, the fullest first. They are not lent, so a sweep may remove them.
func (s *Caches) Existing(roots []string) (dirs []string) {
	sizes := map[string]int64{}
	for _, e := range s.list() {
		if !slices.Contains(roots, e.root) || e.discarded {
			continue
		}
		dir := filepath.Join(e.folder, indexName)
		sizes[dir] = sizeOf(dir, map[fileKey]bool{})
		if sizes[dir] > 0 {
			dirs = append(dirs, dir)
		}
	}
	slices.SortStableFunc(dirs, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	return dirs
}

// Discard has the folders of the matching roots removed, except the one that was lent as dir.
// It does not wait. A folder that is in use goes when it is released.
func (s *Caches) Discard(matches func(root string) bool, dir string) {
	for _, e := range s.list() {
		marker := filepath.Join(e.folder, discardedName)
		if e.folder == filepath.Dir(dir) {
			_ = os.Remove(marker) // Most have none.
		} else if matches(e.root) {
			_ = os.WriteFile(marker, nil, 0o600) // This fails if the folder has just been removed.
		}
	}
	s.sweepSoon()
}

// Close waits for the clean-up in progress. Every folder must have been released.
func (s *Caches) Close() { s.sweeps.Wait() }

// mark notes a use. It leaves a sound marker's content alone, since on a full disk it could not write it back.
func mark(marker, root string) error {
	if stored, _ := os.ReadFile(marker); string(stored) == root {
		return os.Chtimes(marker, time.Time{}, time.Now())
	}
	return os.WriteFile(marker, []byte(root), 0o600)
}

// borrow takes the shared lock of folder.
func (s *Caches) borrow(folder string) (Lock, error) {
	if err := MakePrivate(s.dir); err != nil {
		return Lock{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), removalWait)
	defer cancel()
	return lockShared(ctx, folder+lockSuffix)
}
