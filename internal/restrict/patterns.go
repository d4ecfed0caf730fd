package restrict

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
	"github.com/mentionls/mentionls/internal/lazy"
)

// Patterns are rules in the syntax of .gitignore. They match in any letter case and normal form, since some file systems do.
type Patterns struct {
	rules  *gitignore.File
	source string
}

// ParsePatterns reads the lines of text, which count from dir. The source is the file that a refusal names.
func ParsePatterns(source, dir, text string) Patterns {
	return Patterns{gitignore.Parse(source, norm.NFC.String(dir), disk.PatternOf(text), true), source}
}

// Add adds a pattern that stands in no ignore file, so "#" starts no comment. A refusal quotes the entry that it came from.
func (p Patterns) Add(entry, pattern string) {
	if strings.HasPrefix(pattern, "#") {
		pattern = `\` + pattern
	}
	p.rules.Add(p.source, entry, pattern)
}

// Match is a [Matcher].
func (p Patterns) Match(abs string) string {
	if rule := p.rules.Excludes(norm.NFC.String(abs)); rule != nil {
		return "the rule " + rule.String()
	}
	return ""
}

// AddIgnoreRules puts the lines of an ignore file in force, and returns them.
func (f *File) AddIgnoreRules(source, dir, text string) Patterns {
	patterns := ParsePatterns(source, dir, text)
	f.isIgnoreFile = true
	f.Add(patterns.Match)
	return patterns
}

// IgnoreFile is the [Parser] of a file that is read as .gitignore is.
func IgnoreFile(f *File) { f.AddIgnoreRules(f.Path, f.Dir, f.Text) }

// TrimLines drops the white space around each line, as some agents do and git does not.
func TrimLines(text string) string {
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		trimmed.WriteString(strings.TrimSpace(line) + "\n")
	}
	return trimmed.String()
}

// parseGitIgnore reads one of git's ignore files for [folder.ignoredByGit], which judges by all of them together.
func parseGitIgnore(f *File) { f.gitRules = ParsePatterns(f.Path, f.Dir, TrimLines(f.Text)).rules }

// ignoredByGit returns the rule by which git ignores a file in this folder, or nil. Unlike git, it makes no exception for a tracked file.
func (f *folder) ignoredByGit(abs string) *gitignore.Rule {
	var files, exceptions []*gitignore.File
	var top *folder
	turnedOn, turnedOff := false, false
	for at := f; at != nil; at = at.parent {
		for _, file := range slices.Backward(at.files) {
			if file.Source.IsCallers && file.RespectsGitIgnore != nil {
				turnedOn, turnedOff = turnedOn || *file.RespectsGitIgnore, turnedOff || !*file.RespectsGitIgnore
			}
			if top == nil && file.gitRules != nil {
				files = append(files, file.gitRules)
			}
			if top == nil && file.Source.IsCallers && file.AfterGitIgnore.rules != nil {
				exceptions = append(exceptions, file.AfterGitIgnore.rules)
			}
		}
		// A repository inside the root has the rules above it too.
		if at.isTop && top == nil && !at.belowRoot {
			top = at
		}
	}
	if top == nil || turnedOff && !turnedOn {
		return nil
	}
	slices.Reverse(files)
	return gitignore.Excluding(append(files, exceptions...), len(norm.NFC.String(top.dir)), norm.NFC.String(abs))
}

// AddGlobs puts globs in force, which count from the file's folder. A refusal starts with the first argument, such as "the private file".
func (f *File) AddGlobs(what string, written []string) {
	globs := disk.CompileGlobs(written)
	f.Add(func(abs string) string {
		if below, inside := strings.CutPrefix(abs, f.Dir); inside {
			if glob, ok := globs.Match(below); ok {
				return fmt.Sprintf("%s %s (%s)", what, glob, f.Path)
			}
		}
		return ""
	})
}

// Wildcard compiles a pattern in which "*" and "?" also match slashes. It matches paths in the form of [disk.Canonical].
func Wildcard(written string) *regexp.Regexp {
	const longerThanAnyPath = 1 << 17
	written = stars().ReplaceAllString(written, "*")
	if len(written) > longerThanAnyPath {
		return regexp.MustCompile(`$.`) // This matches nothing either, and the whole pattern might be too large to compile.
	}
	quoted := regexp.QuoteMeta(disk.Canonical(disk.PatternOf(strings.ReplaceAll(written, `\`, "/"))))
	return regexp.MustCompile("(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(quoted) + "$")
}

var stars = lazy.Pattern(`\*+`)

// SplitAbsolute parts a pattern at its last slash before any wildcard.
// Paths are judged with their symlinks followed, so it follows those of the folder too.
func SplitAbsolute(pattern string) (folder, rest string) {
	folder, rest = doublestar.SplitPattern(strings.TrimSuffix(pattern, "/"))
	return disk.Slashed(disk.RealPathAsFarAsExists(filepath.FromSlash(folder))), rest
}
