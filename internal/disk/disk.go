// Package disk is the one door to a workspace's files. Confinement, restriction, the masking
// of secrets and the decoding of text all happen here, for every reader and indexer. A
// method that is added later cannot forget them, because it has no other way to a file's bytes.
//
// A path is relative to the root, with forward slashes; the root is "".
package disk

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/secret"
)

// MaxPathBytes is the length of the longest path that any system opens.
const MaxPathBytes = 4096

// The refusals. A path that is not there is [fs.ErrNotExist].
var (
	ErrRestricted = errors.New("its content is withheld")
	ErrNotRegular = errors.New("it is not a regular file")
	ErrTooLarge   = errors.New("it is too large")
	ErrBinary     = errors.New("it is not text")
)

// OutsideError is the refusal of a path that leaves the root.
type OutsideError struct {
	// Target is the absolute path that it leads to.
	Target string
}

func (e *OutsideError) Error() string { return "it leads outside the root, to " + e.Target }

// Disk reads the files below one root. It holds no descriptor, so it outlives
// a root that is deleted and made again.
type Disk struct {
	root   string
	prefix string // root, ending in a separator
	// Legacy is the charset that the encoding key names, or the zero one.
	Legacy charset.Charset
	*policy
	isClean func(path string, stamp Stamp) bool
	fetch   func(path string) ([]byte, error)
}

// Options are what a workspace's settings add to the built-in rules.
type Options struct {
	// Restrict withholds more files. Allow lifts any restriction, and the masking of secrets.
	Restrict, Allow []string
	// Rules, if set, are the rules in the files of the tree.
	Rules  Rules
	Legacy charset.Charset
	// IsClean, if set, reports whether a state of a file has been searched for secrets before, and had none.
	IsClean func(path string, stamp Stamp) bool
	// Fetch, if set, gives the bytes of the files, which are not on this disk. They are judged and masked all the same.
	Fetch func(path string) ([]byte, error)
}

// New returns the door to root, which is absolute and has no symlink in it.
func New(root string, options Options) *Disk {
	const separator = string(filepath.Separator)
	return &Disk{
		root: root, prefix: strings.TrimSuffix(root, separator) + separator, Legacy: options.Legacy, policy: newPolicy(root, options),
		isClean: options.IsClean, fetch: options.Fetch,
	}
}

// Version differs between two doors that may give different text for the same file. Stored indexes depend on it.
func (d *Disk) Version() string {
	return fmt.Sprintf("%s %s %08x", secret.Version, d.Legacy.Name(), crc32.ChecksumIEEE(fmt.Append(nil, d.allow)))
}

// Root returns the absolute root.
func (d *Disk) Root() string { return d.root }

// Abs returns the absolute form of path.
func (d *Disk) Abs(path string) string {
	if path == "" {
		return d.root
	}
	return d.prefix + filepath.FromSlash(path)
}

// check refuses a path that is not clean and relative.
func (d *Disk) check(path string) error {
	switch {
	case strings.IndexByte(path, 0) >= 0:
		return fs.ErrNotExist
	case path != "" && !fs.ValidPath(path):
		return &OutsideError{Target: filepath.Join(d.root, path)}
	// On Windows no entry has a name such as "a.py:12" or "NUL", and a backslash would hide a folder from the rules.
	case path != "" && (!filepath.IsLocal(path) || filepath.Separator != '/' && strings.ContainsRune(path, filepath.Separator)):
		return fs.ErrNotExist
	}
	return nil
}

// Real follows the symlinks in path, and returns a path that has none.
func (d *Disk) Real(path string) (string, error) {
	if err := d.check(path); err != nil {
		return "", err
	}
	if d.fetch != nil || surelyDirect(d.Abs(path)) {
		return path, nil
	}
	target, err := RealPath(d.Abs(path))
	if errors.Is(err, fs.ErrPermission) {
		return "", err
	}
	if err != nil {
		return "", d.whyMissing(path)
	}
	resolved, inside := Below(d.root, target)
	if !inside {
		return "", &OutsideError{Target: target}
	}
	return resolved, nil
}

// whyMissing gives a path behind a link that leaves the root the same refusal
// whether or not it exists, so that links cannot be used to probe the outside.
func (d *Disk) whyMissing(path string) error {
	for end := range len(path) {
		if path[end] != '/' {
			continue
		}
		target, err := RealPath(d.Abs(path[:end]))
		if err != nil {
			break
		}
		if _, inside := Below(d.root, target); !inside {
			return &OutsideError{Target: filepath.Join(target, path[end:])}
		}
	}
	return fs.ErrNotExist
}

// Readlink returns the text of the symlink at path.
func (d *Disk) Readlink(path string) (string, error) {
	if err := d.check(path); err != nil {
		return "", err
	}
	return os.Readlink(d.Abs(path))
}

// Mkdir makes a folder. Its parent has no symlink in it.
func (d *Disk) Mkdir(path string) error {
	if err := d.check(path); err != nil {
		return err
	}
	if InPrivate(path) {
		return ErrRestricted
	}
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return fmt.Errorf("opening the root: %w", err)
	}
	defer root.Close()
	return root.Mkdir(filepath.FromSlash(path), 0o777)
}

// absent turns the many ways of not being there into [fs.ErrNotExist].
func absent(err error) error {
	if errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.ELOOP) {
		return fs.ErrNotExist
	}
	return err
}
