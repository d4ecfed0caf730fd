package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/mentionls/mentionls/internal/disk"
)

// maxFileBytes is the largest file of a model that is read. A model that suits search is far smaller.
const maxFileBytes = 1 << 30

// Source is where a model comes from.
type Source struct {
	Name string
	// open returns one of the model's files and its size, or an error that is [fs.ErrNotExist].
	open func(ctx context.Context, name string) (io.ReadCloser, int64, error)
}

func fromFolder(name, dir string) Source {
	return Source{name, func(_ context.Context, name string) (io.ReadCloser, int64, error) {
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			return nil, 0, err
		}
		file, err := os.Open(filepath.Join(dir, name))
		return file, info.Size(), err
	}}
}

// read returns a whole file. It calls watch with the size, and copies the bytes to the writer that it gets back.
func (s Source) read(ctx context.Context, name string, watch func(size int64) io.Writer) ([]byte, error) {
	file, size, err := s.open(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("getting %s: %w", name, err)
	}
	defer file.Close()
	var data bytes.Buffer
	if size <= maxFileBytes {
		data.Grow(int(max(size, 0)) + bytes.MinRead)
		size, err = data.ReadFrom(io.TeeReader(io.LimitReader(file, maxFileBytes+1), watch(size)))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("getting %s broke off after %d bytes: %w", name, data.Len(), err)
	case size > maxFileBytes:
		return nil, fmt.Errorf("its %s is over 1 GiB, which is too large for search", name)
	}
	return data.Bytes(), nil
}

func unwatched(int64) io.Writer { return io.Discard }

// Install puts a model in place of the one that serves its stage. If it fails, nothing has changed.
// Once the model is known to be suitable, announce is given what is about to be fetched, and returns a writer that is shown the bytes.
func (f Folder) Install(ctx context.Context, from Source, announce func(Info) io.Writer) (Info, error) {
	info, fetched, err := fetch(ctx, from, announce)
	if err == nil {
		info.Installed = time.Now().UTC()
		info.Checksum, info.Bytes = fetched.checksum(), int64(len(fetched.config)+len(fetched.tokenizer)+len(fetched.weights))
		err = f.change(func(installed []Info) ([]Info, error) {
			others := slices.DeleteFunc(installed, func(other Info) bool { return other.Stage == info.Stage })
			return append(others, info), writeModel(f.pathOf(info), fetched)
		})
	}
	if err != nil {
		return Info{}, fmt.Errorf("%s was not installed: %w", from.Name, err)
	}
	return info, nil
}

// fetch reads the small files first, so that an unsuitable model costs no large download.
func fetch(ctx context.Context, from Source, announce func(Info) io.Writer) (info Info, fetched files, err error) {
	if fetched.config, err = from.read(ctx, configFile, unwatched); err != nil {
		return info, fetched, err
	}
	stage, prepare, err := identify(ctx, from, fetched.config)
	if err != nil {
		return info, fetched, err
	}
	if fetched.tokenizer, err = from.read(ctx, tokenizerFile, unwatched); err == nil {
		_, err = parseTokenizer(fetched.tokenizer)
	}
	if err != nil {
		return info, fetched, err
	}
	card, _ := from.read(ctx, "README.md", unwatched) // Without a card the licence is unknown.
	info = Info{Stage: stage, Name: from.Name, License: licenseIn(string(card))}
	fetched.weights, err = from.read(ctx, weightsFile, func(size int64) io.Writer {
		info.Bytes = size
		return announce(info)
	})
	if err == nil {
		err = prepare(&fetched)
	}
	return info, fetched, err
}

// identify returns the stage that a model suits, and the step that checks its files and readies them.
func identify(ctx context.Context, from Source, config []byte) (Stage, func(*files) error, error) {
	var c bertConfig
	if err := json.Unmarshal(config, &c); err != nil {
		return "", nil, fmt.Errorf("its %s is damaged: %w", configFile, err)
	}
	switch {
	case c.ModelType == staticType || c.ModelType == "" && c.Normalize != nil:
		return Sem, func(f *files) error { _, err := parseStatic(*f); return err }, nil
	case c.isCrossEncoder():
		return Rerank, func(f *files) error { _, err := parseCrossEncoder(*f); return err }, nil
	}
	_, err := from.read(ctx, "modules.json", unwatched)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("search needs a Model2Vec model, a sentence-transformers model or a BERT cross-encoder, and this is none of them")
	}
	return Sem, makeStatic, err
}

// licenseIn reads the licence from the front matter of a model's card.
func licenseIn(card string) string {
	front, _, _ := strings.Cut(card, "\n---")
	_, rest, _ := strings.Cut(front, "\nlicense:")
	if words := strings.Fields(strings.TrimLeft(rest, " \r\n-")); len(words) > 0 {
		return strings.Trim(words[0], `"'[],`)
	}
	return "unknown"
}

// Remove removes the models with a name, or of a stage, and returns them.
func (f Folder) Remove(name string) (removed []Info, err error) {
	err = f.change(func(installed []Info) (kept []Info, err error) {
		for _, info := range installed {
			if info.Name == name || string(info.Stage) == name {
				removed = append(removed, info)
			} else {
				kept = append(kept, info)
			}
		}
		if removed == nil {
			return nil, fmt.Errorf("no model named %q is installed; see `mentionls model list`", name)
		}
		return kept, nil
	})
	return removed, err
}

// change replaces the list under a lock, and then removes the folders that the list does not name.
func (f Folder) change(edit func(installed []Info) ([]Info, error)) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(string(f), "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	defer f.removeUnlisted()
	installed, _ := f.List() // A damaged list names nothing that could be kept.
	installed, err := edit(installed)
	if err != nil {
		return err
	}
	list, err := json.MarshalIndent(append([]Info{}, installed...), "", "  ")
	if err != nil {
		return err
	}
	return disk.Replace(f.ListFile(), list, 0o600)
}

func (f Folder) removeUnlisted() {
	installed, err := f.List()
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		path := filepath.Join(string(f), entry.Name())
		stage, _, _ := strings.Cut(entry.Name(), "-")
		isModel := entry.IsDir() && (Stage(stage) == Sem || Stage(stage) == Rerank)
		if err == nil && isModel && !slices.ContainsFunc(installed, func(info Info) bool { return f.pathOf(info) == path }) {
			_ = os.RemoveAll(path) // The next change tries again.
		}
	}
}

func writeModel(dir string, f files) error {
	err := os.MkdirAll(dir, 0o700)
	for name, data := range f.byName() {
		if err == nil {
			err = disk.Replace(filepath.Join(dir, name), *data, 0o600)
		}
	}
	return err
}
