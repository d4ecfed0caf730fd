package fulltext

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	// sharedFile marks an index that started from another.
	sharedFile = "shared"
	// A merge would copy a shared segment, so such an index merges only tiny ones, until it has too many.
	maxMergedWhileShared, maxSegmentsWhileShared = 100, 64
)

func isShared(dir string, segments int) bool {
	marker := filepath.Join(dir, sharedFile)
	if segments > maxSegmentsWhileShared {
		_ = os.Remove(marker) // Most indexes have none.
	}
	_, err := os.Stat(marker)
	return err == nil
}

// Share starts the index in dir, which must not exist, from the one in another folder, if that has the same version.
//
// Segments never change, so they are hard links. The other index may be in use: its catalog is copied first, and
// then each segment that the copy lists is linked. If anything fails, dir is left absent and the index starts empty.
func Share(dir, other, version string) {
	if stored, _ := os.ReadFile(filepath.Join(other, versionFile)); string(stored) != versionLine(version) {
		return
	}
	draft := dir + ".new"
	defer os.RemoveAll(draft)
	const attempts = 3
	for range attempts {
		if os.RemoveAll(draft) == nil && prepare(draft, version) == nil && linkSegments(draft, other) == nil {
			_ = robustio.Rename(draft, dir) // Windows refuses while a file in the folder is open, as in a virus scanner.
			return
		}
	}
}

func linkSegments(dir, other string) error {
	catalog, err := os.ReadFile(filepath.Join(other, catalogFile))
	if err != nil {
		return err
	}
	err = errors.Join(os.WriteFile(filepath.Join(dir, catalogFile), catalog, 0o600), os.WriteFile(filepath.Join(dir, sharedFile), nil, 0o600))
	if err != nil {
		return err
	}
	names, err := listSegments(filepath.Join(dir, catalogFile))
	for _, name := range names {
		if err == nil {
			err = link(filepath.Join(other, name), filepath.Join(dir, name))
		}
	}
	return err
}

// link copies on Windows, which would let neither index delete a segment while the other has it open.
func link(from, to string) error {
	if runtime.GOOS != "windows" {
		return os.Link(from, to)
	}
	data, err := os.ReadFile(from)
	return errors.Join(err, os.WriteFile(to, data, 0o600))
}
