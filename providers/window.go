package providers

import (
	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/paging"
	"github.com/mentionls/mentionls/internal/secret"
)

// ReadBytes serves a window of content that is already in memory, with its secrets masked. UTF-8
// with no NUL is text, whose window shrinks to whole characters; anything else is binary.
func ReadBytes(content []byte, window capabilities.Window) capabilities.ReadResult {
	return paging.MaskedWindow(content, secret.Prose, window)
}
