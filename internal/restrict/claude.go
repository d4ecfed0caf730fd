package restrict

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
)

// claudeSettingsOfUser lists the settings of Claude Code that apply in every project: the user's, and the administrator's.
func claudeSettingsOfUser() []string {
	managed := map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}[runtime.GOOS]
	paths := []string{filepath.Join(cmp.Or(managed, "/etc/claude-code"), "managed-settings.json")}
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return append(paths, filepath.Join(dir, "settings.json"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		return append(paths, filepath.Join(home, ".claude", "settings.json"))
	}
	return paths
}

// parseClaudeSettings reads the Read entries of permissions.deny.
func parseClaudeSettings(f *ruleFile) (matchers []matcher, problems []string) {
	var settings struct{ Permissions struct{ Deny []string } }
	entries := &settings.Permissions.Deny
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(f.Text), "{}")), &settings); err != nil {
		problems = []string{fmt.Sprintf("%s is not valid, so only the deny entries that can be made out apply: %v", f.Path, err)}
		*entries = salvageDenied(f.Text)
	}
	for _, entry := range *entries {
		written, isRead := strings.CutPrefix(strings.TrimSpace(entry), "Read(")
		if entry == "Read" {
			written, isRead = "*", true
		}
		if isRead {
			base, pattern := claudePattern(f.dir, strings.TrimSuffix(written, ")"))
			rules := gitignore.Parse(f.Path, norm.NFC.String(base), "", true)
			rules.Add(f.Path, entry, norm.NFC.String(pattern))
			matchers = append(matchers, matcherOf(rules))
		}
	}
	return matchers, problems
}

// salvageDenied finds the strings of the deny list in text that is not JSON.
func salvageDenied(text string) (entries []string) {
	_, list, _ := strings.Cut(text, `"deny"`)
	for _, quoted := range regexp.MustCompile(`"[^"\n]*"\s*:?`).FindAllString(list, -1) {
		if strings.HasSuffix(quoted, ":") {
			break // The next key has begun.
		}
		entries = append(entries, strings.Trim(strings.TrimSpace(quoted), `"`))
	}
	return entries
}

// claudePattern returns the folder that a Read entry starts from, and its pattern in the syntax of .gitignore.
// "//a" is absolute, "~/a" is in the home folder, and "/a" and "./a" are in the project. A bare name is at any depth.
func claudePattern(project, written string) (base, pattern string) {
	absolute, isAbsolute := strings.CutPrefix(written, "//")
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		home, _ := os.UserHomeDir()
		absolute, isAbsolute = slashed(home)+rest, true
	} else if isAbsolute && runtime.GOOS == "windows" {
		// Claude Code writes C:\a as //c/a.
		absolute = strings.Replace(strings.ToUpper(absolute[:min(1, len(absolute))])+absolute[min(1, len(absolute)):], "/", ":/", 1)
	} else if isAbsolute {
		absolute = "/" + absolute
	} else if strings.HasPrefix(written, "../") {
		absolute, isAbsolute = path.Join(project, written), true
	}
	if isAbsolute {
		// Paths are judged with their symlinks followed, so the folder that the pattern spells must be too.
		literal, rest := doublestar.SplitPattern(strings.TrimSuffix(absolute, "/"))
		if resolved, err := disk.RealPath(literal); err == nil {
			literal = resolved
		}
		return slashed(literal), "/" + rest
	}
	if folder, ok := strings.CutSuffix(written, "/**"); ok && folder != "." && folder != "" && !strings.Contains(folder, "/") {
		return project, "**/" + written // As a deny entry, "secrets/**" closes a folder of that name at any depth.
	}
	if strings.HasPrefix(written, "./") {
		return project, written[1:]
	}
	return project, written
}
