package index

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"

	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/query"
	"github.com/mentionls/mentionls/internal/disk"
)

// The refusals to read a file, beside [*OutsideError].
var (
	ErrRestricted = disk.ErrRestricted
	ErrNotRegular = disk.ErrNotRegular
)

// OutsideError is the refusal of a path that leaves the root. Its Target is where the path leads.
type OutsideError = disk.OutsideError

// Window is a stretch of a file: its Data, and the Offset and number of Bytes that it has on disk.
type Window = disk.Window

// Symbol is a definition or a heading.
type Symbol = outline.Symbol

// largestOutlined bounds the files whose symbols are looked for.
const largestOutlined = 16 << 20

// File is an open file whose content may be shown.
type File struct {
	path    string
	file    *disk.File
	content *disk.Content
	engine  *query.Engine
}

// Open opens the regular file at path, following the symlinks that stay inside the root.
func (s *Snapshot) Open(path string) (*File, error) {
	d := s.workspace.disk
	if d.Restricted(path) {
		return nil, ErrRestricted
	}
	target, err := d.Real(path)
	if err != nil {
		return nil, err
	}
	file, err := d.Open(target)
	if err != nil {
		return nil, err
	}
	content, err := disk.NewContent(file, file.Stamp.Size)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &File{target, file, content, s.workspace.engine}, nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// Size counts the file's bytes.
func (f *File) Size() int64 { return f.content.Size }

// Mime returns the media type of a binary file, and "" for text.
func (f *File) Mime() string { return f.content.Mime }

// Bytes returns up to limit bytes from offset, which counts from the end when
// it is negative. Text comes as UTF-8, in whole characters.
func (f *File) Bytes(offset, limit int64) (Window, error) { return f.content.Bytes(offset, limit) }

// Lines returns the lines from first to last, counted from 1, up to limit bytes of them.
func (f *File) Lines(first, last int, limit int64) (Window, error) {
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

// Outline returns the file's definitions or headings, flat and in source order.
func (f *File) Outline(ctx context.Context) ([]Symbol, error) {
	if !outline.Outlines(f.path) {
		return nil, nil
	}
	text, err := f.file.ReadText(largestOutlined, nil)
	if errors.Is(err, disk.ErrBinary) || errors.Is(err, disk.ErrTooLarge) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return f.engine.Outline(ctx, f.path, text)
}

// SelectSymbols returns the symbols of an outline that a name stands for, best
// first: a symbol's own name, a qualified one, or a heading's text or anchor.
func SelectSymbols(symbols []Symbol, name string) []Symbol { return outline.Select(symbols, name) }

// RankNames orders names against a query as completion orders files, and returns the indexes of those that match.
func RankNames(ctx context.Context, names []string, query string) ([]int, error) {
	return paths.RankNames(ctx, names, query)
}

// Mkdir makes a folder in an existing one.
func (s *Snapshot) Mkdir(parent, name string) error {
	realDir, err := s.workspace.disk.Real(parent)
	if err != nil {
		return err
	}
	return s.workspace.disk.Mkdir(paths.Join(realDir, name))
}

// ReadSettings returns the text of a file of settings in a folder whose path
// has no symlink in it. A symlink may lead neither out of the folder nor to a secret.
func ReadSettings(dir, name string) ([]byte, error) {
	return disk.New(dir, nil, nil).ReadLinkedRules(name)
}
