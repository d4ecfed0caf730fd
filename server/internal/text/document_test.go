package text

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
)

// scanner takes every token for a mention, and counts the bytes that it is sent.
type scanner struct {
	bytes int
}

func (s *scanner) Parse(_ context.Context, p capabilities.ParseParams) (result capabilities.ParseResult, err error) {
	s.bytes += len(p.Text)
	at, units := 0, 0
	for _, token := range mention.Scan(p.Text) {
		at, units = token.Start, units+UTF16Len(p.Text[at:token.Start])
		text := p.Text[token.Start:token.End]
		result.Mentions = append(result.Mentions, capabilities.Mention{Text: text, Span: capabilities.Span{Start: units, End: units + UTF16Len(text)}})
	}
	return result, p.Validate()
}

func TestEachLineReadsAsItDoesInTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := fragments(" @a🚀 ", "🚀", "\n", "\r\n", "\r", "\n\n", "\n```\n", "~~~", "`", "- ").Draw(t, "text")
		var want, got []Range
		for _, token := range mention.Scan(content) {
			want = append(want, Range{plainPosition(content, token.Start), plainPosition(content, token.End)})
		}
		doc := Document{Text: New(content)}
		for line := range uint32(len(doc.starts)) {
			mentions, err := doc.MentionsIn(context.Background(), &scanner{}, Range{Position{line, 0}, Position{line, 999}})
			if err != nil {
				t.Fatal(err)
			}
			for _, m := range mentions {
				got = append(got, m.At)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestALongDocumentIsParsedOnceInParts(t *testing.T) {
	const count = 10_000
	doc := Document{Text: New(strings.Repeat("@a "+strings.Repeat("prose ", 100)+"\n", count))}
	service := &scanner{}
	mentions, err := doc.MentionsIn(t.Context(), service, Range{End: doc.End()})
	if err != nil || len(mentions) != count || mentions[count-1].At.Start.Line != count-1 {
		t.Fatalf("got %d mentions, %v", len(mentions), err)
	}
	if service.bytes > len(doc.content)*11/10 {
		t.Errorf("parsed %d bytes of a document of %d", service.bytes, len(doc.content))
	}
}

func TestWrittenFollowsTheResolution(t *testing.T) {
	m := Mention{Mention: capabilities.Mention{Text: "@issue#12", Resolution: capabilities.Resolution{Status: capabilities.StatusResolved}}}
	if got := m.Written().Path; got != "issue#12" {
		t.Errorf("with no range: got %s", got)
	}
	m.Range = &capabilities.Range{StartLine: 12, EndLine: 12}
	if got := m.Written().Path; got != "issue" {
		t.Errorf("with a range: got %s", got)
	}
}
