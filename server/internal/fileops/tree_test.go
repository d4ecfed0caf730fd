package fileops

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// isPOSIX says that the tests' trees have symlinks and permissions.
const isPOSIX = runtime.GOOS != "windows"

// operations are the three ways in which an entry gets to a new name.
var operations = map[string]func(ctx context.Context, from, to *Entry) error{
	"move":         Move,
	"move by copy": moveByCopy,
	"copy":         func(ctx context.Context, from, to *Entry) error { return Copy(ctx, from, to, nil) },
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newTop returns a folder with the given files, each of which holds its own path. It may be left with read-only folders.
func newTop(t *testing.T, files ...string) string {
	t.Helper()
	top := t.TempDir()
	t.Cleanup(func() {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				return os.Chmod(path, 0o700)
			}
			return nil
		})
	})
	for _, file := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(top, file)), 0o755))
		check(t, os.WriteFile(filepath.Join(top, file), []byte(file), 0o644))
	}
	return top
}

// run applies an operation to two paths below top, and closes their entries.
func run(ctx context.Context, t *testing.T, operation, top, from, to string) error {
	t.Helper()
	source, err := Open(top, from)
	check(t, err)
	defer source.Close()
	destination, err := Create(top, to)
	check(t, err)
	defer destination.Close()
	return operations[operation](ctx, source, destination)
}

// plant makes a random file, symlink or tree. Its symlinks lead to the file "bystander" in top, to top itself, or nowhere.
func plant(t *testing.T, random *rand.Rand, top, path string, depth int) {
	t.Helper()
	abs := filepath.Join(top, path)
	modes := []fs.FileMode{0o644, 0o600, 0o444, 0o755, 0o666}
	switch kind := random.IntN(6); {
	case kind == 0 && isPOSIX:
		check(t, os.Symlink([]string{filepath.Join(top, "bystander"), top, "..", "nowhere"}[random.IntN(4)], abs))
		return
	case kind > depth+1:
		check(t, os.Mkdir(abs, 0o700))
		names := []string{"a", "b c", ".git", "é.txt", "-f", "files"}
		for _, at := range random.Perm(len(names))[:random.IntN(5)] {
			plant(t, random, top, path+"/"+names[at], depth+1)
		}
		modes = []fs.FileMode{0o755, 0o700, 0o777}
		if depth > 0 {
			modes = append(modes, 0o555) // Only root may rename a read-only folder into another parent.
		}
	default:
		check(t, os.WriteFile(abs, []byte(strings.Repeat(path, random.IntN(3))), 0o600))
	}
	check(t, os.Chtimes(abs, time.Time{}, time.Unix(1e9+2*random.Int64N(1e6), 0)))
	if isPOSIX {
		check(t, os.Chmod(abs, modes[random.IntN(len(modes))]))
	}
}

// forEachTree runs a test on several seeds, with a random entry at "old" beside the file "bystander".
func forEachTree(t *testing.T, seeds uint64, test func(t *testing.T, top string, random *rand.Rand)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			top, random := newTop(t, "bystander"), rand.New(rand.NewPCG(seed, 1))
			plant(t, random, top, "old", 0)
			test(t, top, random)
		})
	}
}

// picture maps the paths below an entry to all that an operation has to keep. It is empty for an entry that does not exist.
type picture map[string]string

func pictureOf(t *testing.T, top, name string) picture {
	t.Helper()
	seen, abs := picture{}, filepath.Join(top, name)
	if _, err := os.Lstat(abs); os.IsNotExist(err) {
		return seen
	}
	check(t, filepath.Walk(abs, func(path string, info fs.FileInfo, err error) error {
		check(t, err)
		detail := ""
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			detail, err = os.Readlink(path)
		case info.Mode().IsRegular():
			var content []byte
			content, err = os.ReadFile(path)
			detail = fmt.Sprintf("%d %q", info.ModTime().Unix(), content)
		case isPOSIX:
			detail = fmt.Sprint(info.ModTime().Unix())
		}
		seen[filepath.ToSlash(strings.TrimPrefix(path, abs))] = fmt.Sprint(info.Mode(), " ", detail)
		return err
	}))
	return seen
}

func wantPicture(t *testing.T, top, name string, want picture) {
	t.Helper()
	if got := pictureOf(t, top, name); !maps.Equal(got, want) {
		t.Fatalf("%s is\n%q\nand should be\n%q", name, got, want)
	}
}

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%s holds %q, and should hold %q", dir, got, want)
	}
}

// steps is a context that calls a function whenever a copy asks whether to go on, which it does before each entry.
type steps struct {
	context.Context
	next func() error
}

func (s steps) Err() error { return s.next() }
