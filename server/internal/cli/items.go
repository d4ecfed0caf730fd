package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mentionls/mentionls/capabilities"
)

// name returns an item's path for the user, or its mention where it has no path.
func (v viewpoint) name(item capabilities.Item) string {
	if !item.InWorkspace() {
		return item.InsertText
	}
	return v.shown(item.Root, item.Path)
}

// printItems prints one name a line. On a terminal, or with an explanation, more follows the name.
func (a *app) printItems(items []capabilities.Item, at viewpoint) {
	printed := map[string]bool{}
	for _, item := range items {
		name := at.name(item)
		switch {
		case a.out.terminal:
			a.out.line(a.describe(item, name))
		case item.Explanation != "":
			a.out.line(visible(name), "\t", visible(item.Explanation))
		case !printed[name]: // The symbols of a file share its path.
			printed[name] = true
			a.out.line(visible(name))
		}
	}
}

func (a *app) describe(item capabilities.Item, name string) string {
	text := a.out.highlight(name, matchesIn(name, item))
	if item.Kind == capabilities.KindDirectory && item.InWorkspace() {
		text += string(filepath.Separator)
	}
	if item.Range != nil && item.InWorkspace() {
		text += ":" + a.out.paint(styleLine, lines(*item.Range))
	}
	if remarks := remarks(item); len(remarks) > 0 {
		text += "  " + a.out.paint(styleFaint, strings.Join(remarks, ", "))
	}
	return text
}

// matchesIn moves an item's matches from its path to name, which ends as the path does.
func matchesIn(name string, item capabilities.Item) []capabilities.Span {
	if item.Path == "" {
		return nil
	}
	shown, path := utf16.Encode([]rune(filepath.ToSlash(name))), utf16.Encode([]rune(item.Path))
	shift, shared := len(shown)-len(path), len(path)
	for shared > max(0, -shift) && path[shared-1] == shown[shared-1+shift] {
		shared--
	}
	var spans []capabilities.Span
	for _, span := range item.Matches {
		if span.End > shared {
			spans = append(spans, capabilities.Span{Start: max(span.Start, shared) + shift, End: span.End + shift})
		}
	}
	return spans
}

func remarks(item capabilities.Item) []string {
	var list []string
	add := func(applies bool, remark string) {
		if applies {
			list = append(list, strings.TrimSpace(remark))
		}
	}
	add(item.Kind == capabilities.KindSymbol, item.SymbolKind+" "+item.Label)
	add(item.Path == "" && !slices.Contains([]capabilities.Kind{capabilities.KindFile, capabilities.KindDirectory, capabilities.KindSymbol}, item.Kind), item.Label)
	if item.Link != nil {
		add(true, "-> "+item.Link.To)
		add(item.Link.State != "", string(item.Link.State))
	}
	add(item.Change != "", string(item.Change))
	add(item.Reason != "", item.Reason)
	add(item.Ignored, "ignored")
	add(item.Restricted, "restricted")
	add(item.Via != "", "via "+string(item.Via))
	add(item.Explanation != "", item.Explanation)
	return list
}

func lines(r capabilities.Range) string {
	if r.EndLine > r.StartLine {
		return fmt.Sprintf("%d-%d", r.StartLine, r.EndLine)
	}
	return fmt.Sprint(r.StartLine)
}

// noteShared says when an answer is not from the worktree that was asked for.
func (a *app) noteShared(r *request, shared bool) {
	if shared && r.common.Scope != "" {
		a.note("this answer is from the root, not from the worktree %s", r.common.Scope)
	}
}

// found turns a count of results into the command's outcome.
func found(results int) error {
	if results == 0 {
		return errNegative
	}
	return nil
}

// printMentions prints one mention a line. A warning about one goes to standard error.
func (a *app) printMentions(items []capabilities.Item) {
	for _, item := range items {
		a.out.line(visible(item.InsertText))
		if item.Warning != "" {
			a.note("%s: %s", item.InsertText, item.Warning)
		}
	}
}
