package lsp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/server/internal/text"
)

// warningSign starts an item's warning, wherever it is shown.
const warningSign = "⚠ "

// The limits of a preview.
const (
	previewLines = 40
	previewWidth = 240
	previewBytes = 16 << 10
)

// preview is what a hover shows of an item. All of it but facts may be anyone's text.
type preview struct {
	title string
	facts []string
	// warning says that the agent will not attach the item as it is written.
	warning string
	// body is shown as code in language.
	body, language string
	// cut says that there is more than body.
	cut bool
	// image is the absolute path of a picture.
	image string
}

func (v view) hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	doc, m, err := v.mentionAt(ctx, params.TextDocumentPositionParams)
	if m == nil || m.Item == nil {
		return nil, err
	}
	contents := v.preview(ctx, doc, m.Resolution).render(v.client.hoverFormat)
	return &protocol.Hover{Contents: contents, Range: new(toProtocol(m.At))}, ctx.Err()
}

// preview describes what resolved. If its content cannot be had, it says why instead.
func (v view) preview(ctx context.Context, doc text.Document, resolution capabilities.Resolution) preview {
	item := *resolution.Item
	p := preview{title: item.Path}
	if p.title == "" {
		p.title = item.Label
	}
	var err error
	switch {
	case item.Restricted:
		err = capabilities.Errorf(capabilities.Restricted, "restricted")
	case item.Kind == capabilities.KindDirectory, item.Kind == capabilities.KindGroup:
		err = v.addEntries(ctx, doc, item, &p)
		// A range of commits has no entries, and is its diff.
		if err == nil && p.body == "" && item.Language != "" {
			p.facts = nil
			err = v.addContent(ctx, doc, resolution, &p)
		}
	default:
		err = v.addContent(ctx, doc, resolution, &p)
	}
	if item.Change != "" {
		p.facts = append(p.facts, text.OneLine(string(item.Change)))
	}
	if capabilities.CodeOf(err) == capabilities.Restricted {
		p.facts = []string{"restricted: its content is withheld"}
	} else if err != nil {
		p.facts, p.body = []string{"cannot be read"}, err.Error()
	}
	return p
}

func (v view) addEntries(ctx context.Context, doc text.Document, item capabilities.Item, p *preview) error {
	page, err := v.service.Children(ctx, capabilities.ChildrenParams{
		Common: doc.Common(), Ref: &item.Ref, Paging: capabilities.Paging{Limit: new(previewLines)},
	})
	if err != nil {
		return err
	}
	names := make([]string, len(page.Items))
	for i, entry := range page.Items {
		names[i] = text.OneLine(entry.Label)
		if item.Kind == capabilities.KindGroup && entry.Path != "" {
			names[i] = text.OneLine(entry.Path)
		}
		if entry.Kind == capabilities.KindDirectory {
			names[i] += "/"
		}
	}
	p.facts = []string{fmt.Sprintf("%d entries", page.Total)}
	if page.Total == 1 {
		p.facts = []string{"1 entry"}
	}
	p.body, p.cut = strings.Join(names, "\n"), page.Cursor != ""
	return nil
}

func (v view) addContent(ctx context.Context, doc text.Document, resolution capabilities.Resolution, p *preview) error {
	content, size, err := v.read(ctx, doc, resolution, previewBytes)
	if err != nil {
		return err
	}
	if r := resolution.Range; r != nil && r.EndLine > r.StartLine {
		p.facts = append(p.facts, fmt.Sprintf("lines %d–%d", r.StartLine, r.EndLine))
	} else if r != nil {
		p.facts = append(p.facts, fmt.Sprintf("line %d", r.StartLine))
	}
	p.facts = append(p.facts, text.ByteSize(size))
	switch {
	case !content.Binary:
		p.facts = append(p.facts, tokenCount(size))
		p.language, p.warning = languageOf(*resolution.Item), content.Warning
		p.body, p.cut = head(content.Content)
		p.cut = p.cut || content.Bytes < size
	case strings.HasPrefix(content.Mime, "image/"):
		p.image = doc.Abs(*resolution.Item)
	default:
		p.facts = append(p.facts, "binary")
	}
	return nil
}

// read returns the mentioned lines, or else the item's first bytes, and the size of all that is mentioned.
func (v view) read(ctx context.Context, doc text.Document, resolution capabilities.Resolution, limit int) (capabilities.ReadResult, int64, error) {
	params := capabilities.ReadParams{Common: doc.Common(), Ref: &resolution.Item.Ref, Window: capabilities.Window{Limit: &limit}}
	if resolution.Item.Kind == capabilities.KindSymbol {
		params.Window = capabilities.Window{}
	} else if resolution.Range != nil {
		params.Window = capabilities.Window{Range: resolution.Range}
	}
	content, err := v.service.Read(ctx, params)
	if err == nil && !content.Present {
		err = capabilities.Errorf(capabilities.NotFound, "%s", cmp.Or(content.Warning, "it is gone"))
	}
	if params.Limit == nil {
		return content, content.Bytes, err
	}
	return content, content.Size, err
}

// head returns the first lines of a text, each cut to a width, and whether lines were left out.
func head(content string) (string, bool) {
	lines := strings.SplitN(strings.TrimRight(text.WithLF(content), "\n"), "\n", previewLines+1)
	shown := lines[:min(len(lines), previewLines)]
	for i, line := range shown {
		shown[i] = fmt.Sprintf("%.*s", previewWidth, line)
		if shown[i] != line {
			shown[i] += "…"
		}
	}
	return strings.Join(shown, "\n"), len(lines) > previewLines
}

// languageOf names a fenced block's language as editors know it, which is mostly by extension.
func languageOf(item capabilities.Item) string {
	// Another source's word for it could end the fence.
	if item.Language != "" && !strings.ContainsFunc(item.Language, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return item.Language
	}
	return filetype.Of(item.Path).Language
}

func (p preview) render(format protocol.MarkupKind) *protocol.MarkupContent {
	title, warning, body := text.OneLine(p.title), text.OneLine(p.warning), text.Printable(p.body, "\n\t")
	if format == protocol.MarkupKindMarkdown {
		title, warning = text.CodeSpan(title), markdownPunctuation().ReplaceAllString(warning, `\$0`)
		if body != "" {
			fence := text.Backticks(body, len("```"))
			body = fence + p.language + "\n" + body + "\n" + fence
		} else if p.image != "" {
			body = "![](" + dialect.URI(filepath.ToSlash(p.image)) + ")"
		}
	}
	value := strings.Join(append([]string{title}, p.facts...), " · ")
	if warning != "" {
		value += "\n\n" + warningSign + warning
	}
	if body != "" {
		value += "\n\n" + body
	}
	if p.cut {
		value += "\n…"
	}
	return &protocol.MarkupContent{Kind: format, Value: value}
}

// markdownPunctuation matches what must be escaped for text to stay text in Markdown.
var markdownPunctuation = lazy.Pattern("[\\\\`*_\\[\\]<>&~|$]")

func tokenCount(size int64) string {
	switch tokens := capabilities.EstimateTokens(size); {
	case tokens == 1:
		return "~1 token"
	case tokens < 1000:
		return fmt.Sprintf("~%d tokens", tokens)
	default:
		return fmt.Sprintf("~%.1fk tokens", float64(tokens)/1000)
	}
}
