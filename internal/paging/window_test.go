package paging

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/secret"
)

// texts returns seeded texts with characters of every length, and both kinds of line end.
func texts() (all []string) {
	random, pieces := rand.New(rand.NewPCG(1, 1)), []string{"a", "é", "東", "😀", "\n", "\r\n"}
	for length := range 25 {
		var text strings.Builder
		for range length {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		all = append(all, text.String())
	}
	return all
}

func TestAWindowHoldsExactlyTheCharactersThatFitInIt(t *testing.T) {
	for _, text := range texts() {
		for offset := -len(text) - 2; offset < len(text)+2; offset++ {
			for limit := 1; limit < 9; limit++ {
				start, want := offset, ""
				if offset < 0 {
					start = max(len(text)+offset, 0)
				}
				for at, character := range text {
					if at >= start && at+utf8.RuneLen(character) <= start+limit {
						want += string(character)
					}
				}
				got := Window([]byte(text), capabilities.Window{Offset: int64(offset), Limit: &limit})
				if got.Content != want || text[got.Offset:got.Offset+got.Bytes] != want || got.Size != int64(len(text)) || got.Binary || !got.Present {
					t.Fatalf("%d bytes from %d of %q: got %+v, and not %q", limit, offset, text, got, want)
				}
			}
		}
	}
}

func TestARangeHoldsItsLines(t *testing.T) {
	for _, text := range texts() {
		lines := strings.SplitAfter(text, "\n")
		for first := 1; first < len(lines)+2; first++ {
			for last := first; last < len(lines)+2; last++ {
				got := Window([]byte(text), capabilities.Window{Range: &capabilities.Range{StartLine: first, EndLine: last}})
				if want := strings.Join(lines[first-1:min(last, len(lines))], ""); got.Content != want {
					t.Fatalf("lines %d to %d of %q: got %q", first, last, text, got.Content)
				}
			}
		}
	}
}

func TestWindowsOfBinaryContentJoinToTheWhole(t *testing.T) {
	for _, content := range []string{"東京\x00東京", "東京\xff東京"} {
		joined := ""
		for offset := 0; offset < len(content); offset += 2 {
			window := Window([]byte(content), capabilities.Window{Offset: int64(offset), Limit: new(2)})
			data, err := base64.StdEncoding.DecodeString(window.Content)
			if err != nil || !window.Binary {
				t.Fatalf("got %+v, %v", window, err)
			}
			joined += string(data)
		}
		if joined != content {
			t.Errorf("%q became %q", content, joined)
		}
	}
}

func TestNoWindowIsOverAMebibyte(t *testing.T) {
	content := []byte(strings.Repeat("a", 2<<20))
	for _, window := range []capabilities.Window{{}, {Limit: new(2 << 20)}, {Range: &capabilities.Range{StartLine: 1, EndLine: 1}}} {
		if got := Window(content, window).Bytes; got != 1<<20 {
			t.Errorf("%+v has %d bytes", window, got)
		}
	}
}

func TestNoWindowShowsAPartOfASecret(t *testing.T) {
	const password = "x7Kq92mZp4Lw"
	text := "see postgres://shop:" + password + "@db.internal/shop today"
	content, masked := []byte(text), strings.Replace(text, password, strings.Repeat("*", len(password)), 1)
	for start := range len(text) {
		for end := start + 1; end <= len(text); end++ {
			got := MaskedWindow(content, secret.Prose, capabilities.Window{Offset: int64(start), Limit: new(end - start)})
			if want := masked[start:end]; got.Content != want || got.Redactions != min(strings.Count(want, "*"), 1) {
				t.Fatalf("from %d to %d: got %+v", start, end, got)
			}
		}
	}
	if string(content) != text {
		t.Errorf("the content became %q", content)
	}
}
