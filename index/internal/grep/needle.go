package grep

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
)

const (
	// caseBit is all that tells the two cases of an ASCII letter apart.
	caseBit = 0x20
	// eachByte repeats a byte eight times when multiplied by it.
	eachByte = 0x0101010101010101
	// byFrequency lists the commonest bytes of source code, commonest first.
	byFrequency = " \te_trisnacdolpu\nfm0,()*;-hgbv=x/.>1k2wy"
)

func rarity(c byte) int {
	if rank := strings.IndexByte(byFrequency, c); rank >= 0 {
		return rank
	}
	return len(byFrequency)
}

// needle finds lower-case text in either ASCII case. It looks for its two
// rarest bytes, at eight positions a step.
type needle struct {
	text          string
	first, second int // where those bytes are in text
}

func newNeedle(text string) needle {
	n := needle{text: text}
	for at := 1; at < len(text); at++ {
		switch {
		case rarity(text[at]) > rarity(text[n.first]):
			n.first, n.second = at, n.first
		case n.second == n.first || rarity(text[at]) > rarity(text[n.second]):
			n.second = at
		}
	}
	return n
}

// index returns where the needle first starts in text at or after from, or len(text).
func (n needle) index(text []byte, from int) int {
	starts := len(text) - len(n.text) + 1
	for from < starts {
		from += skipToPair(text[from+n.first:starts+n.first], text[from+n.second:starts+n.second], n.text[n.first], n.text[n.second])
		if from < starts && n.isAt(text[from:]) {
			return from
		}
		from++
	}
	return len(text)
}

// skipToPair returns a position before which a and b never hold x and y together.
func skipToPair(a, b []byte, x, y byte) int {
	const folded, high = caseBit * eachByte, 0x80 * eachByte
	xs, ys := uint64(x|caseBit)*eachByte, uint64(y|caseBit)*eachByte
	b = b[:len(a)]
	at := 0
	for ; at <= len(a)-8; at += 8 {
		differs := (binary.LittleEndian.Uint64(a[at:at+8]) | folded ^ xs) | (binary.LittleEndian.Uint64(b[at:at+8]) | folded ^ ys)
		if zeros := (differs - eachByte) &^ differs & high; zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8
		}
	}
	return at
}

func (n needle) isAt(text []byte) bool {
	for i := range len(n.text) {
		if lower(text[i]) != n.text[i] {
			return false
		}
	}
	return true
}

func isASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&(utf8.RuneSelf*eachByte) == 0
}

// foldsToASCII reports whether text has the Kelvin sign or the long s, the two
// characters beyond ASCII that match ASCII letters when case is ignored.
func foldsToASCII(text []byte) bool {
	return bytes.Contains(text, []byte("\u212a")) || bytes.Contains(text, []byte("\u017f"))
}
