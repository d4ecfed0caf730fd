package typing

// In many editors Enter accepts the popup's first row. So no row may be selected
// while the text is already what the writer meant, and Enter is meant as a new line.

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/server/internal/text"
)

// judge returns the matches that are still of use, and how they are shown.
func (s Spot) judge(ctx context.Context, items []capabilities.Item) ([]capabilities.Item, capabilities.Popup) {
	if len(items) == 0 {
		return items, capabilities.PopupClosed
	}
	finished, goesOn := beforeProse(s.Partial, items)
	if goesOn {
		items = s.continuations(ctx, finished, items)
	}
	endsSentence := goesOn && finished != "" && mention.Read(s.Typed).Likeliest.Trailing > 0
	switch {
	case len(items) == 0:
		return items, capabilities.PopupClosed
	case s.Quoted:
		return items, capabilities.PopupSelected
	case !endsSentence && s.isWhole(ctx, items):
		// A folder's rows lead further.
		if items[0].Kind == capabilities.KindDirectory {
			return items, capabilities.PopupUnselected
		}
		return items, capabilities.PopupClosed
	case endsSentence, s.mayBeCode(), isGuess(s.Query, items[0]):
		return items, capabilities.PopupUnselected
	}
	return items, capabilities.PopupSelected
}

// isWhole reports whether what was typed names something as it stands, in any spelling.
func (s Spot) isWhole(ctx context.Context, items []capabilities.Item) bool {
	if items[0].InsertText == s.Typed {
		return true
	}
	// Resolving a path that is not there looks for what it may have meant, which would double the cost of most keys.
	query := s.Query
	// To resolve a definition elsewhere may take reading a whole package, so its rows decide.
	if !items[0].InWorkspace() && items[0].Kind == capabilities.KindSymbol {
		name := query[strings.LastIndexByte(query, '#')+1:]
		return items[0].Label == name && !slices.ContainsFunc(items[1:], func(item capabilities.Item) bool { return item.Label == name })
	}
	if isElsewhere(items[0]) {
		query = strings.TrimPrefix(query, items[0].Ref.Source+":")
	}
	isNamed := func(item capabilities.Item) bool { return path.Base(item.Label) == path.Base(query) }
	if query == "" || !strings.ContainsAny(query, `:#(*\`) && !slices.ContainsFunc(items, isNamed) {
		return false
	}
	return s.exactly(ctx, s.Typed) != nil
}

// isElsewhere reports whether an item is a whole file, or a folder, outside the workspace.
func isElsewhere(item capabilities.Item) bool {
	return !item.InWorkspace() && item.Range == nil && (item.Kind == capabilities.KindFile || item.Kind == capabilities.KindDirectory)
}

// exactly returns the item that a reference names as it stands, or nil. A slow source gets little time, since the popup waits.
func (s Spot) exactly(ctx context.Context, reference string) *capabilities.Item {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	resolution, err := s.Service.Resolve(ctx, capabilities.ResolveParams{Common: s.Doc.Common(), Reference: reference, From: s.Doc.From})
	if err != nil || !resolution.Exact {
		return nil
	}
	return resolution.Item
}

var listItem = lazy.Pattern(`^\s*(?:[-*+]|\d+[.)])\s`)

// mayBeCode reports whether the mention is in code that has no end yet to tell it by: after a backtick that is still open, or in an indented block.
func (s Spot) mayBeCode() bool {
	if probe := s.Before + "@x"; !endsInMention(probe+" `") || !endsInMention(probe+" ``") {
		return true
	}
	const maxLines = 200
	isIndented := func(line string) bool { return strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") }
	at := int(s.Range.Start.Line)
	if !isIndented(s.Before) || listItem().MatchString(s.Before) || !couldBeName(s.Query) {
		return false
	}
	// What is indented under a list's item, or right under a line of text, is prose.
	for above := at - 1; above >= max(0, at-maxLines); above-- {
		if line := s.Doc.Line(above); strings.TrimSpace(line) != "" && !isIndented(line) {
			return !listItem().MatchString(line) && !strings.HasPrefix(line, " ") && (strings.TrimSpace(s.Doc.Line(above+1)) == "" || strings.HasSuffix(line, "{"))
		}
	}
	return true
}

// endsInMention reports whether the last word but one of a text is still a mention.
func endsInMention(text string) bool {
	tokens := mention.Scan(text)
	return len(tokens) > 0 && tokens[len(tokens)-1].End == strings.LastIndexByte(text, ' ')
}

// beforeProse reports whether the writer seems to have gone on from a mention into
// the sentence, as in "@a.go.", "@a.go's" or "@a.goを". It returns the query up to that point.
func beforeProse(partial text.Partial, items []capabilities.Item) (finished string, ok bool) {
	query := partial.Query
	if partial.Quoted || opensSource(query, items[0]) {
		return "", false
	}
	finished = strings.TrimRightFunc(query, endsName)
	if finished != query && !endsInWildcard(query) {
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
func (s Spot) continuations(ctx context.Context, finished string, items []capabilities.Item) []capabilities.Item {
	doc, query := s.Doc, s.Query
	tail := strings.ToLower("/" + withoutLeadingDots(query))
	items = slices.DeleteFunc(items, func(item capabilities.Item) bool {
		if item.Ref.Source == capabilities.FilesSource && item.Range == nil && item.Path != "" {
			return !strings.Contains(strings.ToLower("/"+filepath.ToSlash(doc.Abs(item))), tail)
		}
		if isElsewhere(item) {
			return !strings.Contains(strings.ToLower(item.InsertText), strings.ToLower(query[strings.LastIndexAny(query, ":/")+1:]))
		}
		rest, found := strings.CutPrefix(item.InsertText, "@"+query)
		return !found || rest == ""
	})
	if len(items) == 0 || finished == "" {
		return items
	}
	named := s.exactly(ctx, "@"+finished)
	if named == nil || named.Path == "" {
		return items
	}
	return slices.DeleteFunc(items, func(item capabilities.Item) bool { return !strings.HasPrefix(doc.Abs(item), doc.Abs(*named)) })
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
