package disk

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
)

// sniffLength is how much of a file's head decides whether it is text.
const sniffLength = 8 << 10

// Content is a sized source of bytes, sniffed once, from which windows are cut.
type Content struct {
	source io.ReaderAt
	Size   int64
	// Mime is set exactly when the content is binary.
	Mime     string
	encoding Encoding
	bom      int64
	// lineEnd is LF, or CR where the head has only that.
	lineEnd byte
}

// Window is a stretch of content. Offset and Bytes count bytes of the source.
type Window struct {
	// Data is UTF-8, or the bytes themselves where the content is binary.
	Data          []byte
	Offset, Bytes int64
}

// NewContent sniffs a source.
func NewContent(source io.ReaderAt, size int64) (*Content, error) {
	c := &Content{source: source, Size: size, lineEnd: '\n'}
	head, err := c.bytesAt(0, sniffLength)
	if err != nil {
		return nil, err
	}
	encoding, bom := Sniff(head)
	text := encoding.ToUTF8(head[bom:])
	if bytes.IndexByte(text, 0) >= 0 || bom == 0 && hasBinarySignature(head) {
		c.Mime, _, _ = strings.Cut(mimetype.Detect(head).String(), ";")
		return c, nil
	}
	c.encoding, c.bom = encoding, int64(bom)
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(bytes.TrimSuffix(text, []byte("\r")), '\r') >= 0 {
		c.lineEnd = '\r'
	}
	return c, nil
}

// hasBinarySignature catches the formats, such as PDF, whose head may have no NUL.
func hasBinarySignature(head []byte) bool {
	if utf8.Valid(head[:wholeUTF8(head)]) && !bytes.HasPrefix(head, []byte("%PDF-")) {
		return false
	}
	for kind := mimetype.Detect(head); kind != nil; kind = kind.Parent() {
		if kind.Is("text/plain") {
			return false
		}
	}
	return true
}

func (c *Content) bytesAt(offset, length int64) ([]byte, error) {
	data := make([]byte, max(min(length, c.Size-offset), 0))
	n, err := c.source.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// Bytes returns up to limit bytes from offset, which counts from the end when
// it is negative. A window of text shrinks to whole characters.
func (c *Content) Bytes(offset, limit int64) (Window, error) {
	if offset < 0 {
		offset = max(c.Size+offset, 0)
	}
	offset = min(offset, c.Size)
	// The bytes on either side tell a cut character from a Latin-1 one.
	from := max(offset-utf8.UTFMax, 0) &^ 1
	raw, err := c.bytesAt(from, offset-from+limit+utf8.UTFMax)
	if err != nil {
		return Window{}, err
	}
	start, end := min(int(offset-from), len(raw)), min(int(offset-from+limit), len(raw))
	if c.Mime != "" {
		return Window{raw[start:end], offset, int64(end - start)}, nil
	}
	for start < end && !c.encoding.startsCharacter(raw, start) {
		start++
	}
	for end > start && !c.encoding.startsCharacter(raw, end) {
		end--
	}
	text := raw[min(max(start, int(c.bom-from)), end):end]
	return Window{c.encoding.ToUTF8(text), from + int64(start), int64(end - start)}, nil
}

func (e Encoding) startsCharacter(raw []byte, at int) bool {
	if at >= len(raw) {
		return true
	}
	if e != UTF8 {
		high := at
		if e == UTF16LE {
			high++
		}
		const lowSurrogate = 0xdc
		return at%2 == 0 && (high >= len(raw) || raw[high]&0xfc != lowSurrogate)
	}
	for back := 1; back < utf8.UTFMax && back <= at; back++ {
		if _, size := utf8.DecodeRune(raw[at-back:]); size > back {
			return false
		}
	}
	return true
}

// wholeUTF8 returns the length of raw without a character that is cut off at its end.
func wholeUTF8(raw []byte) int {
	for back := 1; back < utf8.UTFMax && back <= len(raw); back++ {
		if tail := raw[len(raw)-back:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return len(raw) - back
		}
	}
	return len(raw)
}

// Lines returns the lines from first to last, counted from 1, up to limit bytes of them.
func (c *Content) Lines(first, last int, limit int64) (Window, error) {
	start, end, line := c.Size, c.Size, 1
	if first <= 1 {
		start = 0
	}
	err := c.eachLineEnd(func(next int64) bool {
		if line++; line == first {
			start = next
		}
		if line > last || next-start > limit {
			end = next
		}
		return end == c.Size
	})
	if err != nil {
		return Window{}, err
	}
	return c.Bytes(start, min(end-start, limit))
}

// CountLines counts the lines. The last need not have a line end.
func (c *Content) CountLines() (int, error) {
	lines, last := 0, c.bom
	err := c.eachLineEnd(func(next int64) bool {
		lines, last = lines+1, next
		return true
	})
	if last < c.Size {
		lines++
	}
	return lines, err
}

// eachLineEnd calls visit with the offset after each line end, while it returns true.
func (c *Content) eachLineEnd(visit func(next int64) bool) error {
	reader := bufio.NewReaderSize(io.NewSectionReader(c.source, 0, c.Size), int(min(c.Size, 64<<10)))
	unit := map[Encoding][2]byte{UTF16LE: {c.lineEnd, 0}, UTF16BE: {0, c.lineEnd}}[c.encoding]
	for offset := int64(0); ; {
		var ended bool
		var err error
		if c.encoding == UTF8 {
			var chunk []byte
			chunk, err = reader.ReadSlice(c.lineEnd)
			offset, ended = offset+int64(len(chunk)), err == nil
		} else {
			var pair [2]byte
			_, err = io.ReadFull(reader, pair[:])
			offset, ended = offset+2, err == nil && pair == unit
		}
		switch {
		case ended && !visit(offset), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}
