package check

import (
	"net/url"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/server/internal/text"
)

// writtenMention is a mention that may have to be written anew.
type writtenMention struct {
	text.Mention
	// escapes says that its reader takes a backslash, and not quotes, for a space.
	escapes bool
	// followsQuote and touchesWord say that a quote stands right before it, and that a word goes on right after it.
	followsQuote, touchesWord bool
}

// namesSource tells a resolved @sym:Name and its kin from a path.
func (m writtenMention) namesSource() bool {
	prefix, _, ok := strings.Cut(m.Text, ":")
	return ok && m.Item != nil && m.Item.Ref.Source != capabilities.FilesSource && !strings.ContainsAny(prefix, "/#[")
}

// retarget writes the mention with another path and place, in the form that it has: a link, quoted, escaped or bare.
func (m writtenMention) retarget(target, place string) string {
	switch {
	case strings.HasPrefix(m.Text, "["):
		return m.relink(target, place)
	case !strings.HasPrefix(m.Text, "@") && m.Text != "":
		return mention.Format(capabilities.Codex, mention.File{Path: target + place})
	case strings.HasPrefix(m.Text, `@"`) && (m.touchesWord || !strings.HasPrefix(mention.Format(capabilities.Claude, mention.File{Path: m.Written().Path + m.Written().Place}), `@"`)):
		// These quotes are the author's choice, or are all that ends the mention.
		return "@" + dialect.Quote(target+place)
	case !strings.HasPrefix(m.Text, `@"`) && (m.escapes || m.followsQuote || strings.Contains(m.Text, `\ `)):
		return mention.Format(capabilities.Gemini, mention.File{Path: target + place})
	}
	// Claude Code's form quotes a mention that ends in punctuation. A bare place such as "#f()" needs no quotes that it did not have.
	if place != "" && !strings.HasPrefix(m.Text, `@"`) && strings.HasSuffix(m.Text, place) {
		probe := target + place + "x"
		if mention.Format(capabilities.Claude, mention.File{Path: probe}) == "@"+probe {
			return "@" + target + place
		}
	}
	return mention.Format(capabilities.Claude, mention.File{Path: target + place})
}

// relink keeps a label that is the author's own, and renews one that is the file's name.
func (m writtenMention) relink(target, place string) string {
	label, address := cutLabel(m.Text)
	if named, _ := cutLabel(mention.Format(capabilities.Markdown, mention.File{Abs: m.Written().Path})); label == named {
		label, _ = cutLabel(mention.Format(capabilities.Markdown, mention.File{Abs: target}))
	}
	_, title, titled := strings.Cut(address, ` "`)
	end := ")"
	if titled {
		end = ` "` + title
	}
	if place != "" {
		place = "#" + (&url.URL{Fragment: place[1:]}).EscapedFragment()
	}
	if strings.HasPrefix(address, "file:") && dialect.IsAbsolute(target) {
		return label + dialect.URI(target) + place + end
	}
	// String guards a first segment with a colon, which would read as a scheme.
	return label + (&url.URL{Path: target}).String() + place + end
}

// cutLabel splits a link after the parenthesis that opens its address.
func cutLabel(link string) (label, address string) {
	const joint = "]("
	at := strings.LastIndex(link, joint) + len(joint)
	return link[:at], link[at:]
}
