package disk

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Encoding is how a file spells its text.
type Encoding uint8

// The encodings. In UTF8, a byte that is not valid stands for its Latin-1
// (strictly, Windows-1252) character, so any stretch decodes on its own.
const (
	UTF8 Encoding = iota
	UTF16LE
	UTF16BE
)

// Sniff tells a file's encoding, and the length of its byte order mark, from its first bytes.
func Sniff(head []byte) (encoding Encoding, bom int) {
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		return UTF8, 3
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return UTF16LE, 2
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return UTF16BE, 2
	}
	return UTF8, 0
}

// ToUTF8 converts whole characters. It returns raw itself when that is valid UTF-8.
func (e Encoding) ToUTF8(raw []byte) []byte {
	if e != UTF8 {
		order := unicode.LittleEndian
		if e == UTF16BE {
			order = unicode.BigEndian
		}
		// The decoder replaces what is malformed, so it cannot fail.
		text, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(raw)
		return text
	}
	if utf8.Valid(raw) {
		return raw
	}
	text := make([]byte, 0, len(raw)+len(raw)/8)
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(raw[0])
		}
		text, raw = utf8.AppendRune(text, r), raw[size:]
	}
	return text
}

// Decode turns a whole file into UTF-8 with no byte order mark, whose lines
// end in LF or CRLF: a file with only CR line ends gets LF. A NUL character
// makes it [ErrBinary]. The text may share raw's memory, and raw may be changed.
func Decode(raw []byte) ([]byte, error) {
	encoding, bom := Sniff(raw)
	if encoding == UTF8 && bytes.IndexByte(raw, 0) >= 0 {
		return nil, ErrBinary
	}
	text := encoding.ToUTF8(raw[bom:])
	if encoding != UTF8 && bytes.IndexByte(text, 0) >= 0 {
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
