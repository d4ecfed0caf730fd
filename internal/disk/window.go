package disk

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"

	"github.com/mentionls/mentionls/internal/charset"
)

// sniffLength is how much of a file's head decides whether it is text.
const sniffLength = 8 << 10

// Content is an open file, sniffed once, from which windows are cut.
type Content struct {
	*File
	mime    string
	charset charset.Charset
	bom     int64
	// lineEnd is LF, or CR where the head has only that.
	lineEnd byte
}

// Window is a stretch of content. Offset and Bytes count bytes on disk.
type Window struct {
	// Data is UTF-8, or the bytes themselves where the content is binary.
	Data          []byte
	Offset, Bytes int64
	// Redactions counts the secrets that are masked in Data.
	Redactions int
	// Warning says why Data may have been decoded wrongly.
	Warning string
}

// OpenContent opens a file as [Disk.OpenFollowing] does, and sniffs it.
func (d *Disk) OpenContent(path string) (*Content, error) {
	file, _, err := d.OpenFollowing(path)
	if err != nil {
		return nil, err
	}
	return sniffed(file)
}

// ContentOf opens another version of the file at a path, such as one from a commit. It is decoded and masked as that file would be.
// The caller judges whether it is restricted.
func (d *Disk) ContentOf(path string, raw []byte) (*Content, error) {
	return sniffed(d.masking(path, d.fileOf(path, raw)))
}

func (d *Disk) fileOf(path string, raw []byte) *File {
	// The stamp tells this version from others, in what is remembered of large files.
	stamp := Stamp{Size: int64(len(raw)), Modified: -int64(crc32.ChecksumIEEE(raw))}
	return d.newFile(path, inMemory{bytes.NewReader(raw)}, stamp)
}

type inMemory struct{ io.ReaderAt }

func (inMemory) Close() error { return nil }

func sniffed(file *File) (*Content, error) {
	c := &Content{File: file, charset: charset.UTF8, lineEnd: '\n'}
	if err := c.sniff(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return c, nil
}

func (c *Content) sniff() error {
	head, err := bytesAt(c.raw, 0, min(sniffLength, c.Size()))
	if err != nil {
		return err
	}
	marked, bom := charset.Marked(head)
	text := head
	if marked.IsUTF16() {
		text = marked.ToUTF8(head[bom:])
	}
	if bytes.IndexByte(text, 0) >= 0 || bom == 0 && hasBinarySignature(head) {
		c.mime, _, _ = strings.Cut(mimetype.Detect(head).String(), ";")
		return nil
	}
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(bytes.TrimSuffix(text, []byte("\r")), '\r') >= 0 {
		c.lineEnd = '\r'
	}
	c.charset, _, err = c.Charset(head)
	c.bom = int64(bom)
	return err
}

// hasBinarySignature catches the formats, such as PDF, whose head may have no NUL.
func hasBinarySignature(head []byte) bool {
	if utf8.Valid(head[:charset.UTF8.Whole(head)]) && !bytes.HasPrefix(head, []byte("%PDF-")) {
		return false
	}
	for kind := mimetype.Detect(head); kind != nil; kind = kind.Parent() {
		if kind.Is("text/plain") {
			return false
		}
	}
	return true
}

// Size counts the file's bytes.
func (c *Content) Size() int64 { return c.Stamp.Size }

// Mime returns the media type of a binary file, and "" for text.
func (c *Content) Mime() string { return c.mime }

// Encoding names the charset of a text file, unless that is UTF-8.
func (c *Content) Encoding() string {
	if c.charset == charset.UTF8 {
		return ""
	}
	return c.charset.Name()
}

func bytesAt(source io.ReaderAt, offset, length int64) ([]byte, error) {
	data := make([]byte, max(length, 0))
	n, err := source.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// Bytes returns up to limit bytes from offset, which counts from the end when
// it is negative. A window of text shrinks to whole characters.
func (c *Content) Bytes(offset, limit int64) (Window, error) {
	// The bytes before a window tell where its first character starts.
	const margin = 1024
	if offset < 0 {
		offset = max(c.Size()+offset, 0)
	}
	offset = min(offset, c.Size())
	from := max(offset-margin, 0) &^ 1
	raw, err := bytesAt(c.File, from, min(offset-from+limit+utf8.UTFMax, c.Size()-from))
	if err != nil {
		return Window{}, err
	}
	start, end := min(int(offset-from), len(raw)), min(int(offset-from+limit), len(raw))
	for c.mime == "" && start < end && !c.charset.Starts(raw, start) {
		start++
	}
	for c.mime == "" && end > start && !c.charset.Starts(raw, end) {
		end--
	}
	window := Window{Data: raw[start:end], Offset: from + int64(start), Bytes: int64(end - start)}
	window.Redactions = c.Redactions(window.Offset, window.Offset+window.Bytes)
	if c.mime == "" {
		text := c.charset.Decode(raw[min(max(start, int(c.bom-from)), end):end])
		window.Data, window.Warning = text.UTF8, text.Loss()
	}
	return window, nil
}
