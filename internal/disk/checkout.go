package disk

import (
	"path/filepath"
	"strings"
)

// This file finds the folders of a checkout without running git.

// TopAround returns the innermost folder, at or above an absolute one, that is the top of a git or jj checkout.
func TopAround(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		for _, name := range [...]string{".git", ".jj"} {
			if _, _, err := lstat(filepath.Join(dir, name)); err == nil {
				return dir, true
			}
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// GitFolders returns the folder that holds the index and HEAD of a work tree whose top is dir, and the
// folder that all work trees of its repository share. Both are dir/.git, unless that is a file that points elsewhere.
func GitFolders(dir string) (own, common string) {
	own = followPointer(filepath.Join(dir, ".git"), "gitdir: ", filepath.Join(dir, ".git"))
	return own, followPointer(filepath.Join(own, "commondir"), "", own)
}

// MainTop returns the top of the main work tree if that at top is a linked one, or else "".
func MainTop(top string) string {
	own, common := GitFolders(top)
	if own == common || filepath.Base(common) != ".git" {
		return ""
	}
	return filepath.Dir(common)
}

// LinkedTop returns the top of the linked work tree whose own git folder that is, or "".
func LinkedTop(own string) string {
	dotGit := followPointer(filepath.Join(own, "gitdir"), "", "")
	if dotGit == "" {
		return ""
	}
	return filepath.Dir(dotGit)
}

// followPointer returns the path that a file holds after a prefix, or else the fallback.
func followPointer(file, prefix, fallback string) string {
	text, err := ReadSettings(file)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
	if err != nil || !ok {
		return fallback
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return filepath.Clean(target)
}
