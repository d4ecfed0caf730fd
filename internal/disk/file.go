package disk

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/secret"
)

// maxJudgedBytes is how much of a file decides whether the encoding key applies to it.
const maxJudgedBytes = 16 << 20

// File is a regular file, open for reading by one goroutine. Whatever is read from it has its secrets masked.
type File struct {
	raw handle
	// Stamp is the file's state when it was opened.
	Stamp Stamp
	disk  *Disk
	path  string
	masks bool
	// wasClean says that the file had no secret at its Stamp. It need not be searched again while it keeps that.
	wasClean bool
	// secrets holds the places that were masked so far, in order.
	secrets []secret.Span
	// readWhole says that all of the file has been searched for secrets at once.
	readWhole bool
	// around holds the last stretch that was read with its surroundings, masked, until Close. It starts
	// at the offset aroundFrom. Only the part from sureFrom to sureTo had all the surroundings that it needs.
	around                       *[]byte
	aroundFrom, sureFrom, sureTo int64
	// marked is the charset that a byte order mark declares, once the start has been read.
	marked charset.Charset
}

// handle is the part of [os.File] that readers need.
type handle interface {
	io.ReaderAt
	io.Closer
}

func (d *Disk) newFile(path string, raw handle, stamp Stamp) *File {
	return &File{raw: raw, Stamp: stamp, disk: d, path: path}
}

// Close closes the file.
func (f *File) Close() error {
	if f.around != nil {
		surroundings.Put(f.around)
		f.around = nil
	}
	return f.raw.Close()
}

// Legacy returns the charset that the encoding key names, or the zero one.
func (f *File) Legacy() charset.Charset { return f.disk.Legacy }

// Charset returns the file's charset, and the length of its byte order mark. head is its start, or all of it.
func (f *File) Charset(head []byte) (charset.Charset, int, error) {
	if marked, bom := charset.Marked(head); bom > 0 {
		return marked, bom, nil
	}
	if f.Legacy() == (charset.Charset{}) {
		return charset.UTF8, 0, nil
	}
	var buffer []byte
	for offset, part := int64(0), head; ; {
		last := offset+int64(len(part)) >= f.Stamp.Size || len(part) < utf8.UTFMax
		if !last {
			part = part[:charset.UTF8.Whole(part)]
		}
		if !utf8.Valid(part) {
			return f.Legacy(), 0, nil
		}
		offset += int64(len(part))
		if last || offset >= maxJudgedBytes {
			return charset.UTF8, 0, nil
		}
		buffer = slices.Grow(buffer[:0], 64<<10)[:64<<10]
		n, err := f.raw.ReadAt(buffer, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return charset.UTF8, 0, err
		}
		part = buffer[:n]
	}
}

// ReadText returns the whole file as [Decode] gives it. It reads into *scratch, which it grows as needed, so the
// text is valid until scratch is used again. A nil scratch allocates. A file of over maxBytes is [ErrTooLarge].
func (f *File) ReadText(maxBytes int64, scratch *[]byte) ([]byte, error) {
	if f.Stamp.Size > maxBytes {
		return nil, ErrTooLarge
	}
	if scratch == nil {
		scratch = new([]byte)
	}
	*scratch = slices.Grow((*scratch)[:0], int(f.Stamp.Size))[:f.Stamp.Size]
	n, err := f.ReadAt(*scratch, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return Decode((*scratch)[:n], f.Legacy())
}

// Decode turns a whole file into UTF-8 with no byte order mark, whose lines
// end in LF or CRLF: a file with only CR line ends gets LF. A NUL character
// makes it [ErrBinary]. The text may share raw's memory, and raw may be changed.
func Decode(raw []byte, legacy charset.Charset) ([]byte, error) {
	if marked, _ := charset.Marked(raw); !marked.IsUTF16() && bytes.IndexByte(raw, 0) >= 0 {
		return nil, ErrBinary
	}
	decoded := charset.Decode(raw, legacy)
	text := decoded.UTF8
	if decoded.Charset.IsUTF16() && bytes.IndexByte(text, 0) >= 0 {
		return nil, ErrBinary
	}
	if bytes.IndexByte(text, '\n') < 0 {
		for i, c := range text {
			if c == '\r' {
				text[i] = '\n'
			}
		}
	}
	return text, nil
}

// SHA256 returns the hexadecimal hash of the file's bytes with its secrets masked. A hash
// of the bytes on disk would let its holder find a short password by trying each.
func (f *File) SHA256() (string, error) {
	var source io.ReaderAt = f
	if f.readWhole && len(f.secrets) == 0 {
		source = f.raw
	}
	hash := sha256.New()
	_, err := io.CopyBuffer(hash, io.NewSectionReader(source, 0, f.Stamp.Size), make([]byte, min(f.Stamp.Size+1, 256<<10)))
	return hex.EncodeToString(hash.Sum(nil)), err
}
