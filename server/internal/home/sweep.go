package home

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"go.uber.org/zap"
)

// entry is one root's folder, as a sweep finds it.
type entry struct {
	folder string
	// root is empty when the marker is lost.
	root      string
	used      time.Time
	bytes     int64
	discarded bool
}

// sweepSoon sweeps in the background. Requests that come before it starts share it.
func (s *Caches) sweepSoon() {
	if s.queued.Swap(true) {
		return
	}
	s.sweeps.Go(func() {
		s.sweeping.Lock()
		defer s.sweeping.Unlock()
		s.queued.Store(false)
		s.sweep()
	})
}

// sweep removes the folders whose root is gone or long unused, and then the
// least recently used, until the rest fit the budget.
func (s *Caches) sweep() {
	var total int64
	entries := slices.DeleteFunc(s.list(), func(e entry) bool {
		reason := s.obsolete(e)
		return reason != "" && s.remove(e, reason)
	})
	slices.SortFunc(entries, func(a, b entry) int { return a.used.Compare(b.used) })
	// What work trees share counts for the one that was used last.
	counted := map[fileKey]bool{}
	for i := range slices.Backward(entries) {
		entries[i].bytes = sizeOf(entries[i].folder, counted)
		total += entries[i].bytes
	}
	for _, e := range entries {
		if total > s.budget && s.remove(e, "the caches are over their budget") {
			total -= e.bytes
		}
	}
}

// obsolete says why e is not worth keeping, or nothing if it is.
func (s *Caches) obsolete(e entry) string {
	if !filepath.IsAbs(e.root) {
		return "its marker is damaged"
	}
	if e.discarded {
		return "it may hold a file that is now restricted"
	}
	if _, err := os.Stat(e.root); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "its root is gone"
	}
	if time.Since(e.used) > s.maxAge {
		return "it is long unused"
	}
	return ""
}

// list describes the folders that are named as Acquire names them. Whatever
// else is in the store is not ours to remove.
func (s *Caches) list() []entry {
	children, _ := os.ReadDir(s.dir)
	var entries []entry
	for _, child := range children {
		if key, err := hex.DecodeString(child.Name()); err == nil && len(key) == keyBytes {
			entries = append(entries, describe(filepath.Join(s.dir, child.Name())))
		}
	}
	return entries
}

func describe(folder string) entry {
	e := entry{folder: folder}
	marker := filepath.Join(folder, markerName)
	if info, err := os.Stat(marker); err == nil {
		root, _ := os.ReadFile(marker)
		e.root, e.used = string(root), info.ModTime()
	}
	_, err := os.Stat(filepath.Join(folder, discardedName))
	e.discarded = err == nil
	return e
}

// fileKey tells files apart well enough to count one with several hard links once.
type fileKey struct{ size, modified int64 }

// sizeOf returns the bytes of the files in a folder that are not counted yet.
func sizeOf(folder string, counted map[fileKey]bool) (bytes int64) {
	const minLinked = 64 << 10 // Smaller files are too often alike by chance.
	// A folder in use changes under the walk, and what vanishes takes no space.
	_ = filepath.WalkDir(folder, func(_ string, file fs.DirEntry, err error) error {
		if err == nil && file.Type().IsRegular() {
			if info, err := file.Info(); err == nil {
				key := fileKey{info.Size(), info.ModTime().UnixNano()}
				if !counted[key] || key.size < minLinked {
					counted[key], bytes = true, bytes+key.size
				}
			}
		}
		return nil
	})
	return bytes
}

// remove deletes e unless it is in use, or has been used since it was described.
func (s *Caches) remove(e entry, reason string) bool {
	lock, err := TryLockExclusive(e.folder + lockSuffix)
	if err != nil {
		return false
	}
	defer lock.Remove()
	if now := describe(e.folder); now.root != e.root || !now.used.Equal(e.used) {
		return false
	}
	if err := os.RemoveAll(e.folder); err != nil {
		s.log.Warn("cannot remove a cache", zap.String("root", e.root), zap.Error(err))
		return false
	}
	s.log.Info("removed a cache", zap.String("root", e.root), zap.String("reason", reason), zap.Int64("bytes", e.bytes))
	return true
}
