package text

import (
	"strings"

	"github.com/mentionls/mentionls/internal/lazy"
)

// attachmentStart and attachmentEnd match the lines with which an element of an expanded prompt begins and ends.
var (
	attachmentStart = lazy.Pattern(`(?m)^<attachment(-[0-9a-f]+)? (path|mention|status)="`)
	attachmentEnd   = lazy.Pattern(`(?m)^(</attachment(-[0-9a-f]+)?>|<attachment [^\n]*/>)`)
)

// Attachments returns the offsets of what mention/expand has added to a prompt. Both are 0 if there is nothing.
func Attachments(prompt string) (start, end int) {
	if !strings.Contains(prompt, "<attachment") {
		return 0, 0
	}
	first, ends := attachmentStart().FindStringIndex(prompt), attachmentEnd().FindAllStringIndex(prompt, -1)
	if first == nil || ends == nil || ends[len(ends)-1][1] < first[0] {
		return 0, 0
	}
	return first[0], ends[len(ends)-1][1]
}
