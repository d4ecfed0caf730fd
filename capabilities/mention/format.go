// Package mention reads and writes the text of mentions, in each dialect. Its
// functions are pure: whether a path exists is for the caller to find out.
package mention

import (
	"net/url"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	dialects "github.com/mentionls/mentionls/internal/dialect"
)

// File is a file or folder to mention. Its paths use forward slashes.
type File = dialects.File

// Format writes the mention of a file. An unknown dialect is written as claude.
func Format(dialect capabilities.Dialect, file File) string {
	return agents.Dialect(dialect).Write(file).Text
}

// FormatSource writes the mention of an item of the source with that prefix. It is the same in every dialect.
func FormatSource(prefix, text string) string {
	text = prefix + ":" + text
	// Nothing on disk can vouch that punctuation at the end belongs to the name.
	if trimAllPunctuation(text) != text {
		return "@" + dialects.Quote(text)
	}
	return "@" + dialects.QuoteIfNeeded(text)
}

// GroupScheme starts the URI of a lazy group.
const GroupScheme = "mention://"

// GroupURI returns the URI that stands for a group's members as they are when it is expanded.
func GroupURI(ref capabilities.Ref) string {
	return GroupScheme + ref.Source + "/" + url.PathEscape(ref.ID)
}
