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

// maxSecretBytes limits how far back the start of a private key, or of a value in base64, is looked for.
const maxSecretBytes = 512 << 10

var surroundings = sync.Pool{New: func() any { return new([]byte) }}

// ReadAt implements [io.ReaderAt]. A stretch that starts or ends inside a secret has its part of it masked too.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if !f.masks {
		return f.raw.ReadAt(p, offset)
	}
	if f.wasClean {
		n, err := f.raw.ReadAt(p, offset)
		if f.isUnchanged() {
			return n, err
		}
		f.wasClean = false
	}
	if offset == 0 && int64(len(p)) >= f.Stamp.Size {
		n, err := f.raw.ReadAt(p, 0)
		f.marked, _ = charset.Marked(p[:n])
		f.mask(p[:n], 0, secret.SyntaxOf(f.path))
		return n, err
	}
	if f.around == nil || offset < f.sureFrom || offset+int64(len(p)) > f.sureTo {
		if err := f.readAround(offset, len(p)); err != nil {
			return 0, err
		}
	}
	n := copy(p, (*f.around)[min(int(offset-f.aroundFrom), len(*f.around)):])
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// readAround reads and masks a stretch, with enough on each side to find every secret in it.
func (f *File) readAround(offset int64, length int) error {
	if f.around == nil {
		f.around = surroundings.Get().(*[]byte)
	}
	if f.marked == (charset.Charset{}) {
		var head [3]byte
		n, _ := f.raw.ReadAt(head[:], 0) // A failure shows in the next read.
		f.marked, _ = charset.Marked(head[:n])
	}
	syntax := secret.SyntaxOf(f.path)
	reach := int64(syntax.Reach())
	if f.marked.IsUTF16() {
		reach *= 2
	}
	// A short stretch is lengthened, so that the reads which follow it can share its surroundings.
	end := offset + max(int64(length), 2*reach)
	if syntax.NeedsWhole(f.Stamp.Size) {
		offset, end = 0, max(end, f.Stamp.Size)
	}
	f.sureFrom, f.sureTo = 0, -1
	for back := reach; ; back *= 4 {
		from := max(offset-back, 0) &^ 1
		size := int(end + reach - from)
		buffer := slices.Grow((*f.around)[:0], size)[:size]
		n, err := f.raw.ReadAt(buffer, from)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		*f.around = buffer[:n]
		if from == 0 || back >= maxSecretBytes || !secret.MayStartInside(f.asASCII(buffer[:min(n, int(reach))])) {
			f.mask(*f.around, from, syntax)
			f.aroundFrom, f.sureFrom, f.sureTo = from, offset, end
			return nil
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
		narrow[i] = raw[2*i+low]
		if raw[2*i+1-low] != 0 {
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
func (f *File) mask(raw []byte, offset int64, syntax secret.Syntax) {
	narrow, width := f.asASCII(raw), 1
	if f.marked.IsUTF16() {
		width = 2
	}
	f.readWhole = f.readWhole || offset == 0 && int64(len(raw)) >= f.Stamp.Size
	for _, span := range secret.Find(narrow, syntax) {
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

func (f *File) isUnchanged() bool {
	_, stamp, err := f.disk.Stat(f.path)
	return err == nil && stamp == f.Stamp
}
