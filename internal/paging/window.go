package paging

import (
	"bytes"
	"encoding/base64"
	"slices"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/secret"
)

const maxWindow = 1 << 20

// Window serves a window of content that is already in memory. UTF-8 with no
// NUL is text, whose window shrinks to whole characters; anything else is binary.
func Window(content []byte, window capabilities.Window) capabilities.ReadResult {
	result := capabilities.ReadResult{
		Present: true, Size: int64(len(content)),
		Binary: !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0,
	}
	start, end, limit := int(min(window.Offset, result.Size)), len(content), maxWindow
	if window.Offset < 0 {
		start = int(max(result.Size+window.Offset, 0))
	}
	if window.Range != nil && !result.Binary {
		start, end = afterLines(content, window.Range.StartLine-1), afterLines(content, window.Range.EndLine)
	}
	if window.Limit != nil {
		limit = min(*window.Limit, limit)
	}
	end = min(end, start+limit)
	if result.Binary {
		result.Content = base64.StdEncoding.EncodeToString(content[start:end])
	} else {
		start, end = wholeCharacters(content, start, end)
		result.Content = string(content[start:end])
	}
	result.Offset, result.Bytes = int64(start), int64(end-start)
	return result
}

// afterLines returns the offset that follows so many lines.
func afterLines(text []byte, count int) int {
	offset := 0
	for line := range bytes.Lines(text) {
		if count <= 0 {
			break
		}
		offset, count = offset+len(line), count-1
	}
	return offset
}

func wholeCharacters(text []byte, start, end int) (int, int) {
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	for start < end && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return start, end
}

// MaskedWindow is [Window] for content whose secrets have yet to be masked. It leaves the content as it is.
func MaskedWindow(content []byte, syntax secret.Syntax, window capabilities.Window) capabilities.ReadResult {
	spans := secret.Find(content, syntax)
	if len(spans) > 0 {
		content = slices.Clone(content)
	}
	for _, span := range spans {
		secret.Blank(content[span.Start:span.End])
	}
	result := Window(content, window)
	for _, span := range spans {
		if int64(span.Start) < result.Offset+result.Bytes && int64(span.End) > result.Offset {
			result.Redactions++
		}
	}
	return result
}
