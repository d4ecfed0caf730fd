package lsp

// This file decides what the completion popup may offer. In many editors Enter
// accepts the popup's first row, so the list must be empty whenever Enter would
// be meant as a new line. The pickers and mention/complete are not filtered.

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/server/internal/text"
)

// offered returns the matches that the popup may show. A popup that opens by
// itself, as opposed to a list that the user asked for, also stays closed over a guess and over a finished mention.
func (v view) offered(ctx context.Context, doc text.Document, partial text.Partial, items []capabilities.Item, opensItself bool) []capabilities.Item {
	query := partial.Query
	// Several words are a deliberate search. A single one may be a person's handle.
	if !strings.ContainsRune(query, ' ') {
		items = slices.DeleteFunc(items, func(item capabilities.Item) bool { return item.Via == capabilities.ViaContent })
	}
	if len(items) == 0 {
		return nil
	}
	if finished, ok := beforeProse(partial, items); ok {
		return v.continuations(ctx, doc, finished, query, items)
	}
	if opensItself && (isComplete(partial, items[0]) || isGuess(query, items[0])) {
		return nil
	}
	return items
}

// beforeProse reports whether the writer seems to have gone on from a mention into
// the sentence, as in "@a.go.", "@a.go's" or "@a.goを". It returns the query up to that point.
func beforeProse(partial text.Partial, items []capabilities.Item) (finished string, ok bool) {
	query := partial.Query
	if partial.Quoted || opensSource(query, items[0]) {
		return "", false
	}
	if finished = strings.TrimRightFunc(query, endsName); finished != query && !endsInWildcard(query) {
		return finished, true
	}
	for _, item := range items {
		rest, found := strings.CutPrefix(query, item.Path)
		next, _ := utf8.DecodeRuneInString(rest)
		isPlace := item.Range != nil
		if found && item.Path != "" && rest != "" && !isPlace && item.Kind == capabilities.KindFile && (endsName(next) || dialect.IsCJK(next)) {
			return item.Path, true
		}
	}
	return "", false
}

// endsName reports whether r is punctuation that may follow a mention. A slash and a # lead further into one.
func endsName(r rune) bool {
	return (unicode.IsPunct(r) || unicode.IsSymbol(r)) && !strings.ContainsRune(`/\#`, r)
}

// opensSource reports whether the query is just a source's prefix, such as "sym:".
func opensSource(query string, first capabilities.Item) bool {
	prefix, found := strings.CutSuffix(query, ":")
	return found && first.Ref.Source != capabilities.FilesSource && !strings.ContainsAny(prefix, ":/#")
}

// endsInWildcard tells the globs "src/*" and "a.*" from the end of "**@a.go**".
func endsInWildcard(query string) bool {
	before := strings.TrimRight(query, "*")
	return before != query && (before == "" || strings.HasSuffix(before, "/") || strings.HasSuffix(before, "."))
}

// continuations keeps the items whose names really go on as the query does.
// If the text before the punctuation is an exact path, they must go on from that very path.
func (v view) continuations(ctx context.Context, doc text.Document, finished, query string, items []capabilities.Item) []capabilities.Item {
	tail := strings.ToLower("/" + withoutLeadingDots(query))
	items = slices.DeleteFunc(items, func(item capabilities.Item) bool {
		if item.Ref.Source == capabilities.FilesSource && item.Range == nil && item.Path != "" {
			return !strings.Contains(strings.ToLower("/"+filepath.ToSlash(doc.Abs(item))), tail)
		}
		rest, found := strings.CutPrefix(item.InsertText, "@"+query)
		return !found || rest == ""
	})
	if len(items) == 0 || finished == "" {
		return items
	}
	resolution, err := v.service.Resolve(ctx, capabilities.ResolveParams{Common: doc.Common(), Reference: "@" + finished, From: doc.From})
	if err != nil || !resolution.Exact || resolution.Item == nil || resolution.Item.Path == "" {
		return items
	}
	return slices.DeleteFunc(items, func(item capabilities.Item) bool { return !strings.HasPrefix(doc.Abs(item), doc.Abs(*resolution.Item)) })
}

// withoutLeadingDots drops what only says where a path starts: "/", "./" and "../".
func withoutLeadingDots(query string) string {
	for {
		first, rest, found := strings.Cut(query, "/")
		if !found || first != "" && first != "." && first != ".." {
			return query
		}
		query = rest
	}
}

// isComplete reports whether accepting the best match would change nothing. A
// folder's list stays open, since its other rows lead further.
func isComplete(partial text.Partial, best capabilities.Item) bool {
	return best.Kind != capabilities.KindDirectory && best.InsertText == partial.Typed
}

// isGuess reports whether a plain word has no more than its letters in common
// with the best match. In a large tree, the letters of almost any person's name are scattered over some path.
//
// Three kinds of match are no guess: the word stands in the path as typed; each
// run of letters starts a word of the path ("authlog", "uss"); or it starts the
// file's name and makes up a good part of it ("usrsvc" for userService.ts).
func isGuess(query string, best capabilities.Item) bool {
	if !isPlainWord(query) || best.Via != "" || best.Path == "" || len(best.Matches) < 2 {
		return false
	}
	units := utf16.Encode([]rune(best.Path))
	name := path.Base(best.Path)
	nameStart := len(units) - len(utf16.Encode([]rune(name)))
	stem, _, _ := strings.Cut(name, ".")
	if best.Matches[0].Start == nameStart && 2*len(query) >= len(stem) {
		return false
	}
	return slices.ContainsFunc(best.Matches, func(span capabilities.Span) bool { return !startsWord(units, span.Start) })
}

// startsWord reports whether a word starts at an offset: after a separator, or at a capital in camel case.
func startsWord(units []uint16, at int) bool {
	if at <= 0 || at >= len(units) {
		return true
	}
	before, here := rune(units[at-1]), rune(units[at])
	return !unicode.IsLetter(before) || !unicode.IsLetter(here) || unicode.IsUpper(here) && !unicode.IsUpper(before)
}

// isPlainWord reports whether text could be a word of prose or a handle: letters and digits, with no capital but the first.
func isPlainWord(text string) bool {
	for i, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) || i > 0 && unicode.IsUpper(r) {
			return false
		}
	}
	return text != ""
}
