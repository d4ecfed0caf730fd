package dialect

import (
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// This file holds the dialects that take only a few lines each.

// spellOpencode writes what opencode's own picker shows. From a prompt's text, the model gets only the path.
func spellOpencode(file File, place string) Written {
	return Written{Text: "@" + QuoteIfNeeded(file.Path+place)}
}

// isOpencodePrompt knows $TMPDIR/MILLISECONDS.md. The editor inherits opencode's $TMPDIR.
func isOpencodePrompt(path string) bool {
	const digitsInMilliseconds = 13
	stem, isMarkdown := strings.CutSuffix(filepath.Base(path), ".md")
	if !isMarkdown || len(stem) != digitsInMilliseconds || strings.Trim(stem, "0123456789") != "" {
		return false
	}
	dir, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return false
	}
	temp, err := os.Stat(os.TempDir())
	return err == nil && os.SameFile(dir, temp)
}

// spellCodex writes a plain path, as Codex's own picker does. The model reads the file with a tool.
func spellCodex(file File, place string) Written {
	text := file.Path
	// With no @ of its own, these beginnings would read as another form.
	if strings.HasPrefix(text, "@") || strings.HasPrefix(text, "[@") || strings.HasPrefix(text, "file:") {
		text = "./" + text
	}
	return Written{Text: QuoteIfNeeded(text + place)}
}

// isCodexPrompt knows editor/*.md in Codex's home.
func isCodexPrompt(path string) bool {
	dir := filepath.Dir(path)
	if filepath.Ext(path) != ".md" || filepath.Base(dir) != "editor" {
		return false
	}
	home, configured := filepath.Dir(dir), os.Getenv("CODEX_HOME")
	return filepath.Base(home) == ".codex" || configured != "" && filepath.Clean(configured) == home
}

// clineTrailing holds the marks that Cline drops from the end of an unquoted mention.
const clineTrailing = ".,;:!?()"

// spellCline writes a path after a slash, which Cline takes for its workspace folder.
func spellCline(file File, _ string) Written {
	var written Written
	text := file.Path
	if IsAbsolute(text) {
		written.Warning = "reads every path from its workspace folder, and will not attach this one"
	} else {
		text = "/" + text
	}
	if breaksBare(text) || strings.Contains(text, `\`) || strings.TrimRight(text, clineTrailing) != text {
		var ok bool
		if text, ok = quoteVerbatim(text); !ok {
			written.Warning = noForm
		}
	}
	written.Text = "@" + text
	return written
}

func scanCline(prompt string) []Live {
	var found []Live
	for at := range atSigns(prompt) {
		if rest, quoted := strings.CutPrefix(prompt[at+1:], `"/`); quoted {
			if path, _, closed := strings.Cut(rest, `"`); closed {
				found = append(found, Live{At: at, Paths: []string{path}})
			}
		} else if rest, rooted := strings.CutPrefix(rest, "/"); rooted {
			found = append(found, Live{At: at, Paths: []string{strings.TrimRight(word(rest), clineTrailing)}})
		}
	}
	return found
}

// spellZed writes the link that Zed's agent panel turns into a mention when it is pasted.
func spellZed(file File, place string) Written { return link(file, URI(file.Abs), place) }

func spellMarkdown(file File, place string) Written {
	return link(file, (&url.URL{Path: file.Abs}).EscapedPath(), place)
}

// atSigns yields the offset of each @ that no backslash escapes.
func atSigns(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			next := strings.IndexByte(text[at:], '@')
			if next < 0 {
				return
			}
			at += next
			if !strings.HasSuffix(text[:at], `\`) && !yield(at) {
				return
			}
		}
	}
}
