package disk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"
)

// settleTime is how long a file of rules must stay missing or empty before that lifts its rules.
// Git and some editors replace a file by removing or emptying it first.
const settleTime = 2 * time.Second

// RuleFile is a file of settings or rules, and what it said when it was last read. It is for one goroutine at a time.
type RuleFile struct {
	// Path is absolute.
	Path string
	// Confined refuses a symlink that leaves the file's folder, or that leads to a secret.
	Confined bool
	// Text is what the file says, and Err why it cannot be read. A missing file has neither.
	Text   string
	Exists bool
	Err    error

	loaded bool
	// stamp is that of the file when it was read, if it was old enough for any later write to change it.
	stamp Stamp
}

// Reload looks at the file again, and reports whether what it says has changed.
func (f *RuleFile) Reload() bool {
	stamp := StampOf(f.Path)
	if f.loaded && stamp == f.stamp && (stamp != Stamp{}) == f.Exists && f.Err == nil {
		return false
	}
	var data []byte
	var err error
	if stamp != (Stamp{}) {
		data, err = f.read()
	}
	exists := stamp != Stamp{} && !errors.Is(err, fs.ErrNotExist)
	if !exists {
		err = nil
	}
	f.stamp = stamp.Lasting()
	if len(data) == 0 && err == nil && f.Text != "" && (stamp.IsRecent() || !exists && StampOf(filepath.Dir(f.Path)).IsRecent()) {
		return false
	}
	changed := !f.loaded || string(data) != f.Text || exists != f.Exists || (err == nil) != (f.Err == nil)
	f.loaded, f.Text, f.Exists, f.Err = true, string(data), exists, err
	return changed
}

func (f *RuleFile) read() ([]byte, error) {
	if f.Confined {
		return New(filepath.Dir(f.Path), Options{}).ReadLinkedRules(filepath.Base(f.Path))
	}
	return ReadSettings(f.Path)
}

// IsRecent reports whether the entry changed within [settleTime]. That is also the longest that a
// file system's clock stands still, so another write may leave a recent stamp as it is.
func (s Stamp) IsRecent() bool {
	return time.Since(time.Unix(0, s.Changed)).Abs() < settleTime
}

// Lasting returns the stamp, or the zero one if it is so recent that it may stay the same through another change.
func (s Stamp) Lasting() Stamp {
	if s.IsRecent() {
		return Stamp{}
	}
	return s
}
