package expand

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"path"
	"strings"

	"github.com/coder/acp-go-sdk"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// write gives a part the element that stands for it in the output.
func (e *expander) write(p *part) {
	tag := tagFor(p.Content)
	element := "\n<" + tag + p.attributes()
	switch {
	case !p.hasContent():
		element += "/>\n"
	case p.Content == "" || strings.HasSuffix(p.Content, "\n"):
		element += ">\n" + p.Content + "</" + tag + ">\n"
	default:
		element += ">\n" + p.Content + "\n</" + tag + ">\n"
	}
	p.element = e.defuser.attachment(element)
	if p.Status == capabilities.StatusBinary && p.Path != "" {
		p.element += e.defuser.mediaMention(p.entry)
	}
	p.cost = tokens.Count(p.element)
}

func (p *part) hasContent() bool { return p.Content != "" || p.Status == capabilities.StatusFull }

// tagFor returns a tag that the content does not name. Where it names the
// usual one, the suffix is its own hash, which it cannot also hold.
func tagFor(content string) string {
	const tag = "attachment"
	if !strings.Contains(strings.ToLower(content), "/"+tag) {
		return tag
	}
	return fmt.Sprintf("%s-%.8x", tag, sha256.Sum256([]byte(content)))
}

func (p *part) attributes() string {
	var out strings.Builder
	add := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&out, ` %s="%s"`, name, html.EscapeString(excerpt.OneLine(value)))
		}
	}
	add("path", view.Join(p.Root, p.Path))
	if p.Path == "" {
		add("mention", p.Mention)
	}
	if p.Range != nil {
		add("lines", fmt.Sprintf("%d-%d", p.Range.StartLine, p.Range.EndLine))
	}
	if p.Status != capabilities.StatusFull {
		add("status", string(p.Status))
	}
	add("note", p.Reason)
	return out.String()
}

// blocks returns the prompt, a resource for each part with content, and a link for each binary one.
// Text is never linked, because an agent would read it for itself, past the masks and the budget.
// With onlyText, a part's element stands in for its resource.
func (e *expander) blocks(prompt string, onlyText bool) ([]json.RawMessage, error) {
	all := []acp.ContentBlock{acp.TextBlock(prompt)}
	for _, p := range e.parts {
		uri := p.uri
		if p.Range != nil {
			uri += fmt.Sprintf("#L%d:%d", p.Range.StartLine, p.Range.EndLine)
		}
		switch {
		case p.within != nil:
		case p.hasContent() && onlyText:
			all = append(all, acp.TextBlock(p.element))
		case p.hasContent():
			text := e.defuser.attachment(p.Content)
			if p.Reason != "" {
				text += "\n[" + string(p.Status) + ": " + p.Reason + "]\n"
			}
			all = append(all, acp.ResourceBlock(acp.EmbeddedResourceResource{TextResourceContents: &acp.TextResourceContents{Uri: uri, Text: text}}))
		case uri != "" && p.Status == capabilities.StatusBinary:
			all = append(all, acp.ResourceLinkBlock(path.Base(cmp.Or(p.Path, p.Mention)), uri))
		}
	}
	encoded := make([]json.RawMessage, len(all))
	for i, block := range all {
		var err error
		if encoded[i], err = json.Marshal(block); err != nil {
			return nil, fmt.Errorf("encoding a content block: %w", err)
		}
	}
	return encoded, nil
}
