package fulltext

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/util"
	segment "github.com/blevesearch/scorch_segment_api/v2"
	bolt "go.etcd.io/bbolt"
)

// catalogFile is where scorch lists its segments.
const catalogFile = "root.bolt"

// faultHook names a callback that scorch runs on its persister and its merger.
// A mapped file that is cut short under them would fault and end the process. The
// callback turns that fault into a panic, which both recover from and count as an error.
const faultHook = "mentionls-panic-on-fault"

func init() {
	scorch.RegistryEventCallbacks[faultHook] = func(event scorch.Event) bool {
		if event.Kind == scorch.EventKindPurgerCheck || event.Kind == scorch.EventKindPreMergeCheck {
			debug.SetPanicOnFault(true)
		}
		return true
	}
}

// guard runs work, which reads memory-mapped files, and turns a fault or a panic into [ErrDamaged].
func guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	return work()
}

// watchedFiles checks an index's files, which Bleve trusts blindly, and
// remembers how they looked, to notice if something else writes to them.
type watchedFiles struct {
	mu          sync.Mutex
	segments    map[string]fileState // guarded by mu
	catalogSize int64                // guarded by mu
}

type fileState struct{ size, modified int64 }

func stateOf(info fs.FileInfo) fileState { return fileState{info.Size(), info.ModTime().UnixNano()} }

// checkStored checks the catalog, and each segment that it lists, before Bleve opens them.
func (w *watchedFiles) checkStored(dir string) error {
	w.segments = map[string]fileState{}
	catalog := filepath.Join(dir, catalogFile)
	if _, err := os.Stat(catalog); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	names, err := listSegments(catalog)
	for i := 0; err == nil && i < len(names); i++ {
		path := filepath.Join(dir, names[i])
		w.segments[path], err = checkSegment(path)
	}
	if err != nil && !errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return err
}

// listSegments reads the whole catalog, and returns the files of its latest snapshot.
func listSegments(catalog string) (names []string, err error) {
	db, err := bolt.Open(catalog, 0o600, &bolt.Options{ReadOnly: true, Timeout: time.Second})
	if err != nil {
		return nil, err
	}
	defer db.Close()
	info, err := os.Stat(catalog)
	if err != nil {
		return nil, err
	}
	err = guard(func() error {
		return db.View(func(tx *bolt.Tx) error {
			if tx.Size() > info.Size() {
				return ErrDamaged
			}
			// Check runs on a goroutine of its own, so any fault must be met here first.
			if err := tx.ForEach(func(_ []byte, b *bolt.Bucket) error { return touchAll(b) }); err != nil {
				return err
			}
			var faults error
			for fault := range tx.Check() {
				faults = fault
			}
			names = latestSegments(tx.Bucket(util.BoltSnapshotsBucket))
			return faults
		})
	})
	return names, err
}

func touchAll(bucket *bolt.Bucket) error {
	return bucket.ForEach(func(key, value []byte) error {
		_, _ = crc32.ChecksumIEEE(key), crc32.ChecksumIEEE(value)
		if value == nil {
			return touchAll(bucket.Bucket(key))
		}
		return nil
	})
}

func latestSegments(snapshots *bolt.Bucket) (names []string) {
	if snapshots == nil {
		return nil
	}
	latest, _ := snapshots.Cursor().Last()
	if latest == nil {
		return nil
	}
	snapshot := snapshots.Bucket(latest)
	cursor := snapshot.Cursor()
	for key, _ := cursor.First(); key != nil; key, _ = cursor.Next() {
		if name := snapshot.Bucket(key).Get(util.BoltPathKey); name != nil {
			names = append(names, filepath.Base(string(name)))
		}
	}
	return names
}

// checkSegment compares a segment with the checksum that ends it.
func checkSegment(path string) (fileState, error) {
	file, err := os.Open(path)
	if err != nil {
		return fileState{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return fileState{}, err
	}
	sum := crc32.NewIEEE()
	var stored uint32
	if _, err = io.CopyN(sum, file, info.Size()-crc32.Size); err == nil {
		err = binary.Read(file, binary.BigEndian, &stored)
	}
	if err != nil || info.Size() <= crc32.Size || stored != sum.Sum32() {
		return fileState{}, fmt.Errorf("%w: %s fails its checksum", ErrDamaged, filepath.Base(path))
	}
	return stateOf(info), nil
}

func segmentPaths(snapshot *scorch.IndexSnapshot) (paths []string) {
	for _, s := range snapshot.Segments() {
		if persisted, ok := s.Segment().(segment.PersistedSegment); ok {
			paths = append(paths, persisted.Path())
		}
	}
	return paths
}

// checkUntouched is the quick check, of the segments that were checked in full before.
// One that is gone does no harm: it stays mapped, and a merge may just have replaced it.
func (w *watchedFiles) checkUntouched(snapshot *scorch.IndexSnapshot) error {
	for _, path := range segmentPaths(snapshot) {
		w.mu.Lock()
		known, ok := w.segments[path]
		w.mu.Unlock()
		if info, err := os.Stat(path); ok && err == nil && stateOf(info) != known {
			return fmt.Errorf("%w: %s was written to", ErrDamaged, filepath.Base(path))
		}
	}
	return nil
}

// checkLive checks an open index, and its new segments in full.
func (w *watchedFiles) checkLive(dir string, snapshot *scorch.IndexSnapshot) error {
	if err := errors.Join(w.checkCatalog(filepath.Join(dir, catalogFile)), w.checkUntouched(snapshot)); err != nil {
		return err
	}
	current := map[string]fileState{}
	for _, path := range segmentPaths(snapshot) {
		w.mu.Lock()
		state, known := w.segments[path]
		w.mu.Unlock()
		if !known {
			var err error
			if state, err = checkSegment(path); errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return err
			}
		}
		current[path] = state
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.segments = current
	return nil
}

// checkCatalog sees that the catalog, which only ever grows, still starts as a bolt file does.
func (w *watchedFiles) checkCatalog(path string) error {
	const magicAt, magic = 16, 0xed0cdaed
	w.mu.Lock()
	defer w.mu.Unlock()
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	defer file.Close()
	var head [4]byte
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = file.ReadAt(head[:], magicAt)
	}
	if err != nil || size < w.catalogSize || binary.NativeEndian.Uint32(head[:]) != magic {
		return fmt.Errorf("%w: %s was written to", ErrDamaged, catalogFile)
	}
	w.catalogSize = size
	return nil
}
