package tokens

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPiecesCountAsTheWholeDoes(t *testing.T) {
	parts := rapid.SampledFrom([]string{"\n", "\n", "\r\n", " ", "\t", "  ", "/", "//", "}", ");", "word", "It's", "12345", "在庫", "@@"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(parts, 0, 40).Draw(t, "parts"), "")
		if want, err := tokenizer().Count(text); err != nil || Count(text) != want {
			t.Fatalf("%q has %d tokens, not %d (%v)", text, want, Count(text), err)
		}
	})
}

func TestAKnownCount(t *testing.T) {
	if got := Count("Hello, world!\n"); got != 4 {
		t.Errorf("got %d tokens", got)
	}
}
