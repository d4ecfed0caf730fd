package indexer

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/meaning"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/model"
)

// vectorFormat changes whenever the form of a record, the chunks or the making of their vectors does.
const vectorFormat = "mentionls vectors 1"

// hasVectors leaves out large tables of data, whose chunks would be many and all alike.
func hasVectors(f *File) bool {
	return f.hasWords() && f.Stamp.Size <= MaxSymbolBytes && (f.Role != role.Data && f.Role != role.Generated || f.Stamp.Size <= maxGeneratedBytes)
}

// vectorStore is the store of the [Vectors] stage. It holds them all in memory, and logs each change.
type vectorStore struct {
	indexer   *Indexer
	model     *model.Static
	embedders [maxWorkers]*meaning.Embedder

	mu sync.Mutex
	// These are guarded by mu. A file that is left out on purpose has no vectors, and is not in set.
	files map[string]*meaning.File
	set   *meaning.Set // nil until it is next needed
	bytes int64

	logging sync.Mutex
	log     recordLog // guarded by logging
}

func (x *Indexer) vectorLog(dir string) recordLog {
	header := fmt.Sprintln(vectorFormat, x.options.Models.Version, x.options.Disk.Version(), outline.Version())
	return recordLog{path: filepath.Join(dir, "log"), header: header}
}

func (x *Indexer) shareVectors(dir, other string) {
	log := x.vectorLog(dir)
	log.share(x.vectorLog(other).path)
}

// openVectors returns no store if there is no model to use.
func (x *Indexer) openVectors(dir string) (store, error) {
	if x.options.Models.Static == nil {
		return nil, os.RemoveAll(dir)
	}
	static, err := x.options.Models.Static()
	if err != nil {
		x.cache.problems.set("model", fmt.Sprintf("search does not rank by meaning: %v", err))
		return nil, os.RemoveAll(dir)
	}
	s := &vectorStore{indexer: x, model: static, files: map[string]*meaning.File{}, log: x.vectorLog(dir)}
	s.log.loadShared(context.Background(), s.take)
	if len(s.log.shared) == 0 {
		_ = os.Remove(s.log.path + sharedSuffix) // It is not there, or is another model's.
	}
	// The files that a damaged log lacks are simply embedded again, as all are for another model.
	_ = s.log.load(context.Background(), func(record []byte) error {
		_, err := s.take(record)
		return err
	})
	return s, os.MkdirAll(dir, 0o700)
}

func (s *vectorStore) take(record []byte) (fulltext.File, error) {
	file, rest, err := cutFile(record)
	f := &meaning.File{File: file}
	if err == nil && len(rest) > 0 {
		f.Vectors, err = meaning.Decode(rest, s.model.Dimensions())
	}
	if err == nil {
		s.put(file.Path, f)
	}
	return file, err
}

// put replaces a path's file, or with nil removes it.
func (s *vectorStore) put(path string, f *meaning.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sizeOf := func(f *meaning.File) int64 { return int64(2*frameLength + len(path) + f.EncodedLength()) }
	if old := s.files[path]; old != nil {
		s.bytes -= sizeOf(old)
		delete(s.files, path)
	}
	s.set = nil
	if f != nil {
		s.files[path], s.bytes = f, s.bytes+sizeOf(f)
	}
}

func (s *vectorStore) get(path string) *meaning.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files[path]
}

func (s *vectorStore) Holds(file fulltext.File) bool {
	f := s.get(file.Path)
	return f != nil && f.File == file
}

func (s *vectorStore) Paths() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.files))
}

func (s *vectorStore) Add(ctx context.Context, worker int, texts iter.Seq2[fulltext.File, []byte]) error {
	if s.embedders[worker] == nil {
		s.embedders[worker] = meaning.NewEmbedder(s.model)
	}
	var added []*meaning.File
	for file, text := range texts {
		f := &meaning.File{File: file}
		if !isLargeAndGenerated(file.Path, text) {
			symbols, _ := s.indexer.StoredOutline(file) // Without them, chunks end at empty lines.
			f.Vectors = s.embedders[worker].Embed(file.Path, text, symbols)
		}
		s.put(file.Path, f)
		added = append(added, f)
	}
	s.logging.Lock()
	defer s.logging.Unlock()
	s.mu.Lock()
	allBytes := s.bytes
	s.mu.Unlock()
	all := func(yield func(record) bool) {
		for _, path := range s.Paths() {
			if f := s.get(path); f != nil && !s.log.isShared(f.File) && !yield(recordOf(f)) {
				return
			}
		}
	}
	records := make([]record, len(added))
	for i, f := range added {
		records[i] = recordOf(f)
	}
	return s.log.save(ctx, slices.Values(records), all, allBytes)
}

func recordOf(f *meaning.File) record {
	return func(data []byte) []byte {
		data = appendFile(data, f.File)
		if f.IsEmpty() {
			return data
		}
		return f.Append(data)
	}
}

// Remove writes nothing. A record that is left over is removed again after the next start, and goes when the log is written anew.
func (s *vectorStore) Remove(_ context.Context, paths []string) error {
	for _, path := range paths {
		s.put(path, nil)
	}
	return nil
}

func (s *vectorStore) Settle(context.Context) error {
	clear(s.embedders[:])
	return nil
}

func (s *vectorStore) Close() error { return nil }

// Meanings is the store of [Vectors], for reading.
type Meanings struct {
	Model *model.Static
	Set   *meaning.Set
	// Get returns the file at a path, or nil.
	Get func(path string) *meaning.File
}

// Meanings returns the vectors, and reports whether their store is open.
func (x *Indexer) Meanings() (Meanings, bool) {
	s, open := x.stages[Vectors].store().(*vectorStore)
	if !open {
		return Meanings{}, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.set == nil {
		s.set = meaning.NewSet(maps.Values(s.files))
	}
	return Meanings{s.model, s.set, s.get}, true
}
