package query

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/disk"
)

// ownBytes sums the files in a cache that are not also in another.
func ownBytes(dir, other string) (bytes int64) {
	list := func(dir string) (files []fs.FileInfo) {
		check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && entry.Name() != "root.bolt" {
				files = append(files, must(os.Stat(path)))
			}
			return err
		}))
		return files
	}
	others := list(other)
	for _, file := range list(dir) {
		if !slices.ContainsFunc(others, func(o fs.FileInfo) bool { return os.SameFile(file, o) }) {
			bytes += file.Size()
		}
	}
	return bytes
}

func sharing(with *workspace) func(*indexer.Options) {
	return func(o *indexer.Options) {
		o.Models, o.SiblingCaches = with.options.Models, func() []string { return []string{with.options.CacheDir} }
	}
}

func TestAWorkTreeStoresOnlyWhatDiffers(t *testing.T) {
	files := maps.Clone(menagerie)
	for i := range 60 {
		for j := range 100 {
			files[fmt.Sprint("f", i, ".txt")] += fmt.Sprintf("word%x filler%d\n", uint32(i*100+j)*2654435761, j)
		}
	}
	first := newWorkspace(t, files, withModel(t, animals...))
	first.settle()
	files["a.py"] = "def salmon():\n    dives()\n"
	second := newWorkspace(t, files, sharing(first))
	second.settle()
	if own, all := ownBytes(second.options.CacheDir, first.options.CacheDir), ownBytes(first.options.CacheDir, t.TempDir()); own > all/10 {
		t.Errorf("the second stores %d bytes of its own, and the first %d", own, all)
	}
	first.write("b.py", "def trout(): pass\n")
	for range 2 {
		second.expectAnswer("a trout swims", "a.py")
		second.expectAnswer("the puppy barks")
		second.expectAnswer(`"hums()"`, "b.py")
		first.expectAnswer("the puppy barks", "a.py")
		second.restart()
	}
	check(first.Close())
	check(os.RemoveAll(first.options.CacheDir))
	second.restart()
	second.expectAnswer("feline", "b.py")
	if problems := second.Status().Problems; problems != nil {
		t.Errorf("the problems are %q", problems)
	}
}

func TestAWorkTreeKeepsNothingOfWhatItRestricts(t *testing.T) {
	first := newWorkspace(t, menagerie, withModel(t, animals...))
	first.settle()
	second := newWorkspace(t, menagerie, sharing(first), func(o *indexer.Options) {
		o.Disk = disk.New(o.Disk.Root(), disk.Options{Restrict: []string{"a.py"}})
	})
	second.expectAnswer("the puppy barks")
	second.expectAnswer("the kitten purrs", "b.py")
	second.settle()
	if own, all := ownBytes(second.options.CacheDir, first.options.CacheDir), ownBytes(second.options.CacheDir, t.TempDir()); own != all {
		t.Errorf("%d bytes are still shared", all-own)
	}
}
