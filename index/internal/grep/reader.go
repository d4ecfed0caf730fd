package grep

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
)

// bufferSize is the most of a file that is in memory at once.
const bufferSize = 128 << 10

// format is how a file spells its text and its line ends.
type format struct {
	// charset is an index into charsets, or legacy.
	charset uint8
	onlyCR  bool
	// plain says that the file is known to be ASCII text, which needs no checking or decoding.
	plain bool
	// clean says that the file is known to hold no secret.
	clean bool
}

var charsets = [...]charset.Charset{charset.UTF8, charset.UTF16LE, charset.UTF16BE}

// legacy stands for the charset that the workspace's settings name.
const legacy = uint8(len(charsets))

// chunk is a stretch of a file as [disk.Decode] would give it.
type chunk struct {
	text []byte
	// end is the offset in the file of what follows.
	end int64
	// unfinished says that text is all one line, which goes on in the next chunk.
	unfinished bool
}

// reader cuts files into chunks of whole lines, in bounded memory.
type reader struct {
	buffer  [bufferSize]byte
	file    *disk.File
	format  format
	charset charset.Charset
	// The buffer holds the file from offset from to offset to.
	from, to int64
	// ahead fills the buffer at each read, for a pass over the whole file.
	ahead bool
}

// open starts on a file whose format is not known, and returns where its text begins.
func (r *reader) open(ctx context.Context, file *disk.File) (int64, error) {
	r.resume(file, format{})
	r.ahead = true
	raw, err := r.read(0, bufferSize)
	if err != nil {
		return 0, err
	}
	found, bom, err := file.Charset(raw)
	if err != nil {
		return 0, err
	}
	r.charset, r.format.charset = found, legacy
	if at := slices.Index(charsets[:], found); at >= 0 {
		r.format.charset = uint8(at)
	}
	if r.lastLineEnd(raw) > 0 {
		return int64(bom), nil
	}
	hasLF := false
	err = r.chunks(ctx, int64(bom), file.Stamp.Size, bufferSize, func(c chunk) bool {
		hasLF = bytes.IndexByte(c.text, '\n') >= 0
		return !hasLF
	})
	r.format.onlyCR = !hasLF
	return int64(bom), err
}

// resume starts on a file whose format is known.
func (r *reader) resume(file *disk.File, f format) {
	r.file, r.format, r.from, r.to, r.ahead = file, f, 0, 0, false
	r.charset = cmp.Or(file.Legacy(), charset.UTF8)
	if f.charset < legacy {
		r.charset = charsets[f.charset]
	}
	if f.clean {
		file.KnownClean()
	}
}

func (r *reader) read(from, size int64) ([]byte, error) {
	left := max(0, r.file.Stamp.Size-from)
	size = min(size, left)
	if from < r.from || from+size > r.to {
		wanted := size
		if r.ahead {
			wanted = min(bufferSize, left)
		}
		n, err := r.file.ReadAt(r.buffer[:wanted], from)
		r.from, r.to = from, from+int64(n)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return r.buffer[from-r.from : min(from+size, r.to)-r.from], nil
}

// chunks visits the text between two offsets, about size bytes at a time,
// until visit returns false. A NUL character is [disk.ErrBinary].
func (r *reader) chunks(ctx context.Context, from, to, size int64, visit func(chunk) bool) error {
	for from < to {
		if err := ctx.Err(); err != nil {
			return err
		}
		c, err := r.next(from, to, size)
		if err != nil {
			return err
		}
		if !r.format.plain && bytes.IndexByte(c.text, 0) >= 0 {
			return disk.ErrBinary
		}
		if !visit(c) {
			break
		}
		from = c.end
	}
	return nil
}

func (r *reader) next(from, to, size int64) (chunk, error) {
	raw, err := r.read(from, min(size, to-from))
	if err != nil {
		return chunk{}, err
	}
	c := chunk{end: to}
	// A short read is the end too: the file has shrunk.
	if int64(len(raw)) == size && from+size < to {
		end := r.lastLineEnd(raw)
		c.unfinished = end == 0
		if c.unfinished {
			end = r.lastCharacter(raw)
		}
		raw, c.end = raw[:end], from+int64(end)
	}
	c.text = raw
	if !r.format.plain {
		c.text = r.charset.ToUTF8(raw)
	}
	if r.format.onlyCR && bytes.IndexByte(c.text, '\r') >= 0 {
		c.text = bytes.ReplaceAll(c.text, []byte{'\r'}, []byte{'\n'})
	}
	return c, nil
}

// unit returns the UTF-16 code unit at an even offset.
func (r *reader) unit(raw []byte, at int) rune {
	if r.charset == charset.UTF16BE {
		return rune(raw[at])<<8 | rune(raw[at+1])
	}
	return rune(raw[at+1])<<8 | rune(raw[at])
}

// lastLineEnd returns the length of the whole lines in raw.
func (r *reader) lastLineEnd(raw []byte) int {
	end := byte('\n')
	if r.format.onlyCR {
		end = '\r'
	}
	if !r.charset.IsUTF16() {
		return bytes.LastIndexByte(raw, end) + 1
	}
	for at := len(raw)&^1 - 2; at >= 0; at -= 2 {
		if r.unit(raw, at) == rune(end) {
			return at + 2
		}
	}
	return 0
}

// lastCharacter returns where the last character of a full buffer starts. To
// cut there splits no character, and no CR from its LF.
func (r *reader) lastCharacter(raw []byte) int {
	for at := len(raw) - 1; at >= len(raw)-utf8.UTFMax; at-- {
		if r.charset.Starts(raw, at) && (r.charset != charset.UTF8 || utf8.RuneStart(raw[at])) {
			return at
		}
	}
	return len(raw) - 1
}
