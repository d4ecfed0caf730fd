package restrict

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
)

// sources is the table of rule files. A new kind is one row here, and one in docs/secrets.md.
var sources = []source{
	{entry: config.RootFile, parse: parseConfig},
	{entry: ".claude", ofAgent: true, inside: []string{"settings.json", "settings.local.json"}, parse: parseClaudeSettings},
	{entry: ".cursorignore", ofAgent: true, parse: parseIgnoreFile},
	{entry: ".geminiignore", ofAgent: true, parse: parseIgnoreFile},
	{entry: ".rooignore", ofAgent: true, parse: parseIgnoreFile},
	{entry: ".clineignore", ofAgent: true, parse: parseClineIgnore},
	{entry: ".aiexclude", ofAgent: true, parse: parseAIExclude},
}

// source is one kind of rule file.
type source struct {
	// entry is its name in a folder. If inside is set, the entry is a folder with those files.
	entry   string
	inside  []string
	ofAgent bool
	parse   parser
}

// parser returns the rules that a file states, and what is wrong with it.
type parser func(file *ruleFile) (matchers []matcher, problems []string)

// matcher names the rule that withholds the file at an absolute path, or returns "".
type matcher func(abs string) string

func (s source) files() []string {
	if s.inside == nil {
		return []string{s.entry}
	}
	names := make([]string, len(s.inside))
	for i, name := range s.inside {
		names[i] = filepath.Join(s.entry, name)
	}
	return names
}

// FileNames lists the paths, from any folder, at which a rule file may be.
func FileNames() (names []string) {
	for _, s := range sources {
		if s.inside == nil {
			names = append(names, s.entry)
		}
		for _, name := range s.inside {
			names = append(names, s.entry+"/"+name)
		}
	}
	return names
}

// IsRuleFile reports whether a change to the file at a path may change what is restricted.
func IsRuleFile(file string) bool {
	dir, name := path.Split(file)
	return slices.ContainsFunc(sources, func(s source) bool {
		return name == s.entry || path.Base(dir) == s.entry && slices.Contains(s.inside, name)
	})
}

// ruleFile is one file, and the rules that are in force because of it.
type ruleFile struct {
	disk.RuleFile
	// dir is the folder that its rules start from.
	dir   string
	parse parser
	// sound holds the rules of the last version that had no fault. They stay in force while it has one.
	matchers, sound []matcher
	problems        []string
	// included holds the files that its rules take in.
	included []*disk.RuleFile
}

func (f *ruleFile) isConfig() bool { return filepath.Base(f.Path) == config.RootFile }

func (f *ruleFile) reload() bool {
	changed := f.Reload()
	for _, included := range f.included {
		changed = included.Reload() || changed
	}
	switch {
	case !changed:
		return false
	case !f.Exists || errors.Is(f.Err, disk.ErrNotRegular):
		f.matchers, f.problems = nil, nil
	case f.Err != nil:
		rule := f.Path + ", which cannot be read"
		f.matchers = []matcher{func(string) string { return rule }}
		f.problems = []string{fmt.Sprintf("all content in %s is withheld until its rules can be read: %v", f.dir, f.Err)}
	default:
		f.matchers, f.problems = f.parse(f)
	}
	if f.problems == nil {
		f.sound = f.matchers
	} else {
		f.matchers = slices.Concat(f.matchers, f.sound)
	}
	return true
}

func (f *ruleFile) match(abs string) string {
	for _, match := range f.matchers {
		if rule := match(abs); rule != "" {
			return rule
		}
	}
	return ""
}

func parseConfig(f *ruleFile) ([]matcher, []string) {
	written, problems := config.Restrictions(f.Path, f.Text)
	globs := disk.CompileGlobs(written)
	return []matcher{func(abs string) string {
		if glob, ok := globs.Match(abs[len(f.dir):]); ok {
			return fmt.Sprintf("the restrict glob %s (%s)", glob, f.Path)
		}
		return ""
	}}, problems
}

// matcherOf matches in any letter case and normal form, since some file systems do.
func matcherOf(rules *gitignore.File) matcher {
	return func(abs string) string {
		if rule := rules.Excludes(norm.NFC.String(abs)); rule != nil {
			return "the rule " + rule.String()
		}
		return ""
	}
}

func (f *ruleFile) ignoreRules(text string) []matcher {
	return []matcher{matcherOf(gitignore.Parse(f.Path, norm.NFC.String(f.dir), norm.NFC.String(text), true))}
}

func parseIgnoreFile(f *ruleFile) ([]matcher, []string) { return f.ignoreRules(f.Text), nil }

// parseAIExclude follows Gemini Code Assist, for which an empty file closes its whole folder.
func parseAIExclude(f *ruleFile) ([]matcher, []string) {
	return f.ignoreRules(cmp.Or(f.Text, "*")), nil
}

// parseClineIgnore follows Cline, in which "!include FILE" stands for the lines of that file.
func parseClineIgnore(f *ruleFile) (_ []matcher, problems []string) {
	var text strings.Builder
	f.included = nil
	for line := range strings.Lines(f.Text) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "!include "); ok {
			included := &disk.RuleFile{Path: filepath.Join(f.dir, strings.TrimSpace(name))}
			if included.Reload(); included.Err != nil {
				problems = append(problems, fmt.Sprintf("%s includes a file whose rules are not known: %v", f.Path, included.Err))
			}
			f.included, line = append(f.included, included), included.Text+"\n"
		}
		text.WriteString(line)
	}
	return f.ignoreRules(text.String()), problems
}
