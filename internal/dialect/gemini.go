package dialect

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

// Gemini CLI takes every @ for a mention unless a backslash precedes it, also
// within a word. The mention ends before one of geminiEnders or a final dot,
// and a backslash escapes any character. It hands the path that it finds to a
// glob, and searches for the text if it finds none.
const geminiEnders = " \t\n\r,;!?()[]{}\"'`"

// geminiSkippedFolders are the folders below which Gemini CLI attaches nothing.
var geminiSkippedFolders = []string{
	".git", ".hg", ".idea", ".svn", ".vscode", "__pycache__", "bower_components", "build", "coverage", "dist", "node_modules",
}

func spellGemini(file File, _ string) Written {
	written := Written{Text: "@" + escapeGemini(file.Path), Warning: geminiWarning(file)}
	if strings.ContainsAny(file.Path, "\r\n") {
		// A backslash cannot escape the end of a line.
		written.Text = Inert(file)
	}
	if !file.Folder && strings.ContainsAny(file.Path, `[{*?\`) {
		written.Misread = strings.ReplaceAll(file.Path, `\`, "/")
	}
	return written
}

// escapeGemini also escapes what would end the mention for mentionls alone, such as CJK punctuation.
func escapeGemini(text string) string {
	var out strings.Builder
	for at, r := range text {
		if r == '\\' || strings.ContainsRune(geminiEnders, r) || EndsMention(r) || r == '.' && at == len(text)-1 {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// geminiPattern matches the glob syntax that keeps a name from matching itself: [id], {a,b} and +(a).
var geminiPattern = lazy.Pattern(`\[[^/]+\]|\{[^}]*(,|\.\.)[^}]*\}|[+@*?!]\([^/]*\)`)

func geminiWarning(file File) string {
	dir := path.Dir(file.Path)
	switch {
	case file.Folder:
		return "attaches nothing for a folder"
	case IsAbsolute(file.Path) || strings.HasPrefix(file.Path, "../"):
		return "attaches a file outside its folder only when it is started with --include-directories"
	case strings.ContainsAny(file.Path, "[{(") && geminiPattern().MatchString(file.Path):
		return "reads this name as a glob, and will not attach it"
	case strings.ContainsAny(file.Path, "\"\\\t\r\n") || geminiDistrusts(file.Path):
		return noForm
	case file.Ignored:
		return "does not attach a file that git ignores"
	}
	for folder := range strings.SplitSeq(dir, "/") {
		if slices.Contains(geminiSkippedFolders, folder) {
			return "attaches nothing from a folder named " + folder
		}
	}
	switch kind := filetype.Of(file.Path).Kind; {
	case kind == filetype.Archive, kind == filetype.Image && path.Ext(file.Path) != ".svg":
		return "does not attach this kind of file"
	}
	return ""
}

// geminiDistrusts reports whether Gemini CLI takes a path for a piece of a log. It then tries one word of it instead.
func geminiDistrusts(text string) bool {
	const maxSuspiciousUnits = 20
	return (strings.Contains(text, `"`) || strings.Contains(text, "...")) && len(utf16.Encode([]rune(text))) > maxSuspiciousUnits
}

// geminiLines matches the lines after a path, which Gemini CLI drops.
var geminiLines = lazy.Pattern(`(?i)(:\d[\d:-]*|#L?\d+(-#?L?\d+)?)$`)

// scanGemini also returns an @ that lies within another mention, since escaping the outer one brings it to life.
func scanGemini(prompt string) []Live {
	var found []Live
	previousEnd := -1
	for at := range atSigns(prompt) {
		raw := geminiToken(prompt[at+1:])
		if raw == "" {
			continue
		}
		text := unescapeAll(raw)
		live := Live{At: at, Paths: []string{text}, Glob: true}
		stem := geminiLines().ReplaceAllString(text, "")
		if stem != text && stem != "" {
			live.Paths = append(live.Paths, stem)
		}
		if geminiDistrusts(text) || strings.Contains(text, "\t") {
			for _, field := range strings.Fields(text) {
				live.Paths = append(live.Paths, geminiLines().ReplaceAllString(strings.Trim(field, `()[]{}"',;!.`), ""))
			}
		}
		if !IsAbsolute(text) && !strings.Contains(text, "..") && !strings.ContainsAny(text, "{}*?[]") {
			live.Fragment = live.Paths[min(1, len(live.Paths)-1)]
		}
		// Once anything is attached, Gemini CLI puts a space before each mention, drops its
		// backslashes, and reduces the white space between two mentions to one space.
		joins := previousEnd >= 0 && previousEnd < at-1 && strings.TrimRightFunc(prompt[previousEnd:at], isSpace) == ""
		live.Rewrites = at > 0 && prompt[at-1] != ' ' || raw != text || joins
		found, previousEnd = append(found, live), at+1+len(raw)
	}
	return found
}

// geminiToken returns the text of the mention that follows an @.
func geminiToken(text string) string {
	const maxPathBytes = 4096
	text = text[:min(len(text), maxPathBytes)]
	if strings.HasPrefix(text, `"`) {
		if end := strings.IndexAny(text[1:], "\"\r\n") + 1; end > 0 && text[end] == '"' {
			return text[:end+1]
		}
		return ""
	}
	for i := 0; i < len(text); i++ {
		switch c, rest := text[i], text[i+1:]; {
		case c == '\\' && rest != "" && rest[0] != '\n' && rest[0] != '\r':
			i++
		case strings.IndexByte(geminiEnders, c) >= 0, c == '.' && (rest == "" || strings.IndexByte(" \t\r\n", rest[0]) >= 0):
			return text[:i]
		}
	}
	return text
}

// unescapeAll drops each backslash that escapes a character.
func unescapeAll(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func isGeminiPrompt(path string) bool {
	return filepath.Base(path) == "buffer.txt" && strings.HasPrefix(filepath.Base(filepath.Dir(path)), "gemini-edit-")
}
