// Package tokens counts tokens with OpenAI's o200k_base tokenizer. Other models count
// differently, but no other maker's current tokenizer is published.
//
// The tokenizer never joins text across the start of a line, unless that line is blank or starts
// with a slash. So a text is cut at the other line starts, and each piece's count is remembered.
// Counting a text again after some of its lines have changed then costs next to nothing.
package tokens

import (
	"hash/maphash"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

const (
	// maxRemembered limits the counts that are kept. Each takes about twenty bytes.
	maxRemembered = 1 << 18
	// maxPieceBytes limits a piece of an endless line. Each such cut may add a token to the count.
	maxPieceBytes = 4 << 10
)

var (
	tokenizer = sync.OnceValue(codec.NewO200kBase)
	seed      = maphash.MakeSeed()

	mu sync.Mutex
	// counts is guarded by mu. It holds hashes, and so none of anyone's text.
	counts = map[uint64]int32{}
)

// Count returns the number of tokens in a text. The first call loads the tokenizer.
func Count(text string) (total int) {
	for text != "" {
		end := pieceEnd(text)
		total, text = total+countPiece(text[:end]), text[end:]
	}
	return total
}

// Fits reports whether a text has at most so many tokens, and counts no further than that.
func Fits(text string, limit int) bool {
	for text != "" && limit >= 0 {
		end := pieceEnd(text)
		limit, text = limit-countPiece(text[:end]), text[end:]
	}
	return limit >= 0
}

// Approximate is Count for a text of any length. Past its start, it goes by the number of bytes.
func Approximate(text string) int {
	const maxCountedBytes = 256 << 10
	if len(text) <= maxCountedBytes {
		return Count(text)
	}
	return int(int64(Count(strings.ToValidUTF8(text[:maxCountedBytes], ""))) * int64(len(text)) / maxCountedBytes)
}

func pieceEnd(text string) int {
	end := 0
	for line := range strings.Lines(text[:min(len(text), 2*maxPieceBytes)]) {
		if end > 0 && line[0] != '/' && strings.TrimSpace(line) != "" {
			return end
		}
		end += len(line)
		if end > maxPieceBytes {
			for end = maxPieceBytes; end > 1 && !utf8.RuneStart(text[end]); {
				end--
			}
			break
		}
	}
	return end
}

func countPiece(piece string) int {
	key := maphash.String(seed, piece)
	mu.Lock()
	known, ok := counts[key]
	mu.Unlock()
	if ok {
		return int(known)
	}
	count, err := tokenizer().Count(strings.ToValidUTF8(piece, "\ufffd"))
	if err != nil {
		return len(piece) // No text has more tokens than bytes.
	}
	mu.Lock()
	defer mu.Unlock()
	if len(counts) >= maxRemembered {
		clear(counts)
	}
	counts[key] = int32(count)
	return count
}
