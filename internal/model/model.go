// Package model installs and runs the language models that search may use, in plain Go.
//
// A [Static] model turns text into a vector by looking its tokens up in a table.
// A [CrossEncoder] reads a question beside a passage, and scores the pair.
// The user's folder of models holds at most one of each:
//
//	installed.json   the list of them; a model counts only once it is named here
//	sem-CHECKSUM/    config.json, tokenizer.json and model.safetensors, in the Model2Vec format
//	rerank-CHECKSUM/ the same three files of a BERT cross-encoder
package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
	"weak"
)

// Stage is the stage of search that a model serves.
type Stage string

// The stages, as the protocol names them.
const (
	Sem    Stage = "sem"
	Rerank Stage = "rerank"
)

// Default is the model that is installed when none is named.
const Default = "sentence-transformers/all-MiniLM-L6-v2"

// The files of a model.
const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// Info describes an installed model.
type Info struct {
	Stage Stage `json:"stage"`
	// Name is the model's name on Hugging Face, or the folder that it came from.
	Name    string `json:"name"`
	License string `json:"license"`
	Bytes   int64  `json:"bytes"`
	// Checksum covers the installed files, and so also tells one model from another.
	Checksum  uint32    `json:"checksum"`
	Installed time.Time `json:"installed"`
}

// files are the contents of a model's folder.
type files struct{ config, tokenizer, weights []byte }

func (f *files) byName() map[string]*[]byte {
	return map[string]*[]byte{configFile: &f.config, tokenizerFile: &f.tokenizer, weightsFile: &f.weights}
}

func (f *files) checksum() (sum uint32) {
	for _, data := range [...][]byte{f.config, f.tokenizer, f.weights} {
		sum = crc32.Update(sum, crc32.IEEETable, data)
	}
	return sum
}

// Folder is the path of the user's folder of models. The empty one holds none.
type Folder string

// ListFile is the file that changes whenever a model is installed or removed.
func (f Folder) ListFile() string { return filepath.Join(string(f), "installed.json") }

func (f Folder) pathOf(info Info) string {
	return filepath.Join(string(f), fmt.Sprintf("%s-%08x", info.Stage, info.Checksum))
}

// List returns the installed models.
func (f Folder) List() (installed []Info, err error) {
	if f == "" {
		return nil, nil
	}
	data, err := os.ReadFile(f.ListFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &installed)
	}
	if err != nil {
		return nil, fmt.Errorf("the list of models in %s cannot be read; run `mentionls model get` to start it anew: %w", f.ListFile(), err)
	}
	return slices.DeleteFunc(installed, func(info Info) bool { return info.Stage != Sem && info.Stage != Rerank }), nil
}

// Check reports whether an installed model's files are as they were installed.
func (f Folder) Check(info Info) error {
	_, err := f.read(info)
	return err
}

func (f Folder) read(info Info) (loaded files, err error) {
	for name, data := range loaded.byName() {
		if err == nil {
			*data, err = os.ReadFile(filepath.Join(f.pathOf(info), name))
		}
	}
	if err == nil && loaded.checksum() != info.Checksum {
		err = errors.New("its files have changed")
	}
	if err != nil {
		return files{}, fmt.Errorf("the model %s is damaged; install it again with `mentionls model get`: %w", info.Name, err)
	}
	return loaded, nil
}

// Models are those that were installed when a workspace was opened. Each is loaded on first use.
type Models struct {
	// Static and CrossEncoder are nil where no such model is installed.
	Static       func() (*Static, error)
	CrossEncoder func() (*CrossEncoder, error)
	// Version tells the static model from any other.
	Version string
	// Err says why the folder could not be read.
	Err error
}

// Open returns the folder's models, and reads none of them yet.
func (f Folder) Open() (m Models) {
	var installed []Info
	installed, m.Err = f.List()
	for _, info := range installed {
		switch info.Stage {
		case Sem:
			m.Static, m.Version = statics.loader(f, info, parseStatic), fmt.Sprintf("%08x", info.Checksum)
		case Rerank:
			m.CrossEncoder = crossEncoders.loader(f, info, parseCrossEncoder)
		}
	}
	return m
}

var (
	statics       shared[Static]
	crossEncoders shared[CrossEncoder]
)

// shared lets all the workspaces of a process use one copy of a model, for as long as any of them holds it.
type shared[M any] struct {
	mu     sync.Mutex
	path   string          // guarded by mu
	loaded weak.Pointer[M] // guarded by mu
}

func (s *shared[M]) loader(f Folder, info Info, parse func(files) (*M, error)) func() (*M, error) {
	return sync.OnceValues(func() (*M, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if m := s.loaded.Value(); m != nil && s.path == f.pathOf(info) {
			return m, nil
		}
		loaded, err := f.read(info)
		if err != nil {
			return nil, err
		}
		m, err := parse(loaded)
		if err != nil {
			return nil, fmt.Errorf("the model %s cannot be used: %w", info.Name, err)
		}
		s.path, s.loaded = f.pathOf(info), weak.Make(m)
		return m, nil
	})
}
