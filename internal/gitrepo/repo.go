// Package gitrepo asks git about a repository that is not trusted: nothing in its
// config may start a program, reach the network or write a file.
//
// [At] finds a [Repo] without running git. Every question then goes through
// runCommand, in command.go, which is the one place that starts git.
package gitrepo

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
)

// Repo is a work tree. Its paths are absolute.
type Repo struct {
	Top string
	// Dir holds this work tree's index and HEAD, and Common holds what all its work trees share.
	Dir, Common string
	// prefix is a submodule's path from the top of the outermost work tree, with a slash. It starts the paths of its changes and diffs.
	prefix string
	// indexFile stands in for the work tree's own index, if it is set.
	indexFile string
	// only limits diffs, if it is set.
	only *narrowing
}

// At returns the work tree whose top is dir. It runs no program.
func At(dir string) (Repo, bool) {
	repo := Repo{Top: dir}
	repo.Dir, repo.Common = disk.GitFolders(dir)
	_, err := os.Lstat(filepath.Join(repo.Dir, "HEAD"))
	return repo, err == nil
}

// IndexFile is the file whose change may change [Repo.Tracked].
func (r Repo) IndexFile() string { return filepath.Join(r.Dir, "index") }

// HeadFiles lists the files of which at least one changes when HEAD moves. It includes
// the current branch's own file, because a repository need not keep a log of HEAD.
func (r Repo) HeadFiles() []string {
	files := []string{
		filepath.Join(r.Dir, "HEAD"), filepath.Join(r.Dir, "logs", "HEAD"),
		filepath.Join(r.Dir, "reftable", "tables.list"), filepath.Join(r.Common, "reftable", "tables.list"),
	}
	head, _ := disk.ReadSettings(files[0])
	if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: "); ok && filepath.IsLocal(branch) {
		files = append(files, filepath.Join(r.Common, branch))
	}
	return files
}
