package dialect

import (
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// Claude Code takes an @ for a mention at the start of a prompt, and after white
// space or one of claudeOpeners. Code spans and fences make no difference. An
// unquoted mention runs to white space, and then loses all that follows its last
// ASCII letter, digit or underscore. Quotes know no escapes.
const claudeOpeners = "。、？！"

func spellClaude(file File, place string) Written {
	var written Written
	text := file.Path
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "~/") {
		text = "./" + text
	}
	if attached := claudePath(text + place); attached != text {
		written.Warning, written.Misread = noForm, literalGlob(attached)
	}
	text += place
	// A folder needs no quotes for its slash, since Claude Code finds it without.
	stem := strings.TrimSuffix(text, "/")
	if breaksBare(text) || strings.Contains(text, `\`) || stem == "" || !isWordByte(stem[len(stem)-1]) {
		var ok bool
		if text, ok = quoteVerbatim(text); !ok {
			attached, _, _ := strings.Cut(text[1:], `"`)
			written.Warning, written.Misread = noForm, literalGlob(claudePath(attached))
		}
	}
	written.Text = "@" + text
	return written
}

// claudePath returns the path that Claude Code looks for, given a mention without its @ and quotes.
// It drops lines and one fragment, so "c#sharp.md" gives "c". A text with more # signs stays whole.
func claudePath(text string) string {
	path, fragments, _ := strings.Cut(text, "#")
	first, rest, several := strings.Cut(fragments, "#")
	isLines := len(first) > 1 && first[0] == 'L' && strings.Trim(first[1:], "0123456789-") == ""
	if path == "" || several && (!isLines || strings.Contains(rest, "#")) {
		path = text
	}
	return strings.TrimFunc(path, isSpace)
}

func scanClaude(prompt string) []Live {
	var found []Live
	for at := range atSigns(prompt) {
		before, _ := utf8.DecodeLastRuneInString(prompt[:at])
		if at > 0 && !isSpace(before) && !strings.ContainsRune(claudeOpeners, before) {
			continue
		}
		text, quoted := strings.CutPrefix(prompt[at+1:], `"`)
		if quoted {
			var closed bool
			if text, _, closed = strings.Cut(text, `"`); !closed {
				continue
			}
		} else {
			text = strings.TrimRightFunc(word(text), func(r rune) bool { return r >= utf8.RuneSelf || !isWordByte(byte(r)) })
		}
		if text != "" {
			found = append(found, Live{At: at, Paths: []string{claudePath(text)}})
		}
	}
	return found
}

func isClaudePrompt(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "claude-prompt-") && filepath.Ext(path) == ".md"
}
