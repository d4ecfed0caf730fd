package gitrepo

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
)

// Git stores a file that has a clean filter, as Git LFS and git-crypt have, in another form than
// the work tree holds. No filter is ever run here, so git takes such a file for modified as soon as
// its time stamp differs from the index's. This file finds out what can be known without the filter.

// filteredState says how a file with a clean filter compares with the index.
type filteredState uint8

// The states. The zero value stands for a file that has no filter.
const (
	// filteredSame is a Git LFS file that has the hash which its pointer records.
	filteredSame filteredState = iota + 1
	// filteredChanged has another size or hash than it had when it was staged.
	filteredChanged
	// filteredUnknown has the same size, and only its filter could tell more.
	filteredUnknown
)

// filterKeys lists the config keys of all filter drivers.
func (r Repo) filterKeys(ctx context.Context) ([]string, error) {
	settings, err := r.config(ctx, `^filter\.`)
	return slices.Collect(maps.Keys(settings)), err
}

// filtered returns the state of each of the paths that has a clean filter. keys are those of [Repo.filterKeys].
func (r Repo) filtered(ctx context.Context, keys, paths []string) (map[string]filteredState, error) {
	drivers, err := r.cleanDrivers(ctx, keys, paths)
	if err != nil || len(drivers) == 0 {
		return nil, err
	}
	entries, err := r.indexEntries(ctx, slices.Collect(maps.Keys(drivers)))
	if err != nil {
		return nil, err
	}
	// A pointer records the hash of the real bytes, so nothing may be masked. Only the verdict leaves this function.
	files := disk.New(disk.RealPathAsFarAsExists(r.Top), disk.Options{Allow: []string{"**"}})
	states := map[string]filteredState{}
	for path, driver := range drivers {
		entry, staged := entries[path]
		_, stamp, err := files.Stat(path)
		switch {
		// The index keeps 32 bits of a size, and 0 for a file that git has not looked at.
		case err != nil || !staged || entry.size != 0 && entry.size != uint32(stamp.Size):
			states[path] = filteredChanged
		case driver == "lfs":
			states[path] = r.compareWithPointer(ctx, files, path, entry.hash)
		default:
			states[path] = filteredUnknown
		}
	}
	return states, nil
}

// cleanDrivers maps each of the paths that has a configured clean filter to the name of its driver.
func (r Repo) cleanDrivers(ctx context.Context, keys, paths []string) (map[string]string, error) {
	if len(keys) == 0 || len(paths) == 0 {
		return nil, nil
	}
	out, err := r.runWithInput(ctx, strings.Join(paths, "\x00")+"\x00", "check-attr", "-z", "--stdin", "filter")
	drivers := map[string]string{}
	for record := range slices.Chunk(fields(out), 3) {
		driver := record[len(record)-1]
		if slices.Contains(keys, "filter."+driver+".clean") || slices.Contains(keys, "filter."+driver+".process") {
			drivers[record[0]] = driver
		}
	}
	return drivers, err
}

// indexEntry is the blob that the index has for a path, and the size that the file had in the work tree.
type indexEntry struct {
	hash string
	size uint32
}

func (r Repo) indexEntries(ctx context.Context, paths []string) (map[string]indexEntry, error) {
	// More paths than this might not fit on a command line, so the whole index is listed instead.
	const maxArguments = 50
	if len(paths) > maxArguments {
		paths = nil
	}
	out, err := r.run(ctx, append([]string{"ls-files", "-z", "--stage", "--debug", "--"}, paths...)...)
	entries := map[string]indexEntry{}
	// A record is "MODE HASH STAGE\tPATH\0" and then indented lines, the last of which is "  size: N\tflags: N".
	for rest := string(out); rest != ""; {
		var heading, size string
		heading, rest, _ = strings.Cut(rest, "\x00")
		_, rest, _ = strings.Cut(rest, "  size: ")
		size, rest, _ = strings.Cut(rest, "\t")
		_, rest, _ = strings.Cut(rest, "\n")
		details, path, _ := strings.Cut(heading, "\t")
		if words := strings.Fields(details); len(words) == 3 {
			bytes, _ := strconv.ParseUint(size, 10, 32)
			entries[path] = indexEntry{words[1], uint32(bytes)}
		}
	}
	return entries, err
}

// compareWithPointer compares a file with the SHA-256 in the Git LFS pointer that a blob holds.
func (r Repo) compareWithPointer(ctx context.Context, files *disk.Disk, path, blob string) filteredState {
	const maxPointerBytes = 1024
	pointer, err := r.runCommand(ctx, command{args: []string{"cat-file", "blob", blob}, maxBytes: maxPointerBytes})
	if err != nil {
		return filteredUnknown
	}
	file, err := files.Open(path)
	if err != nil {
		return filteredUnknown
	}
	defer file.Close()
	sum, err := file.SHA256()
	switch {
	case err != nil:
		return filteredUnknown
	case strings.Contains(string(pointer), fmt.Sprintf("\noid sha256:%s\n", sum)):
		return filteredSame
	}
	return filteredChanged
}
