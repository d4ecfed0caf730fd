package restrict

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mentionls/mentionls/internal/disk"
)

var opencodeNames = []string{"opencode.json", "opencode.jsonc"}

func opencodeSources(c Caller) []userSource {
	return []userSource{
		{bySystem("/etc/opencode", "/Library/Application Support/opencode", `C:\ProgramData\opencode`), opencodeNames, parseOpencodeConfig},
		{filepath.Join(c.path("XDG_CONFIG_HOME", ".config"), "opencode"), append([]string{"config.json"}, opencodeNames...), parseOpencodeConfig},
		{filepath.Join(c.Home(), ".opencode"), opencodeNames, parseOpencodeConfig},
		{c.path("OPENCODE_CONFIG_DIR", ""), opencodeNames, parseOpencodeConfig},
		fileSource(c.path("OPENCODE_CONFIG", ""), parseOpencodeConfig),
	}
}

// inlineSettings are settings that stand in no file.
type inlineSettings struct {
	// name says where they come from.
	name, text string
	parse      parser
}

func opencodeInline(c Caller) (all []inlineSettings) {
	if text := c.getenv("OPENCODE_CONFIG_CONTENT"); text != "" {
		all = append(all, inlineSettings{"OPENCODE_CONFIG_CONTENT", text, parseOpencodeConfig})
	}
	if text := c.getenv("OPENCODE_PERMISSION"); text != "" {
		all = append(all, inlineSettings{"OPENCODE_PERMISSION", `{"permission": ` + text + `}`, parseOpencodeConfig})
	}
	if c.Agent == Opencode {
		const defaults = `{"permission": {"read": {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}}}`
		all = append(all, inlineSettings{"opencode's default", defaults, parseOpencodeConfig})
	}
	return all
}

// opencodeRule is one permission. Of those that match a file, the last decides.
type opencodeRule struct {
	tool, written, action string
	pattern               *regexp.Regexp
}

// opencodeSettings is the part of a config, or of one of its agents, that is about permissions.
type opencodeSettings struct {
	Permission json.RawMessage
	Tools      map[string]bool
}

// parseOpencodeConfig reads what a config permits the read tool of its default agent.
func parseOpencodeConfig(f *ruleFile) ([]matcher, []string) {
	var config struct {
		opencodeSettings
		DefaultAgent string `json:"default_agent"`
		Agent        map[string]opencodeSettings
	}
	if err := decodeJSON(f.Text, &config); err != nil {
		return f.invalid(err, `"deny"`, `"ask"`)
	}
	rules := slices.Concat(config.rules(), config.Agent[cmp.Or(config.DefaultAgent, "build")].rules())
	for i, r := range rules {
		expanded := r.written
		for _, home := range []string{"~/", "$HOME/"} {
			if rest, ok := strings.CutPrefix(expanded, home); ok {
				expanded = slashed(f.caller.Home()) + rest
			}
		}
		rules[i].pattern = wildcard(expanded)
	}
	if rules == nil {
		return nil, nil
	}
	// Patterns count from the top of the work tree. Outside one, opencode counts them from the top of the file system.
	top, _ := disk.TopAround(filepath.Clean(f.dir))
	top, dir := disk.Canonical(slashed(top)), disk.Canonical(f.dir)
	return []matcher{func(abs string) string {
		abs = disk.Canonical(abs)
		matched, inFolder := strings.TrimPrefix(abs, top), strings.TrimPrefix(abs, dir)
		for _, r := range slices.Backward(rules) {
			// What a refusal's writer plainly meant counts too, although opencode would not match it.
			if r.pattern.MatchString(matched) || r.action != "allow" && (r.pattern.MatchString(inFolder) || r.pattern.MatchString(abs)) {
				if !r.binds(f.caller) {
					return ""
				}
				return fmt.Sprintf("the permission %q: %q (%s)", r.written, r.action, f.Path)
			}
		}
		return ""
	}}, nil
}

// binds reports whether a rule keeps a file from a caller. One that is about every tool, or asks before every read, names no file.
func (r opencodeRule) binds(c Caller) bool {
	switch {
	case r.action == "allow":
		return false
	case r.written != "*" || r.tool == "read" && r.action == "deny":
		return true
	}
	// Where opencode asks before every tool, it asks before ours too.
	return c.Agent == Opencode && (r.tool != "*" || r.action == "deny")
}

func (s opencodeSettings) rules() (rules []opencodeRule) {
	if enabled, ok := s.Tools["read"]; ok && !enabled {
		rules = append(rules, opencodeRule{tool: "tools.read", written: "*", action: "deny"})
	}
	permission, _ := hujson.Parse(s.Permission) // It is absent, or was parsed once before.
	for _, tool := range membersOf(permission) {
		if !wildcard(tool.name).MatchString("read") {
			continue
		}
		for _, path := range membersOf(tool.value) {
			if action, ok := path.value.Value.(hujson.Literal); ok {
				rules = append(rules, opencodeRule{tool: tool.name, written: path.name, action: action.String()})
			}
		}
	}
	return rules
}

type member struct {
	name  string
	value hujson.Value
}

// membersOf returns an object's members in order. A string stands for an object that gives it to "*".
func membersOf(value hujson.Value) (members []member) {
	switch object := value.Value.(type) {
	case hujson.Literal:
		return []member{{"*", value}}
	case *hujson.Object:
		for _, m := range object.Members {
			members = append(members, member{m.Name.Value.(hujson.Literal).String(), m.Value})
		}
	}
	return members
}

// wildcard compiles a pattern of opencode's, in which "*" also matches slashes.
func wildcard(written string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(disk.Canonical(disk.PatternOf(strings.ReplaceAll(written, `\`, "/"))))
	return regexp.MustCompile("(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(quoted) + "$")
}
