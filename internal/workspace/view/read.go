package view

import (
	"context"
	"encoding/base64"
	"errors"
	"io/fs"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
)

const maxWindowBytes = 1 << 20

// Read returns a window of a file. One that is not there is an answer, and a refusal an error.
func (v *View) Read(ctx context.Context, place Place, window capabilities.Window) (capabilities.ReadResult, error) {
	file, shared, err := OrShared(ctx, v, place, v.Open)
	if errors.Is(err, fs.ErrNotExist) {
		return capabilities.ReadResult{Path: place.Path}, nil
	} else if err != nil {
		return capabilities.ReadResult{}, Refusal(place.Path, err)
	}
	defer file.Close()
	result, err := ReadContent(ctx, file, window)
	if err != nil {
		return capabilities.ReadResult{}, Refusal(place.Path, err)
	}
	result.Path, result.Shared = place.Path, shared
	return result, nil
}

// ReadContent returns a window of an open file.
func ReadContent(ctx context.Context, file *disk.Content, window capabilities.Window) (capabilities.ReadResult, error) {
	part, err := cut(ctx, file, window)
	if err != nil {
		return capabilities.ReadResult{}, err
	}
	result := capabilities.ReadResult{
		Present: true, Size: file.Size(), Offset: part.Offset, Bytes: part.Bytes,
		Binary: file.Mime() != "", Mime: file.Mime(), Encoding: file.Encoding(), Redactions: part.Redactions, Warning: part.Warning,
	}
	if result.Binary {
		result.Content = base64.StdEncoding.EncodeToString(part.Data)
	} else {
		result.Content = string(part.Data)
	}
	return result, nil
}

func cut(ctx context.Context, file *disk.Content, window capabilities.Window) (disk.Window, error) {
	limit := int64(maxWindowBytes)
	if window.Limit != nil {
		limit = min(limit, int64(*window.Limit))
	}
	if r := window.Range; r != nil && file.Mime() == "" {
		return file.Lines(ctx, r.StartLine, r.EndLine, limit)
	}
	return file.Bytes(window.Offset, limit)
}

// Text reads a whole text file, and returns where it really is.
func (v *View) Text(place Place) (resolved Place, text string, err error) {
	const maxBytes = 64 << 20
	if resolved, err = v.Real(place); err != nil {
		return resolved, "", err
	}
	file, err := v.Open(place)
	if err != nil {
		return resolved, "", err
	}
	defer file.Close()
	switch {
	case file.Mime() != "":
		return resolved, "", capabilities.Errorf(capabilities.InvalidParams, "%s is not text", place.Path)
	case file.Size() > maxBytes:
		return resolved, "", capabilities.Errorf(capabilities.TooLarge, "%s is over %d MiB", place.Path, maxBytes>>20)
	}
	whole, err := file.Bytes(0, file.Size())
	return resolved, string(whole.Data), err
}
