package text

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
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
	// Scope is the linked worktree of Root that it belongs to, if any: its branch, or its absolute path.
	Scope string
	// From is its absolute path, or "" if its folder means nothing, as for an agent's prompt.
	From string
	// Base is the absolute folder that an agent was started in, for its prompt. It is "" for the root.
	Base string
	// Dialect is "" for the connection's own.
	Dialect capabilities.Dialect
	// Wait makes its requests reflect every change on disk.
	Wait bool
}

// Mention is a resolved mention and its place.
type Mention struct {
	capabilities.Mention
	At Range
}

// Common returns the parameters of a request about the document.
func (d Document) Common() capabilities.Common {
	return capabilities.Common{Root: d.Root, Scope: d.Scope, Base: d.Base, Dialect: d.Dialect, Wait: &d.Wait}
}

// Abs returns the absolute path of an item of the document's answers, or "" if it has no path.
func (d Document) Abs(item capabilities.Item) string {
	if !item.InWorkspace() {
		return ""
	}
	root := d.Root
	if item.Root != "" {
		root = item.Root
	} else if filepath.IsAbs(d.Scope) {
		root = d.Scope
	}
	return filepath.Join(root, filepath.FromSlash(item.Path))
}

// Parser is the one method of a [capabilities.Service] that finding a document's mentions takes.
type Parser interface {
	Parse(context.Context, capabilities.ParseParams) (capabilities.ParseResult, error)
}

// MentionsIn resolves the mentions that touch a range, at the cost of that range's lines alone.
func (d Document) MentionsIn(ctx context.Context, service Parser, r Range) ([]Mention, error) {
	var mentions []Mention
	end := min(int(r.End.Line)+1, len(d.starts))
	if proseEnd := d.ProseEnd(); proseEnd < len(d.content) {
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
func (d Document) parse(ctx context.Context, service Parser, first, end int) ([]Mention, error) {
	// The codex dialect writes a mention with no @, and the connection's own dialect may be that.
	mayBeBare := d.Dialect == "" || d.Dialect == capabilities.Codex
	if lines := d.content[d.LineStart(first):d.LineStart(end)]; !strings.Contains(lines, "@") && (!mayBeBare || !strings.ContainsAny(lines, "./")) {
		return nil, nil
	}
	for limit := max(0, first-paragraphReach); first > limit && d.Line(first-1) != ""; {
		first--
	}
	for limit := end + paragraphReach; end < limit && d.Line(end) != ""; {
		end++
	}
	fences, part := d.fencesBefore(first), d.content[d.LineStart(first):d.LineStart(end)]
	params := capabilities.ParseParams{Common: d.Common(), Text: fences + part, From: d.From}
	result, err := service.Parse(ctx, params)
	if err != nil {
		return nil, err
	}
	var mentions []Mention
	starts := walker{rest: part, units: UTF16Len(fences), position: Position{Line: uint32(first)}}
	for _, m := range result.Mentions {
		if m.Span.Start >= starts.units {
			start := starts.advanceTo(m.Span.Start)
			ends := starts
			mentions = append(mentions, Mention{Mention: m, At: Range{start, ends.advanceTo(m.Span.End)}})
		}
	}
	return mentions, nil
}

// ProseEnd returns where the text that its author wrote ends. Below the scissors line of a commit message is git's diff.
func (d Document) ProseEnd() int {
	const scissors = " ------------------------ >8 ------------------------"
	if name := filepath.Base(d.From); strings.HasSuffix(name, "_EDITMSG") || strings.HasSuffix(name, "_MSG") {
		if at := strings.Index(d.content, scissors); at >= 0 {
			return d.LineStart(d.lineOf(at))
		}
	}
	return len(d.content)
}

// Written returns the path and the place of the mention as its text has them.
func (m Mention) Written() mention.Reading {
	reference := mention.Read(m.Text)
	if m.Status == capabilities.StatusResolved {
		// The resolution tells whether "#12" was a place or part of the name.
		for _, reading := range reference.Readings {
			if reading.Trailing == 0 && (reading.Place != "") == (m.Range != nil) {
				return reading
			}
		}
	}
	return reference.Likeliest
}

// NamesOtherSource tells "git:HEAD" and "mention://sets/docs" from a file's path.
func NamesOtherSource(path string) bool {
	prefix, _, ok := strings.Cut(path, ":")
	return ok && len(prefix) > 1 && !strings.ContainsAny(prefix, "/.")
}

// WithoutSources returns the document without the mentions of sources other than files, which may be slow to answer. Every position stays.
func (d Document) WithoutSources() Document {
	var masked []byte
	for _, token := range mention.Scan(d.content) {
		written := d.content[token.Start:token.End]
		if strings.Contains(written, ":") && NamesOtherSource(mention.Read(written).Likeliest.Path) {
			if masked == nil {
				masked = []byte(d.content)
			}
			masked[token.Start+strings.IndexByte(written, '@')] = 'x'
		}
	}
	if masked != nil {
		d.Text = &Text{content: string(masked), starts: d.starts}
	}
	return d
}
