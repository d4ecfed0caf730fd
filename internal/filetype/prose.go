package filetype

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsMarkdown reports whether a file is named as Markdown, or as one of its extensions.
func IsMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".mdc"}, strings.ToLower(filepath.Ext(file)))
}

// IsProse reports whether a file is named as Markdown or plain text, and not as code or data with an @ of its own.
func IsProse(file string) bool {
	extension := filepath.Ext(file)
	return IsMarkdown(file) || extension == ".txt" || extension == ""
}
