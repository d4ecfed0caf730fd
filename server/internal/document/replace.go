package document

import (
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
)

// replacements writes the mention as it would name each item.
func (d diagnosis) replacements(m Mention, items ...capabilities.Item) []string {
	var texts []string
	for _, item := range items {
		if text := d.replacement(m, item); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (d diagnosis) replacement(m Mention, item capabilities.Item) string {
	written := m.Written()
	switch {
	case item.Kind == capabilities.KindSymbol && written.Symbol != "":
		// A name outlasts an edit of the file, as lines do not. But not every heading reads back as one.
		if text := m.Retarget(d.doc.PathFor(m, item), "#"+item.Label); mention.Read(text).Likeliest.Symbol == item.Label {
			return text
		}
	case item.Kind == capabilities.KindFile:
		return m.Retarget(d.doc.PathFor(m, item), written.Place)
	case item.Kind == capabilities.KindDirectory:
		return m.Retarget(d.doc.PathFor(m, item), "")
	}
	return item.InsertText
}

// head offers the first lines of a file, where the document's agent reads ranges.
func (d diagnosis) head(m Mention) []string {
	place := "#L1-200"
	switch {
	case d.doc.ForGemini(), d.doc.Dialect == capabilities.Cline:
		return nil
	case d.doc.Dialect == capabilities.Opencode:
		place = "#1-200"
	case strings.Contains(m.Text, "](file:"):
		place = "#L1:200"
	case strings.HasPrefix(m.Text, "["):
		place = "#L1-L200"
	}
	return []string{m.Retarget(m.Written().Path, place)}
}
