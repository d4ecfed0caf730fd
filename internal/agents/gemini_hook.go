package agents

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/lazy"
)

// Gemini CLI attaches files before its hook runs, and the hook gets them as part of the prompt. The prompt
// then holds the real path of each, unescaped, where the user may have typed a piece of the name.
// Each text file has a label, which is what the user typed. An image or a PDF has none.
const geminiAttachments = "\n--- Content from referenced files ---"

var geminiLabel = lazy.Pattern(`(?m)^Content from @(.+):$`)

func answerGemini(call hook.Call) any {
	return hook.Standard(call, "BeforeAgent", func(event hook.Event) hook.Prompt {
		typed, attached, hasAttached := strings.Cut(event.Prompt.Value, geminiAttachments)
		prompt := hook.Prompt{Text: typed, Room: hook.Room{Entities: true}}
		if hasAttached {
			prompt.Text, prompt.Own = geminiOwn(typed, attached, event.Cwd)
		}
		return prompt
	})
}

// geminiOwn returns the files that Gemini CLI has attached, and the prompt without their mentions.
func geminiOwn(typed, attached, dir string) (rest string, own []capabilities.OwnAttachment) {
	var labels, names []string
	for _, match := range geminiLabel().FindAllStringSubmatch(attached, -1) {
		labels = append(labels, geminiLines().ReplaceAllString(filepath.ToSlash(match[1]), ""))
	}
	blanked := []byte(typed)
	for at := range dialect.AtSigns(typed) {
		name := longestPathAt(dir, typed[at+1:])
		slashed := strings.ToLower(filepath.ToSlash(name))
		isItsLabel := func(label string) bool { return strings.Contains(slashed, strings.ToLower(path.Base(label))) }
		if name != "" && (slices.ContainsFunc(labels, isItsLabel) || isMedia(name)) {
			names = append(names, filepath.ToSlash(name))
			copy(blanked[at:], strings.Repeat(" ", len("@")+len(name)))
		}
	}
	// A name with brackets is read as a glob, so it may have brought other files.
	for _, label := range labels {
		if statFrom(dir, label) != nil {
			names = append(names, path.Clean(label))
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		own = append(own, capabilities.OwnAttachment{Path: name, Fixed: true})
	}
	return string(blanked), own
}

// longestPathAt returns the longest start of a text that names a file from a folder, or "". The name may hold spaces.
func longestPathAt(dir, text string) (name string) {
	const maxEnds = 32
	text, _, _ = strings.Cut(text[:min(len(text), dialect.MaxPathBytes)], "\n")
	for end, tried := 1, 0; end <= len(text) && tried < maxEnds; end++ {
		if end < len(text) && !strings.ContainsRune(geminiEnders+".", rune(text[end])) {
			continue
		}
		tried++
		if info := statFrom(dir, text[:end]); info != nil && !info.IsDir() {
			name = text[:end]
		}
	}
	return name
}
