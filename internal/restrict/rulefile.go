package restrict

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
	"github.com/mentionls/mentionls/internal/jsonc"
	"github.com/mentionls/mentionls/internal/places"
)

// Parser reads a file's text, and adds the rules that it states to the file.
type Parser func(file *File)

// Matcher names the rule that withholds the file at an absolute path, or returns "".
type Matcher func(abs string) string

// File is one file of settings, and the rules that are in force because of it.
type File struct {
	disk.RuleFile
	// Dir is the folder that it governs. Starts holds Dir, and the folder below it that the caller was started in.
	Dir    string
	Starts []string
	User   places.User
	Source Source
	// The parser may set these two for an agent that refuses what git ignores. The first turns
	// that on or off. The second holds rules that come after git's, and so can make exceptions.
	RespectsGitIgnore *bool
	AfterGitIgnore    Patterns

	// lastSound holds the rules of the last version that had no fault. They stay in force while the file has one.
	matchers, lastSound []Matcher
	problems            []string
	included            []*disk.RuleFile
	// isIgnoreFile says that the rules hide names. Such a rule may hide a link only to spare an agent a second copy.
	isIgnoreFile bool
	// gitRules holds the rules of one of git's own ignore files.
	gitRules *gitignore.File
}

func (f *File) isConfig() bool { return filepath.Base(f.Path) == config.RootFile }

func (f *File) reload() bool {
	changed := f.Source.Text == "" && f.Reload()
	for _, included := range f.included {
		changed = included.Reload() || changed
	}
	if changed {
		f.apply()
	}
	return changed
}

// apply puts the rules of the file's text in force.
func (f *File) apply() {
	f.matchers, f.problems, f.gitRules, f.RespectsGitIgnore, f.AfterGitIgnore = nil, nil, nil, nil, Patterns{}
	switch {
	case !f.Exists || errors.Is(f.Err, disk.ErrNotRegular):
	case f.Err != nil:
		f.WithholdAll(f.Err)
	default:
		f.included = nil
		f.Source.Parse(f)
	}
	if f.problems == nil {
		f.lastSound = f.matchers
	} else {
		f.matchers = append(f.matchers, f.lastSound...)
	}
}

// Add puts a rule in force.
func (f *File) Add(matcher Matcher) { f.matchers = append(f.matchers, matcher) }

// Reportf tells the user of a fault in the file.
func (f *File) Reportf(format string, args ...any) {
	f.problems = append(f.problems, fmt.Sprintf(format, args...))
}

// WithholdAll closes the file's whole folder, because its rules cannot be known.
func (f *File) WithholdAll(cause error) {
	f.matchers = []Matcher{func(string) string { return f.Path + ", which cannot be read" }}
	f.Reportf("all content in %s is withheld until the rules in %s can be read: %v", f.Dir, f.Path, cause)
}

// Include reads another file, and has this one parsed again whenever that changes.
func (f *File) Include(path string) *disk.RuleFile {
	included := &disk.RuleFile{Path: path}
	included.Reload()
	f.included = append(f.included, included)
	return included
}

func (f *File) match(abs string) string {
	for _, match := range f.matchers {
		if rule := match(abs); rule != "" {
			return rule
		}
	}
	return ""
}

// Decode decodes the file's text with [JSON] or [TOML], and reports whether it is valid. Text
// that is not, and that holds one of the ruleWords, may have a rule about any file, so all are withheld.
func (f *File) Decode(format func(text string, into any) error, into any, ruleWords ...string) bool {
	err := format(f.Text, into)
	switch {
	case err == nil:
	case slices.ContainsFunc(ruleWords, func(word string) bool { return strings.Contains(f.Text, word) }):
		f.WithholdAll(err)
	default:
		f.Reportf("%s is not valid, so its earlier rules stay in force: %v", f.Path, err)
	}
	return err == nil
}

// TOML decodes settings in TOML.
func TOML(text string, into any) error { return toml.Unmarshal([]byte(text), into) }

// JSON decodes settings that may have comments, and commas at the end of their lists.
func JSON(text string, into any) error {
	tree, err := jsonc.Parse(cmp.Or(strings.TrimSpace(text), "{}"))
	if err != nil {
		return err
	}
	tree.Standardize()
	return json.Unmarshal(tree.Pack(), into)
}

// SalvageList finds the strings of a named list in text that is not JSON.
func SalvageList(text, name string) (entries []string) {
	_, list, _ := strings.Cut(text, `"`+name+`"`)
	for _, quoted := range regexp.MustCompile(`"[^"\n]*"\s*:?`).FindAllString(list, -1) {
		if strings.HasSuffix(quoted, ":") {
			break // The next key has begun.
		}
		entries = append(entries, strings.Trim(strings.TrimSpace(quoted), `"`))
	}
	return entries
}

func parseConfig(f *File) {
	written, problems := config.Restrictions(f.Path, f.Text)
	f.AddGlobs("the restrict glob", written)
	f.problems = problems
}
