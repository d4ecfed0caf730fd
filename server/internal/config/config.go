// Package config reads the user's config.toml and a root's .mentionls.toml.
// Whatever is wrong with a file, the rest of it applies and nothing is unrestricted.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/service"
)

// rootFile is the name of a root's own config.
const rootFile = ".mentionls.toml"

// Settings is what one file says, or several together.
type Settings struct {
	Dialect                 capabilities.Dialect
	Ignore, Restrict, Allow []string
	Sets                    map[string][]string
	Servers                 map[string]service.MCPServer
	// Problems names each fault with its file and line.
	Problems []string
}

// With returns the settings with those of a more particular file laid over them.
func (s Settings) With(inner Settings) Settings {
	merged := Settings{
		Dialect: inner.Dialect, Sets: map[string][]string{}, Servers: s.Servers, Allow: s.Allow,
		Ignore: slices.Concat(s.Ignore, inner.Ignore), Restrict: slices.Concat(s.Restrict, inner.Restrict), Problems: slices.Concat(s.Problems, inner.Problems),
	}
	if merged.Dialect == "" {
		merged.Dialect = s.Dialect
	}
	maps.Copy(merged.Sets, s.Sets)
	maps.Copy(merged.Sets, inner.Sets)
	return merged
}

// File is a config file, and what it said when it was last read. It is for one goroutine at a time.
type File struct {
	path    string
	trusted bool

	read     bool
	text     string
	settings Settings
	// sound holds the restrictions of the last version that had no fault.
	sound []string
}

// User returns the user's own file, which may lift restrictions and start programs. The path may be "".
func User(path string) *File { return &File{path: path, trusted: true} }

// Root returns the file that comes with a root, whose path has no symlink in it.
func Root(root string) *File { return &File{path: filepath.Join(root, rootFile)} }

// Settings returns what the file said when it was last read.
func (f *File) Settings() Settings { return f.settings }

// Reload reads the file again, and reports whether it changed. Comparing the
// text, which takes microseconds, misses no edit as a time stamp could.
func (f *File) Reload() bool {
	data, err := f.contents()
	text := string(data)
	if err != nil {
		text = "\x00" + err.Error()
	}
	if f.read && text == f.text {
		return false
	}
	f.read, f.text = true, text
	if err != nil {
		f.settings = Settings{Restrict: []string{everything}, Problems: []string{fmt.Sprintf("%s cannot be read, so all content is withheld until it can: %v", f.path, err)}}
		return true
	}
	if f.settings = parse(f.path, text, f.trusted); f.settings.Problems == nil {
		f.sound = f.settings.Restrict
	} else {
		f.settings.Restrict = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.settings.Restrict, f.sound))))
	}
	return true
}

func (f *File) contents() (data []byte, err error) {
	path := f.path
	if _, err = os.Lstat(path); err == nil && f.trusted {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		data, err = disk.New(filepath.Dir(path), nil, nil).ReadLinkedRules(filepath.Base(path))
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || f.trusted && errors.Is(err, fs.ErrPermission) && !exists(f.path) {
		return nil, nil
	}
	return data, err
}

// exists is false, too, for a file in a folder that cannot be entered, as another user's home.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
