package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"path"

	"github.com/mentionls/mentionls/internal/disk"
)

// File is an open file whose content may be shown.
type File struct {
	file    *disk.File
	content *disk.Content
}

// Open opens the regular file with that path, following the symlinks that stay inside the root.
func (s *Snapshot) Open(name string) (*File, error) {
	file, _, err := s.Disk.OpenFollowing(name)
	if err != nil {
		return nil, err
	}
	content, err := disk.NewContent(file, file.Stamp.Size)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &File{file, content}, nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// Size counts the file's bytes.
func (f *File) Size() int64 { return f.content.Size }

// Mime returns the media type of a binary file, and "" for text.
func (f *File) Mime() string { return f.content.Mime }

// Bytes returns up to limit bytes from offset, which counts from the end when
// it is negative. Text comes as UTF-8, in whole characters.
func (f *File) Bytes(offset, limit int64) (disk.Window, error) { return f.content.Bytes(offset, limit) }

// Lines returns the lines from first to last, counted from 1, up to limit bytes of them.
func (f *File) Lines(first, last int, limit int64) (disk.Window, error) {
	return f.content.Lines(first, last, limit)
}

// CountLines counts a text file's lines.
func (f *File) CountLines() (int, error) { return f.content.CountLines() }

// SHA256 returns the hexadecimal hash of the file's bytes.
func (f *File) SHA256() (string, error) {
	hash := sha256.New()
	_, err := io.CopyBuffer(hash, io.NewSectionReader(f.file, 0, f.Size()), make([]byte, min(f.Size()+1, 64<<10)))
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Mkdir makes a folder in an existing one.
func (s *Snapshot) Mkdir(parent, name string) error {
	realDir, err := s.Disk.Real(parent)
	if err != nil {
		return err
	}
	return s.Disk.Mkdir(path.Join(realDir, name))
}
