// Package trees lists the fetched source trees, and makes the benchmark's other trees from them.
package trees

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Tree is a folder and its regular files, as sorted relative paths.
type Tree struct {
	Root  string
	Paths []string
}

// Open lists a folder, less its .git.
func Open(root string) (Tree, error) {
	t := Tree{Root: root}
	err := fs.WalkDir(os.DirFS(root), ".", func(p string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("listing %s: %w", root, err)
		case p == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular():
			t.Paths = append(t.Paths, p)
		}
		return nil
	})
	slices.Sort(t.Paths)
	return t, err
}

// Bytes sums the files' sizes.
func (t Tree) Bytes() (sum int64, err error) {
	for _, p := range t.Paths {
		info, err := os.Stat(filepath.Join(t.Root, p))
		if err != nil {
			return 0, err
		}
		sum += info.Size()
	}
	return sum, nil
}

// Read reads every file, which brings the tree into the system's file cache.
func (t Tree) Read() error {
	for _, p := range t.Paths {
		if _, err := os.ReadFile(filepath.Join(t.Root, p)); err != nil {
			return err
		}
	}
	return nil
}

// Store is the work folder. Each tree is made there once.
type Store string

// Source returns a fetched tree's folder.
func (s Store) Source(name string) string { return filepath.Join(string(s), "sources", name, "tree") }

// Version returns the package and version that a source came from.
func (s Store) Version(name string) (string, error) {
	text, err := os.ReadFile(filepath.Join(string(s), "sources", name, "version"))
	return strings.TrimSpace(string(text)), err
}

// Names lists a source's files, or those of the archive that it consists of. It leaves out what
// some picker would hide, so that all see the same, and compiled translations, which nobody asks for.
func (s Store) Names(source string) ([]string, error) {
	t, err := Open(s.Source(source))
	if err != nil {
		return nil, err
	}
	if len(t.Paths) == 1 {
		if t.Paths, err = zipped(filepath.Join(t.Root, t.Paths[0])); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(t.Paths, func(p string) bool {
		return strings.Contains("/"+p, "/.") || strings.Contains("/"+p, "/vendor/") || path.Ext(p) == ".mo"
	}), nil
}

func zipped(file string) (paths []string, err error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", file, err)
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if entry.Mode().IsRegular() && filepath.IsLocal(entry.Name) {
			paths = append(paths, entry.Name)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

// Make returns the named tree's folder, and first has it filled if it is not there.
func (s Store) Make(name string, fill func(root string) error) (string, error) {
	root := filepath.Join(string(s), "trees", name)
	if _, err := os.Stat(root); !errors.Is(err, fs.ErrNotExist) {
		return root, err
	}
	part := root + ".part"
	if err := errors.Join(os.RemoveAll(part), os.MkdirAll(part, 0o755)); err != nil {
		return "", err
	}
	if err := fill(part); err != nil {
		return "", fmt.Errorf("making the tree %s: %w", name, err)
	}
	return root, os.Rename(part, root)
}

// Touch makes an empty file at each path.
func Touch(root string, paths []string) error {
	return write(root, paths, func(string) ([]byte, error) { return nil, nil })
}

// Copy copies a tree's files. A hard link would move the change time that the source's index relies on.
func Copy(root string, from Tree) error {
	return write(root, from.Paths, func(p string) ([]byte, error) { return os.ReadFile(filepath.Join(from.Root, p)) })
}

func write(root string, paths []string, content func(string) ([]byte, error)) error {
	made := ""
	for _, p := range paths {
		file := filepath.Join(root, p)
		if dir := filepath.Dir(file); dir != made {
			if err := os.MkdirAll(dir, 0o755); err != nil {
				return err
			}
			made = dir
		}
		data, err := content(p)
		if err != nil {
			return err
		}
		if err := os.WriteFile(file, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Sample returns a seeded choice of so many paths, sorted.
func Sample(paths []string, count int, seed uint64) []string {
	paths = slices.Clone(paths)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	paths = paths[:min(count, len(paths))]
	slices.Sort(paths)
	return paths
}
