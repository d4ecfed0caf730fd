package disk

import (
	"errors"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/secret"
)

// maxSecretBytes limits how far back the start of a private key is looked for.
const maxSecretBytes = 128 << 10

var surroundings = sync.Pool{New: func() any { return new([]byte) }}

// ReadAt implements [io.ReaderAt]. A stretch that starts or ends inside a secret has its part of it masked too.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if !f.masks {
		return f.raw.ReadAt(p, offset)
	}
	if offset == 0 && int64(len(p)) >= f.Stamp.Size {
		n, err := f.raw.ReadAt(p, 0)
		f.marked, _ = charset.Marked(p[:n])
		f.mask(p[:n], 0)
		return n, err
	}
	if f.around == nil {
		f.around = surroundings.Get().(*[]byte)
	}
	around, from, err := f.readAround(f.around, offset, len(p))
	if err != nil {
		return 0, err
	}
	f.mask(around, from)
	n := copy(p, around[min(int(offset-from), len(around)):])
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// readAround reads a stretch with enough on each side to find every secret in it, and returns where that starts.
func (f *File) readAround(buffer *[]byte, offset int64, length int) (around []byte, from int64, err error) {
	if f.marked == (charset.Charset{}) {
		var head [3]byte
		n, _ := f.raw.ReadAt(head[:], 0) // A failure shows in the next read.
		f.marked, _ = charset.Marked(head[:n])
	}
	reach := int64(secret.Reach)
	if f.marked.IsUTF16() {
		reach *= 2
	}
	for back := reach; ; back *= 4 {
		from = max(offset-back, 0) &^ 1
		size := int(offset-from+reach) + length
		*buffer = slices.Grow((*buffer)[:0], size)[:size]
		n, err := f.raw.ReadAt(*buffer, from)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, 0, err
		}
		around = (*buffer)[:n]
		if from == 0 || back >= maxSecretBytes || !secret.MayStartInside(f.asASCII(around[:min(n, int(reach))])) {
			return around, from, nil
		}
	}
}

// asASCII returns raw with one byte for each code unit, so that secrets are found in UTF-16 too.
func (f *File) asASCII(raw []byte) []byte {
	if !f.marked.IsUTF16() {
		return raw
	}
	low := f.lowByte()
	narrow := make([]byte, len(raw)/2)
	for i := range narrow {
		if narrow[i] = raw[2*i+low]; raw[2*i+1-low] != 0 {
			narrow[i] = utf8.RuneSelf
		}
	}
	return narrow
}

// lowByte returns the place of the low byte in a code unit of UTF-16.
func (f *File) lowByte() int {
	if f.marked == charset.UTF16BE {
		return 1
	}
	return 0
}

// mask masks the secrets in a stretch that starts at an offset of the file, and notes their places.
func (f *File) mask(raw []byte, offset int64) {
	narrow, width := f.asASCII(raw), 1
	if f.marked.IsUTF16() {
		width = 2
	}
	for _, span := range secret.Find(narrow) {
		secret.Blank(narrow[span.Start:span.End])
		for i := span.Start; width == 2 && i < span.End; i++ {
			raw[2*i+f.lowByte()], raw[2*i+1-f.lowByte()] = narrow[i], 0
		}
		placed := secret.Span{Start: int(offset) + span.Start*width, End: int(offset) + span.End*width}
		at, seen := slices.BinarySearchFunc(f.secrets, placed.Start, func(s secret.Span, start int) int { return s.Start - start })
		if !seen {
			f.secrets = slices.Insert(f.secrets, at, placed)
		}
	}
}

// Redactions counts the secrets that were masked so far between two offsets.
func (f *File) Redactions(from, to int64) (count int) {
	for _, span := range f.secrets {
		if int64(span.Start) < to && int64(span.End) > from {
			count++
		}
	}
	return count
}

// KnownClean says that this very state of the file was read whole before, and had no secret. It spares a
// search from looking again. The file may be written meanwhile, so the caller masks what it shows.
func (f *File) KnownClean() { f.masks = false }
