package mcp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mentionls/mentionls/internal/dialect"
)

// copyLife is how long a prepared copy is kept for the agent that was handed it.
const copyLife = 24 * time.Hour

// The folders of a spool.
const (
	workFolder = "work"
	copyFolder = "prepared"
)

// spool is the private folder in which servers run and their resources are copied.
type spool string

// folder returns one of the spool's folders, which it makes if need be.
func (s spool) folder(name string) (string, error) {
	if !filepath.IsAbs(string(s)) {
		return "", errors.New("there is no private folder for its files")
	}
	dir := filepath.Join(string(s), name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("making its private folder: %w", err)
	}
	return dir, nil
}

// keep writes content to a new file with a random name, and returns the file's URI.
func (s spool) keep(c *content) (uri string, discard func(), err error) {
	dir, err := s.folder(copyFolder)
	if err != nil {
		return "", nil, err
	}
	sweep(dir)
	file, err := os.CreateTemp(dir, "resource-*"+c.extension())
	if err != nil {
		return "", nil, err
	}
	discard = func() { _ = os.Remove(file.Name()) } // What is left is swept later.
	_, err = file.Write(c.data)
	if err = errors.Join(err, file.Close()); err != nil {
		discard()
		return "", nil, err
	}
	return dialect.URI(filepath.ToSlash(file.Name())), discard, nil
}

// sweep removes old copies. Another process may be doing the same, so failures are ignored.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > copyLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// extension tells a consumer how to open a copy. It comes from a fixed list, so it is never a program's.
func (c *content) extension() string {
	kind, _, _ := strings.Cut(c.mime, ";")
	switch kind {
	case "text/markdown":
		return ".md"
	case "application/json", "application/pdf", "text/csv", "image/png", "image/jpeg", "image/gif", "image/webp":
		_, subtype, _ := strings.Cut(kind, "/")
		return "." + subtype
	}
	if c.binary {
		return ".bin"
	}
	return ".txt"
}
