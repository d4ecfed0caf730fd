package providers

import (
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/paging"
	"github.com/mentionls/mentionls/internal/secret"
)

// ReadBytes serves a window of content that is already in memory, with its secrets masked. UTF-8
// with no NUL is text, whose window shrinks to whole characters; anything else is binary.
func ReadBytes(content []byte, window capabilities.Window) capabilities.ReadResult {
	spans := secret.Find(content)
	if len(spans) > 0 {
		content = slices.Clone(content)
		secret.Mask(content)
	}
	result := paging.Window(content, window)
	for _, span := range spans {
		if int64(span.Start) < result.Offset+result.Bytes && int64(span.End) > result.Offset {
			result.Redactions++
		}
	}
	return result
}
