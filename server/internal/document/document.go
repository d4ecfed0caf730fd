package document

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
)

const (
	// parseSize is how many bytes of lines are parsed in one request, well within the protocol's limit.
	parseSize = 1 << 20
	// paragraphReach bounds the lines that are read around a part, for code spans that run over line ends.
	paragraphReach = 50
)

// Document is a text, and where it stands in a workspace.
type Document struct {
	*Text
	// Root is the absolute root that its mentions resolve in.
	Root string
	// From is its absolute path, or "" if its folder means nothing, as for an agent's prompt.
	From string
	// Base is the absolute folder that an agent was started in, for its prompt. It is "" for the root.
	Base string
	// Dialect is "" for the connection's own.
	Dialect capabilities.Dialect
	// Warning says why its file may have been decoded wrongly.
	Warning string
	// Wait makes its requests reflect every change on disk.
	Wait bool

	// grammars are those of the agents that load the document as instructions, and follow its imports.
	grammars []*dialect.Imports
	// instructs says that agents read it as instructions, with or without imports.
	instructs bool
	// encoding names the configured encoding that its file was read in, if any.
	encoding string
}

// Mention is a resolved mention and its place.
type Mention struct {
	capabilities.Mention
	At Range
	// escapes says that its reader takes a backslash, and not quotes, for a space.
	escapes bool
}

// Common returns the parameters of a request about the document.
func (d Document) Common() capabilities.Common {
	return capabilities.Common{Root: d.Root, Base: d.Base, Dialect: d.Dialect, Wait: &d.Wait}
}

// Abs returns the absolute path of an item of the document's answers, or "" if it has no path.
func (d Document) Abs(item capabilities.Item) string {
	if item.Path == "" && item.Kind != capabilities.KindDirectory {
		return ""
	}
	root := d.Root
	if item.Root != "" {
		root = item.Root
	}
	return filepath.Join(root, filepath.FromSlash(item.Path))
}

// escapes reports whether the document's reader takes a backslash, and not quotes, for a space.
func (d Document) escapes() bool { return agents.Dialect(d.Dialect).Escapes }

// Mentions resolves all the document's mentions, in order.
func (d Document) Mentions(ctx context.Context, service capabilities.Service) ([]Mention, error) {
	return d.MentionsIn(ctx, service, Range{End: Position{Line: uint32(len(d.starts))}})
}

// MentionsIn resolves the mentions that touch a range, at the cost of that range's lines alone.
func (d Document) MentionsIn(ctx context.Context, service capabilities.Service, r Range) ([]Mention, error) {
	var mentions []Mention
	end := min(int(r.End.Line)+1, len(d.starts))
	if proseEnd := d.proseEnd(); proseEnd < len(d.content) {
		end = min(end, d.lineOf(proseEnd))
	}
	for first := int(r.Start.Line); first < end; {
		next := min(d.lineOf(d.starts[first]+parseSize)+1, end)
		found, err := d.parse(ctx, service, first, next)
		if err != nil {
			return nil, err
		}
		for _, m := range found {
			if line := int(m.At.Start.Line); first <= line && line < next && m.At.touches(r) {
				mentions = append(mentions, m)
			}
		}
		first, d.Wait = next, false
	}
	return mentions, nil
}

// parse resolves the mentions of the paragraphs that hold the lines from first up to end.
func (d Document) parse(ctx context.Context, service capabilities.Service, first, end int) ([]Mention, error) {
	// The codex dialect writes a mention with no @, and the connection's own dialect may be that.
	mayBeBare := d.Dialect == "" || d.Dialect == capabilities.Codex
	if lines := d.content[d.lineStart(first):d.lineStart(end)]; !strings.Contains(lines, "@") && (!mayBeBare || !strings.ContainsAny(lines, "./")) {
		return nil, nil
	}
	for limit := max(0, first-paragraphReach); first > limit && d.line(first-1) != ""; {
		first--
	}
	for limit := end + paragraphReach; end < limit && d.line(end) != ""; {
		end++
	}
	fences, part := d.fencesBefore(first), d.content[d.lineStart(first):d.lineStart(end)]
	params := capabilities.ParseParams{Common: d.Common(), Text: fences + part, From: d.From}
	result, err := service.Parse(ctx, params)
	if err != nil {
		return nil, err
	}
	var mentions []Mention
	starts := walker{rest: part, units: utf16Len(fences), position: Position{Line: uint32(first)}}
	for _, m := range result.Mentions {
		if m.Span.Start >= starts.units {
			start := starts.advanceTo(m.Span.Start)
			ends := starts
			mentions = append(mentions, Mention{Mention: m, At: Range{start, ends.advanceTo(m.Span.End)}, escapes: d.escapes()})
		}
	}
	return mentions, nil
}

// Innermost returns the deepest of roots that holds path, or "".
func Innermost(roots []string, path string) string {
	var found string
	for _, root := range roots {
		if _, inside := disk.Relative(root, path); inside && len(root) > len(found) {
			found = root
		}
	}
	return found
}
