package restrict

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/internal/gitignore"
)

func geminiSources(c Caller) []userSource {
	system := bySystem("/etc/gemini-cli", "/Library/Application Support/GeminiCli", `C:\ProgramData\gemini-cli`)
	user := filepath.Join(c.path("GEMINI_CLI_HOME", "."), ".gemini")
	all := []userSource{
		{system, []string{"settings.json", "system-defaults.json"}, parseGeminiSettings},
		fileSource(c.path("GEMINI_CLI_SYSTEM_SETTINGS_PATH", ""), parseGeminiSettings),
		fileSource(c.path("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", ""), parseGeminiSettings),
		{user, []string{"settings.json"}, parseGeminiSettings},
	}
	if c.Agent == Gemini {
		for _, dir := range []string{system, user} {
			all = append(all, userSource{filepath.Join(dir, "policies"), []string{"*.toml"}, parseGeminiPolicy})
		}
	}
	return all
}

// trimLines drops the white space around each line, as Gemini CLI does and git does not.
func trimLines(text string) string {
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		trimmed.WriteString(strings.TrimSpace(line) + "\n")
	}
	return trimmed.String()
}

func parseGeminiIgnore(f *ruleFile) ([]matcher, []string) {
	f.ignores, f.hidesNames = parseIgnoreRules(f.Path, f.dir, trimLines(f.Text)), true
	return []matcher{matcherOf(f.ignores)}, nil
}

// parseGeminiSettings reads the further ignore files that the settings name, and whether git's count.
func parseGeminiSettings(f *ruleFile) (matchers []matcher, problems []string) {
	var settings struct {
		Context struct {
			FileFiltering struct {
				CustomIgnoreFilePaths []string
				RespectGitIgnore      *bool
			}
		}
	}
	if err := decodeJSON(f.Text, &settings); err != nil {
		return f.invalid(err, "customIgnoreFilePaths")
	}
	f.heedsGit, f.hidesNames = settings.Context.FileFiltering.RespectGitIgnore, true
	for _, start := range f.starts {
		for _, name := range settings.Context.FileFiltering.CustomIgnoreFilePaths {
			included := f.include(filepath.Join(start, name))
			if included.Err != nil {
				return f.withholdAll(included.Err)
			}
			matchers = append(matchers, matcherOf(parseIgnoreRules(included.Path, start, trimLines(included.Text))))
		}
	}
	return matchers, problems
}

// parseGitIgnore reads a file of git's for [folder.ignoredByGit], which judges by all such files together.
func parseGitIgnore(f *ruleFile) ([]matcher, []string) {
	f.ignores = parseIgnoreRules(f.Path, f.dir, trimLines(f.Text))
	return nil, nil
}

// ignoredByGit names the rule of git's by which Gemini CLI refuses a file in this folder. Unlike git, it does so for a tracked file too.
func (f *folder) ignoredByGit(abs string) string {
	var files, exceptions []*gitignore.File
	var top *folder
	heeds, waived := false, false
	for at := f; at != nil; at = at.parent {
		for _, file := range slices.Backward(at.files) {
			if file.heedsGit != nil {
				heeds, waived = heeds || *file.heedsGit, waived || !*file.heedsGit
			}
			switch {
			case file.ignores == nil || top != nil:
			case filepath.Base(file.Path) == ".geminiignore":
				exceptions = append(exceptions, file.ignores)
			case !file.hidesNames:
				files = append(files, file.ignores)
			}
		}
		// A repository inside the root has the rules above it too.
		if at.isTop && top == nil && !at.belowRoot {
			top = at
		}
	}
	if top == nil || waived && !heeds {
		return ""
	}
	slices.Reverse(files)
	if rule := gitignore.Excluding(append(files, exceptions...), len(norm.NFC.String(top.dir)), norm.NFC.String(abs)); rule != nil {
		return "the rule " + rule.String() + ", as Gemini CLI reads nothing that git ignores"
	}
	return ""
}

// parseGeminiPolicy reads the rules of the policy engine for read_file. Their patterns are about the tool's arguments, as JSON.
func parseGeminiPolicy(f *ruleFile) ([]matcher, []string) {
	type rule struct {
		ToolName, Decision any
		ArgsPattern        string
		Priority           int
		pattern            *regexp.Regexp
	}
	var policy struct{ Rule []rule }
	if err := toml.Unmarshal([]byte(f.Text), &policy); err != nil {
		return f.invalid(err, "read_file")
	}
	var rules []rule
	for _, r := range policy.Rule {
		if names, _ := r.ToolName.([]any); r.ToolName != "read_file" && !slices.Contains(names, any("read_file")) {
			continue
		}
		var err error
		if r.pattern, err = regexp.Compile(r.ArgsPattern); err != nil {
			return f.withholdAll(err)
		}
		rules = append(rules, r)
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(b.Priority, a.Priority) })
	start := f.starts[len(f.starts)-1]
	return []matcher{func(abs string) string {
		for _, spelling := range []string{abs, strings.TrimPrefix(abs, start)} {
			arguments, _ := json.Marshal(map[string]string{"file_path": spelling}) // Strings always encode.
			at := slices.IndexFunc(rules, func(r rule) bool { return r.pattern.Match(arguments) })
			if at >= 0 && rules[at].Decision != "allow" {
				return fmt.Sprintf("the policy %s for read_file (%s)", rules[at].ArgsPattern, f.Path)
			}
		}
		return ""
	}}, nil
}
