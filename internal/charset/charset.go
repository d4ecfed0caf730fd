// Package charset is the one place where bytes become text, and edited text becomes bytes again.
//
// Nothing is guessed. A file is UTF-16 if its byte order mark says so, and otherwise UTF-8, in which a
// malformed byte becomes U+FFFD. Only the `encoding` key makes a file that is not valid UTF-8 anything else.
package charset

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// Charset is a way to spell text in bytes. The zero value stands for an encoding key that is not set.
type Charset struct {
	name     string
	encoding encoding.Encoding
	// mark is the byte order mark, which only the Unicode charsets have.
	mark string
}

// The charsets that a file declares by itself.
var (
	UTF8    = Charset{"utf-8", unicode.UTF8, "\xef\xbb\xbf"}
	UTF16LE = Charset{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\xff\xfe"}
	UTF16BE = Charset{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\xfe\xff"}
)

// Named returns the charset with a label of the WHATWG Encoding Standard, or the zero Charset for "".
func Named(label string) (Charset, error) {
	if label == "" {
		return Charset{}, nil
	}
	found, err := htmlindex.Get(label)
	if err != nil {
		return Charset{}, fmt.Errorf("%.40q is not the name of an encoding; some names are shift_jis, gbk, big5, euc-kr, windows-1251 and iso-8859-2", label)
	}
	name, _ := htmlindex.Name(found)
	switch name {
	case UTF8.name:
		return UTF8, nil
	case UTF16LE.name:
		return UTF16LE, nil
	case UTF16BE.name:
		return UTF16BE, nil
	case "iso-2022-jp", "replacement":
		return Charset{}, fmt.Errorf("%q is not supported, because its files are also valid UTF-8", label)
	}
	return Charset{name: name, encoding: found}, nil
}

// Name returns the charset's label.
func (c Charset) Name() string { return c.name }

// IsUTF16 reports whether the charset spells even ASCII in two bytes.
func (c Charset) IsUTF16() bool { return c == UTF16LE || c == UTF16BE }

// Marked returns the charset that a byte order mark at the start of a file declares, and
// the length of the mark. The length is 0 if there is none.
func Marked(head []byte) (Charset, int) {
	for _, c := range [...]Charset{UTF8, UTF16LE, UTF16BE} {
		if bytes.HasPrefix(head, []byte(c.mark)) {
			return c, len(c.mark)
		}
	}
	return UTF8, 0
}

// ToUTF8 converts whole characters, and turns what is malformed into U+FFFD. It may return raw itself.
func (c Charset) ToUTF8(raw []byte) []byte {
	if c == UTF8 && utf8.Valid(raw) {
		return raw
	}
	// A decoder replaces what is malformed, so it cannot fail.
	text, _ := c.encoding.NewDecoder().Bytes(raw)
	return text
}

// Whole returns the length of raw without a character that is cut off at its end. raw starts with a character.
func (c Charset) Whole(raw []byte) int {
	if c == UTF8 {
		for at := len(raw) - 1; at >= 0 && at > len(raw)-utf8.UTFMax; at-- {
			if utf8.RuneStart(raw[at]) && !utf8.FullRune(raw[at:]) {
				return at
			}
		}
		return len(raw)
	}
	// No byte decodes to more than three.
	_, length, _ := c.encoding.NewDecoder().Transform(make([]byte, 3*len(raw)), raw, false)
	return length
}

// Text is a file or a stretch of one, decoded. Its line ends are as they were.
type Text struct {
	UTF8    []byte
	Charset Charset
	// BOM says that the file starts with a byte order mark, which UTF8 lacks.
	BOM bool
	raw []byte
}

// Decode decodes whole characters. The text may share the memory of raw.
func (c Charset) Decode(raw []byte) Text { return Text{UTF8: c.ToUTF8(raw), Charset: c, raw: raw} }

// Decode decodes a whole file. legacy is the charset that the encoding key names. The text may share the memory of raw.
func Decode(raw []byte, legacy Charset) Text {
	c, mark := Marked(raw)
	if mark == 0 && legacy != (Charset{}) && !utf8.Valid(raw) {
		c = legacy
	}
	return Text{UTF8: c.ToUTF8(raw[mark:]), Charset: c, BOM: mark > 0, raw: raw}
}

// Loss says why some characters could not be decoded, or returns "".
func (t Text) Loss() string {
	switch {
	case t.Charset == UTF8 && !utf8.Valid(t.raw):
		return `some of its bytes are not UTF-8, and were replaced; if it has another encoding, name that in .mentionls.toml, as in encoding = "windows-1252"`
	case t.Charset.mark == "" && bytes.ContainsRune(t.UTF8, utf8.RuneError):
		return fmt.Sprintf("it is neither UTF-8 nor valid %s, which the encoding key names, so some characters are lost", t.Charset.name)
	}
	return ""
}

// Warning says why the text is not sound, or returns "".
func (t Text) Warning() string {
	if loss := t.Loss(); loss != "" {
		return loss
	}
	if again, err := t.Encode(t.UTF8); err != nil || !bytes.Equal(again, t.raw) {
		return fmt.Sprintf("some of its bytes are not the usual spelling of a character in the encoding %s", t.Charset.Name())
	}
	return ""
}

// Sound reports whether encoding the text gives the file's bytes again.
// Text that is not sound must not be edited.
func (t Text) Sound() bool { return t.Warning() == "" }

// Encode spells edited text as the file was spelled. It fails if the charset lacks one of the characters.
func (t Text) Encode(edited []byte) ([]byte, error) {
	raw, err := t.Charset.encoding.NewEncoder().Bytes(edited)
	if err != nil {
		return nil, fmt.Errorf("writing the text as %s: %w", t.Charset.Name(), err)
	}
	if t.BOM {
		raw = append([]byte(t.Charset.mark), raw...)
	}
	return raw, nil
}

// Starts reports whether a character starts at an offset of raw. In UTF-16 raw starts at an even
// offset of its file, and in a legacy charset it has some bytes before the offset to go by.
func (c Charset) Starts(raw []byte, at int) bool {
	switch {
	case at >= len(raw):
		return true
	case c == UTF8:
		for back := 1; back < utf8.UTFMax && back <= at; back++ {
			if _, size := utf8.DecodeRune(raw[at-back:]); size > back {
				return false
			}
		}
		return true
	case c.IsUTF16():
		const lowSurrogate = 0xdc
		high := at
		if c == UTF16LE {
			high++
		}
		return at%2 == 0 && (high >= len(raw) || raw[high]&0xfc != lowSurrogate)
	}
	// No legacy charset has a byte below "0" inside a character.
	from := at
	for from > 0 && raw[from-1] >= '0' {
		from--
	}
	return c.Whole(raw[from:at]) == at-from
}
