package restrict

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
)

func claudeSources(c Caller) []userSource {
	managed := bySystem("/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`)
	return []userSource{
		{managed, []string{"managed-settings.json"}, parseClaudeSettings},
		{filepath.Join(managed, "managed-settings.d"), []string{"*.json"}, parseClaudeSettings},
		// The second file is Claude Code's copy of what a company manages from its servers.
		{c.path("CLAUDE_CONFIG_DIR", ".claude"), []string{"settings.json", "remote-settings.json"}, parseClaudeSettings},
	}
}

// parseClaudeSettings reads the Read entries of permissions.deny and permissions.ask.
func parseClaudeSettings(f *ruleFile) (matchers []matcher, problems []string) {
	var settings struct{ Permissions struct{ Deny, Ask []string } }
	lists := &settings.Permissions
	if err := decodeJSON(f.Text, &settings); err != nil {
		problems = []string{fmt.Sprintf("%s is not valid, so only the entries that can be made out apply: %v", f.Path, err)}
		lists.Deny, lists.Ask = salvageList(f.Text, "deny"), salvageList(f.Text, "ask")
	}
	for _, start := range f.starts {
		matchers = append(matchers, f.claudeMatchers(start, lists.Deny, true)...)
		matchers = append(matchers, f.claudeMatchers(start, lists.Ask, false)...)
	}
	return matchers, problems
}

// claudeMatchers reads one list. An entry that starts with "!" is an exception to the relative ones before it.
func (f *ruleFile) claudeMatchers(start string, entries []string, denies bool) (matchers []matcher) {
	relative := parseIgnoreRules(f.Path, start, "")
	for _, entry := range entries {
		written, isRead := strings.CutPrefix(strings.TrimSpace(entry), "Read(")
		written = strings.TrimSuffix(written, ")")
		// Whoever wants to confirm every read names no file, and Claude Code asks before each of our tools anyway.
		isBlanket := entry == "Read" || isRead && (written == "" || written == "*")
		if isBlanket {
			written, isRead = "*", denies
		}
		if !isRead {
			continue
		}
		rules, written := relative, disk.PatternOf(written)
		if base, pattern, anchored := f.claudeAnchor(start, written); anchored {
			rules, written = parseIgnoreRules(f.Path, base, ""), pattern
			matchers = append(matchers, matcherOf(rules))
		} else {
			written = claudeRelative(written)
		}
		addRule(rules, f.Path, entry, written)
	}
	return append(matchers, matcherOf(relative))
}

// addRule adds a pattern that stands in no ignore file, so that "#" starts no comment.
func addRule(rules *gitignore.File, source, entry, pattern string) {
	if strings.HasPrefix(pattern, "#") {
		pattern = `\` + pattern
	}
	rules.Add(source, entry, pattern)
}

// claudeRelative gives a relative pattern the syntax of .gitignore. Claude Code reads both "./a"
// and "a/**" as "a", which matches at any depth, and below which nothing can be excepted.
func claudeRelative(written string) string {
	return cmp.Or(strings.TrimSuffix(strings.TrimPrefix(written, "./"), "/**"), "*")
}

// claudeAnchor returns the folder that "//a" (absolute), "~/a", "/a" (the project) or "../a" starts from, and the pattern below it.
func (f *ruleFile) claudeAnchor(start, written string) (base, pattern string, anchored bool) {
	var absolute string
	switch {
	case strings.HasPrefix(written, "~/"):
		absolute = slashed(f.caller.Home()) + written[len("~/"):]
	case strings.HasPrefix(written, "//") && runtime.GOOS == "windows":
		// Claude Code writes C:\a as //c/a.
		drive, rest, _ := strings.Cut(written[len("//"):], "/")
		absolute = strings.ToUpper(drive) + ":/" + rest
	case strings.HasPrefix(written, "//"):
		absolute = written[len("/"):]
	case strings.HasPrefix(written, "../"):
		absolute = path.Join(start, written)
	default:
		return start, written, strings.HasPrefix(written, "/")
	}
	base, pattern = splitAbsolute(absolute)
	return base, "/" + pattern, true
}

// splitAbsolute parts a pattern at its last slash before any wildcard.
// Paths are judged with their symlinks followed, so the folder that the pattern spells must be too.
func splitAbsolute(pattern string) (folder, rest string) {
	folder, rest = doublestar.SplitPattern(strings.TrimSuffix(pattern, "/"))
	return slashed(disk.RealPathAsFarAsExists(filepath.FromSlash(folder))), rest
}

// salvageList finds the strings of a named list in text that is not JSON.
func salvageList(text, name string) (entries []string) {
	_, list, _ := strings.Cut(text, `"`+name+`"`)
	for _, quoted := range regexp.MustCompile(`"[^"\n]*"\s*:?`).FindAllString(list, -1) {
		if strings.HasSuffix(quoted, ":") {
			break // The next key has begun.
		}
		entries = append(entries, strings.Trim(strings.TrimSpace(quoted), `"`))
	}
	return entries
}
