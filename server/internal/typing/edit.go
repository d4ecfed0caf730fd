package typing

import (
	"context"
	"path"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/server/internal/text"
)

// Edit puts Text in the place of Range.
type Edit struct {
	Range text.Range
	Text  string
}

// Place returns the edit that puts a mention at a caret, in the place of a selection, or in the place of the mention being typed.
// A bare @ before the caret becomes the mention's own, and a caret inside a mention counts as being after it.
func Place(ctx context.Context, service Service, doc text.Document, at text.Range, mentions string) Edit {
	partial, isTyping := doc.PartialAt(at.End)
	isCaret := at.Start == at.End
	if isTyping && (partial.Range.Start == at.Start || isCaret && partial.Query == "" && (restOf(partial) == "" || partial.Quoted)) {
		return Spot{service, doc, partial}.Accepting(ctx)(mentions)
	}
	if isTyping && isCaret {
		at.End = partial.Range.End
		at.End.Character += uint32(text.UTF16Len(restOf(partial)))
		at.Start = at.End
	}
	before, after := doc.Beside(at)
	lead, tail := mention.Gaps(before, mentions, after)
	return Edit{at, lead + mentions + tail}
}

// Accepting returns the function that gives the edit for each row of the mention's list.
//
// Text that touches the cursor is either the rest of the mention, as in "@src/a|.ts", or the next word, as in "@cook|now".
// It is replaced only if it clearly is the first, and is otherwise set off by a space.
func (s Spot) Accepting(ctx context.Context) func(chosen string) Edit {
	rest := restOf(s.Partial)
	named := ""
	if rest != "" && s.Query != "" {
		named = s.namedRest(ctx, rest)
	}
	return func(chosen string) Edit {
		replaced := named
		if replaced == "" && rest != "" && s.continuesInto(chosen, rest) {
			replaced = rest
		}
		edit := Edit{s.Range, chosen}
		edit.Range.End.Character += uint32(text.UTF16Len(replaced))
		lead, tail := mention.Gaps(s.Before, chosen, s.After[len(replaced):])
		// What the writer put an @ after has been good enough for one.
		if strings.HasPrefix(chosen, "@") && !strings.HasSuffix(s.Before, `"`) {
			lead = ""
		}
		edit.Text = lead + chosen + tail
		return edit
	}
}

// restOf returns what follows a partial mention in the same word, without a sentence's punctuation.
func restOf(p text.Partial) string {
	typed := p.Written
	whole := typed + p.After
	tokens := mention.Scan(whole)
	if len(tokens) == 0 || tokens[0].Start > 0 {
		return ""
	}
	end := tokens[0].End - mention.Read(whole[:tokens[0].End]).Likeliest.Trailing
	return whole[len(typed):max(end, len(typed))]
}

// namedRest returns the start of rest with which the mention names something, if there is any.
func (s Spot) namedRest(ctx context.Context, rest string) string {
	parsed, err := s.Service.Parse(ctx, capabilities.ParseParams{Common: s.Doc.Common(), Text: s.Written + rest, From: s.Doc.From})
	if err != nil || len(parsed.Mentions) == 0 {
		return ""
	}
	whole := parsed.Mentions[0]
	named, goesOn := strings.CutPrefix(whole.Text, s.Written)
	if !goesOn || whole.Span.Start > 0 || whole.Status != capabilities.StatusResolved && whole.Status != capabilities.StatusAmbiguous {
		return ""
	}
	return named
}

// continuesInto reports whether the text after the cursor is what is left of a path, or is part of the chosen one.
func (s Spot) continuesInto(chosen, rest string) bool {
	chosen, rest = strings.ToLower(chosen), strings.ToLower(rest)
	_, name := path.Split(strings.ToLower(s.Query))
	return s.Query != "" && rest == path.Ext(rest) && filetype.HasCommonExtension("x"+rest) ||
		name != "" && strings.Contains(chosen, name+rest) ||
		strings.ContainsAny(rest, "./") && strings.HasSuffix(chosen, rest)
}
