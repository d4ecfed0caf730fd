// Package trash keeps deleted entries for a week, so that a deletion can be taken back.
//
// Each deletion has a folder of its own, named by its token. The folder holds
// record.json, which says where the entry was, and the entry itself under the name "entry".
// The record is written first, so an entry is never in the trash without one.
package trash

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mentionls/mentionls/server/internal/fileops"
	"github.com/mentionls/mentionls/server/internal/home"
)

// Retention is how long a deleted entry is kept.
const Retention = 7 * 24 * time.Hour

const (
	recordName = "record.json"
	entryName  = "entry"
)

// Trash is the absolute path of the folder that holds the deletions.
type Trash string

// Record says where a deleted entry was.
type Record struct {
	// Root is absolute, and Path is relative to it.
	Root string `json:"root"`
	Path string `json:"path"`
	// Rules lists the files outside the entry from which restrictions on it may have come, relative to Root.
	Rules []string `json:"rules,omitempty"`
}

// Put moves an entry to the trash, and returns the token for it. The token
// also comes with [fileops.ErrLeftBehind], because the trash then holds a whole copy.
func (t Trash) Put(ctx context.Context, entry *fileops.Entry, record Record) (token string, err error) {
	now := time.Now()
	token = strconv.FormatInt(now.Unix(), 10) + "-" + rand.Text()
	if err := t.writeRecord(token, record, now); err != nil {
		return "", fmt.Errorf("preparing the trash: %w", err)
	}
	kept, err := fileops.Open(string(t), token+"/"+entryName)
	if err == nil {
		err = fileops.Move(ctx, entry, kept)
		kept.Close()
	}
	if err != nil && !errors.Is(err, fileops.ErrLeftBehind) {
		t.discard(token)
		return "", err
	}
	return token, err
}

func (t Trash) writeRecord(token string, record Record, at time.Time) error {
	if err := home.MakePrivate(string(t)); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(string(t), token), 0o700); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(string(t), token, recordName))
	if err != nil {
		return err
	}
	// The file's time orders the list, and the one that the system gives it advances only every few milliseconds.
	return errors.Join(json.NewEncoder(file).Encode(record), file.Sync(), file.Close(), os.Chtimes(file.Name(), at, at))
}

// Find returns the record of a deletion. It fails with [fs.ErrNotExist] for a
// token that is unknown or has expired, or whose entry was restored.
func (t Trash) Find(token string) (Record, error) {
	var record Record
	if deleted, ok := deletedAt(token); !ok || time.Since(deleted) > Retention {
		return record, fs.ErrNotExist
	}
	if _, err := os.Lstat(t.Path(token)); err != nil {
		return record, err
	}
	data, err := os.ReadFile(filepath.Join(string(t), token, recordName))
	if err == nil {
		err = json.Unmarshal(data, &record)
	}
	return record, err
}

// Deletion is an entry that can be restored.
type Deletion struct {
	Record
	Token    string
	At       time.Time
	IsFolder bool
}

// List returns the deletions from a root, the latest first. One whose record cannot be read belongs to no root.
func (t Trash) List(root string) ([]Deletion, error) {
	entries, err := os.ReadDir(string(t))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var deletions []Deletion
	written := map[string]time.Time{}
	for _, entry := range entries {
		token := entry.Name()
		record, err := t.Find(token)
		if err != nil || record.Root != root {
			continue
		}
		kept, err := os.Lstat(t.Path(token))
		if err != nil {
			continue // It has just been restored.
		}
		at, _ := deletedAt(token)
		deletions = append(deletions, Deletion{record, token, at, kept.IsDir()})
		// A token has whole seconds, and the record's time orders the deletions within one.
		if info, err := os.Stat(filepath.Join(string(t), token, recordName)); err == nil {
			written[token] = info.ModTime()
		}
	}
	slices.SortFunc(deletions, func(a, b Deletion) int { return cmp.Or(b.At.Compare(a.At), written[b.Token].Compare(written[a.Token])) })
	return deletions, nil
}

// Path returns where the entry of a token is kept.
func (t Trash) Path(token string) string { return filepath.Join(string(t), token, entryName) }

// Restore moves the entry of a token that [Trash.Find] knows to a destination.
func (t Trash) Restore(ctx context.Context, token string, to *fileops.Entry) error {
	kept, err := fileops.Open(string(t), token+"/"+entryName)
	if err != nil {
		return err
	}
	err = fileops.Move(ctx, kept, to)
	kept.Close()
	if err != nil && !errors.Is(err, fileops.ErrLeftBehind) {
		return err
	}
	t.discard(token)
	return nil
}

// Sweep removes the deletions that have expired.
func (t Trash) Sweep(ctx context.Context) {
	entries, _ := os.ReadDir(string(t)) // There is no folder before the first deletion.
	for _, entry := range entries {
		if deleted, ok := deletedAt(entry.Name()); ok && time.Since(deleted) > Retention && ctx.Err() == nil {
			t.discard(entry.Name())
		}
	}
}

// discard removes a deletion's folder. If that fails, a later sweep tries again.
func (t Trash) discard(token string) {
	if root, err := os.OpenRoot(string(t)); err == nil {
		_ = fileops.RemoveAll(root, token)
		root.Close()
	}
}

// deletedAt reads the time from a token, and reports whether the text has a token's form, which makes it a safe file name.
func deletedAt(token string) (time.Time, bool) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567" // of rand.Text
	seconds, random, _ := strings.Cut(token, "-")
	unix, err := strconv.ParseUint(seconds, 10, 40)
	return time.Unix(int64(unix), 0), err == nil && random != "" && len(random) < 100 && strings.Trim(random, alphabet) == ""
}
