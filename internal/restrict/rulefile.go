package restrict

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
)

// parser returns the rules that a file states, and what is wrong with it.
type parser func(file *ruleFile) (matchers []matcher, problems []string)

// matcher names the rule that withholds the file at an absolute path, or returns "".
type matcher func(abs string) string

// ruleFile is one file, and the rules that are in force because of it.
type ruleFile struct {
	disk.RuleFile
	// dir is the folder that it governs. starts holds that, and the folder below it that the caller was started in.
	dir    string
	starts []string
	caller Caller
	parse  parser
	// inline says that Text came from a variable, which Path names.
	inline bool
	// sound holds the rules of the last version that had no fault. They stay in force while it has one.
	matchers, sound []matcher
	problems        []string
	// included holds the files that its rules take in.
	included []*disk.RuleFile
	// hidesNames says that the rules are those of an ignore file. One may hide a link only to spare an agent a second copy.
	hidesNames bool
	// ignores holds the rules of a .gitignore, and heedsGit what the settings of Gemini CLI say of those.
	ignores  *gitignore.File
	heedsGit *bool
}

func (f *ruleFile) isConfig() bool { return filepath.Base(f.Path) == config.RootFile }

func (f *ruleFile) reload() bool {
	changed := !f.inline && f.Reload()
	for _, included := range f.included {
		changed = included.Reload() || changed
	}
	if changed {
		f.apply()
	}
	return changed
}

// apply puts the rules of the file's text in force.
func (f *ruleFile) apply() {
	f.ignores, f.heedsGit = nil, nil
	switch {
	case !f.Exists || errors.Is(f.Err, disk.ErrNotRegular):
		f.matchers, f.problems = nil, nil
	case f.Err != nil:
		f.matchers, f.problems = f.withholdAll(f.Err)
	default:
		f.included = nil
		f.matchers, f.problems = f.parse(f)
	}
	if f.problems == nil {
		f.sound = f.matchers
	} else {
		f.matchers = slices.Concat(f.matchers, f.sound)
	}
}

func (f *ruleFile) withholdAll(cause error) ([]matcher, []string) {
	rule := f.Path + ", which cannot be read"
	return []matcher{func(string) string { return rule }},
		[]string{fmt.Sprintf("all content in %s is withheld until the rules in %s can be read: %v", f.dir, f.Path, cause)}
}

// invalid is the outcome for settings that cannot be parsed. If they hold one of the words of a rule, it may be about any file.
func (f *ruleFile) invalid(cause error, words ...string) ([]matcher, []string) {
	if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(f.Text, word) }) {
		return f.withholdAll(cause)
	}
	return nil, []string{fmt.Sprintf("%s is not valid, so its earlier rules stay in force: %v", f.Path, cause)}
}

// include reads another file, and has this one parsed again whenever that changes.
func (f *ruleFile) include(path string) *disk.RuleFile {
	included := &disk.RuleFile{Path: path}
	included.Reload()
	f.included = append(f.included, included)
	return included
}

func (f *ruleFile) match(abs string) string {
	for _, match := range f.matchers {
		if rule := match(abs); rule != "" {
			return rule
		}
	}
	return ""
}

// decodeJSON decodes settings that may have comments, and commas at the end of their lists.
func decodeJSON(text string, into any) error {
	plain, err := hujson.Standardize([]byte(cmp.Or(strings.TrimSpace(text), "{}") + "\n"))
	if err != nil {
		// The parser's message goes on to quote the text, which may be a key.
		where, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return fmt.Errorf("it stops being JSON at %s", where)
	}
	return json.Unmarshal(plain, into)
}

func parseConfig(f *ruleFile) ([]matcher, []string) {
	written, problems := config.Restrictions(f.Path, f.Text)
	return []matcher{f.globMatcher("the restrict glob", written)}, problems
}

// globMatcher matches the globs of a config file, which start from its folder.
func (f *ruleFile) globMatcher(what string, written []string) matcher {
	globs := disk.CompileGlobs(written)
	return func(abs string) string {
		if below, inside := strings.CutPrefix(abs, f.dir); inside {
			if glob, ok := globs.Match(below); ok {
				return fmt.Sprintf("%s %s (%s)", what, glob, f.Path)
			}
		}
		return ""
	}
}
