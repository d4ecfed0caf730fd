package restrict

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
)

// parseIgnoreRules reads rules that match in any letter case and normal form, since some file systems do.
func parseIgnoreRules(source, dir, text string) *gitignore.File {
	return gitignore.Parse(source, norm.NFC.String(dir), disk.PatternOf(text), true)
}

func matcherOf(rules *gitignore.File) matcher {
	return func(abs string) string {
		if rule := rules.Excludes(norm.NFC.String(abs)); rule != nil {
			return "the rule " + rule.String()
		}
		return ""
	}
}

func (f *ruleFile) ignoreRules(text string) []matcher {
	f.hidesNames = true
	return []matcher{matcherOf(parseIgnoreRules(f.Path, f.dir, text))}
}

func parseIgnoreFile(f *ruleFile) ([]matcher, []string) { return f.ignoreRules(f.Text), nil }

// parseAIExclude follows Gemini Code Assist, for which an empty file closes its whole folder.
func parseAIExclude(f *ruleFile) ([]matcher, []string) {
	return f.ignoreRules(cmp.Or(f.Text, "*")), nil
}

// parseClineIgnore follows Cline, in which "!include FILE" stands for the lines of that file.
func parseClineIgnore(f *ruleFile) (_ []matcher, problems []string) {
	var text strings.Builder
	for line := range strings.Lines(f.Text) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "!include "); ok {
			included := f.include(filepath.Join(f.dir, strings.TrimSpace(name)))
			if included.Err != nil {
				problems = append(problems, fmt.Sprintf("%s includes a file whose rules are not known: %v", f.Path, included.Err))
			}
			line = included.Text + "\n"
		}
		text.WriteString(line)
	}
	return f.ignoreRules(text.String()), problems
}
