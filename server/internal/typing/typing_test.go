package typing

import (
	"context"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// oneFile matches any query with src/é.ts, and resolves nothing.
type oneFile struct{}

func (oneFile) Complete(context.Context, capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	item := capabilities.Item{Kind: capabilities.KindFile, Label: "é.ts", Path: "src/é.ts", InsertText: "@src/é.ts", Matches: []capabilities.Span{{Start: 1, End: 2}, {Start: 4, End: 8}}}
	return capabilities.CompleteResult{Items: []capabilities.Item{item}}, nil
}

func (oneFile) Resolve(context.Context, capabilities.ResolveParams) (capabilities.Resolution, error) {
	return capabilities.Resolution{Status: capabilities.StatusMissing}, nil
}

func (oneFile) Parse(context.Context, capabilities.ParseParams) (capabilities.ParseResult, error) {
	return capabilities.ParseResult{}, nil
}

func FuzzAnEditReplacesOnlyTheMentionBeingTyped(f *testing.F) {
	for _, seed := range [][2]string{{"See @src/é", ".ts, now"}, {"(＠a", "b)"}, {`@"my d`, `" and`}, {"🚀\r\n    @", "word"}, {"`x", " @a`"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		before, after = strings.ToValidUTF8(before, "?"), strings.ToValidUTF8(after, "?")
		doc := text.Document{Text: text.New(before + after)}
		at := doc.RangeOf(len(before), len(before))
		caret := doc.Offset(at.End)
		if edit := Place(t.Context(), oneFile{}, doc, at, "@src/é.ts"); strings.TrimSpace(edit.Text) != "@src/é.ts" ||
			strings.Trim(doc.String()[doc.Offset(edit.Range.Start):doc.Offset(edit.Range.End)], `@＠"`) != "" {
			t.Fatalf("a pick at the caret gave %+v", edit)
		}
		partial, ok := doc.PartialAt(at.End)
		if !ok {
			return
		}
		spot := Spot{oneFile{}, doc, partial}
		if _, _, err := spot.Offer(t.Context(), capabilities.CompleteParams{}); err != nil {
			t.Fatal(err)
		}
		edit := spot.Accepting(t.Context())("@src/é.ts")
		swallowed := strings.TrimPrefix(doc.String()[caret:doc.Offset(edit.Range.End)], `"`)
		if edit.Range.Start != partial.Range.Start || !strings.Contains("@src/é.ts", strings.ToLower(swallowed)) && !strings.HasPrefix(swallowed, ".") {
			t.Fatalf("accepting swallowed %q", swallowed)
		}
	})
}
