package promptbox

import (
	"html"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/server/internal/text"
)

func FuzzPiecesFitAndJoinToTheText(f *testing.F) {
	f.Add("one\ntwo\n\nthree", uint8(2))
	f.Add("🧪🧬 a long line that no piece holds\nshort\n", uint8(5))
	f.Add("a\n🧪🧪\n\xff", uint8(0))
	f.Fuzz(func(t *testing.T, whole string, extra uint8) {
		size := 2 + int(extra)
		pieces := split(whole, size)
		if strings.Join(pieces, "") != whole {
			t.Fatalf("%q became %q", whole, pieces)
		}
		rest := whole
		for _, piece := range pieces {
			line, _, _ := strings.Cut(rest, "\n")
			rest = rest[len(piece):]
			if text.UTF16Len(piece) > size || rest != "" && !strings.HasSuffix(piece, "\n") && text.UTF16Len(line) < size {
				t.Errorf("%q is too long for %d, or cuts a line that would fit", piece, size)
			}
		}
	})
}

// repeating expands to as many copies of a line as the budget holds.
func repeating(line string) Expander {
	return func(p capabilities.ExpandParams) (capabilities.ExpandResult, error) {
		cost := capabilities.EstimateTokens(int64(len(line)))
		return capabilities.ExpandResult{Text: strings.Repeat(line, *p.Budget/cost), Tokens: *p.Budget / cost * cost}, nil
	}
}

func TestTheTextFillsMostOfTheRoomAndNoMore(t *testing.T) {
	room := hook.Room{Pieces: 4, Size: 9900}
	for _, line := range []string{"short\n", strings.Repeat("語", 300) + "\n", strings.Repeat("x", 4000) + "\n"} {
		_, pieces, err := fit(repeating(line), capabilities.ExpandParams{}, room)
		if total := text.UTF16Len(strings.Join(pieces, "")); err != nil || len(pieces) > room.Pieces || total < room.Pieces*room.Size*2/3 {
			t.Errorf("lines of %d bytes gave %d pieces of %d units: %v", len(line), len(pieces), total, err)
		}
		for _, piece := range pieces {
			if text.UTF16Len(piece) > room.Size || !strings.HasPrefix(piece, "[Part ") {
				t.Errorf("a piece has %d units, and starts with %.20q", text.UTF16Len(piece), piece)
			}
		}
	}
}

func TestAnAgentsEntitiesCanBeDecoded(t *testing.T) {
	texts := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"<", ">", "&", "&lt;", "&gt;", "&amp;", "lt;", "amp;", " "})).Draw(t, "pieces"), "")
	})
	decode := strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
	for seed := range 300 {
		whole := texts.Example(seed)
		sent := strings.NewReplacer("<", html.EscapeString("<"), ">", html.EscapeString(">")).Replace(keepEntities.Replace(whole))
		if got := decode.Replace(sent); got != whole {
			t.Fatalf("%q was read as %q", whole, got)
		}
	}
}
