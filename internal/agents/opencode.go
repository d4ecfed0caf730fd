package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mentionls/mentionls/capabilities"
	plugins "github.com/mentionls/mentionls/editors/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/setup"
)

var opencode = agent{
	name: "opencode", label: "opencode", clientName: "opencode", folders: usualFolders(".opencode"), isPrompt: isOpencodePrompt,
	dialect: &dialect.Traits{
		Name: capabilities.Opencode, Agent: "opencode", Lines: dialect.LineForm{Start: "#", Through: "-"}, MaxBytes: 50 << 10, MaxLines: opencodeMaxLines,
		// This is what opencode's own picker shows. From a prompt's text, the model gets only the path.
		Spell: func(file dialect.File, place string) dialect.Written {
			return dialect.Written{Text: "@" + dialect.QuoteIfNeeded(file.Path+place)}
		},
	},
	projectRules: []restrict.Source{
		{Dir: ".opencode", Names: opencodeNames, Parse: parseOpencodeConfig},
		{Names: opencodeNames, Parse: parseOpencodeConfig},
	},
	globalRules: []restrict.Source{
		{At: places.Place{Default: opencodeSystem}, Names: opencodeNames, Parse: parseOpencodeConfig},
		{At: opencodeFolder, Names: append([]string{"config.json"}, opencodeNames...), Parse: parseOpencodeConfig},
		{At: places.Place{Default: ".opencode"}, Names: opencodeNames, Parse: parseOpencodeConfig},
		{At: places.Place{Variable: "OPENCODE_CONFIG_DIR"}, Names: opencodeNames, Parse: parseOpencodeConfig},
		{At: places.Place{Variable: "OPENCODE_CONFIG"}, Parse: parseOpencodeConfig},
		{At: places.Place{Variable: "OPENCODE_CONFIG_CONTENT"}, Text: "VALUE", Parse: parseOpencodeConfig},
		{At: places.Place{Variable: "OPENCODE_PERMISSION"}, Text: `{"permission": VALUE}`, Parse: parseOpencodeConfig},
	},
	ownRules: []restrict.Source{{
		Origin: "opencode's default", Text: `{"permission": {"read": {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}}}`, Parse: parseOpencodeConfig,
	}},
	hook: answerOpencode, readsLinks: true,
	setup: setup.Target{Programs: []string{"opencode"}, Folder: opencodeFolder, Files: opencodeFiles, Gives: "mentions arrive at Enter"},
}

const opencodeMaxLines = 2000

var (
	opencodeFolder = places.Place{Variable: "XDG_CONFIG_HOME", Default: ".config", Below: "opencode"}
	opencodeSystem = places.BySystem("/etc/opencode", "/Library/Application Support/opencode", `C:\ProgramData\opencode`)
	opencodeNames  = []string{"opencode.json", "opencode.jsonc"}
)

func opencodeFiles(site setup.Site) []setup.File {
	path := filepath.Join(site.Dir, "opencode.json")
	if _, err := os.Lstat(path + "c"); err == nil {
		path += "c"
	}
	server := site.Server("mcp", "/command/0", setup.Object{"type": "local", "command": []string{site.Program, "mcp"}})
	return []setup.File{{Path: path, Entries: []setup.Entry{server}}, site.Plugin("plugins/mentionls.ts", plugins.Opencode)}
}

// isOpencodePrompt recognises $TMPDIR/MILLISECONDS.md. The editor inherits opencode's $TMPDIR.
func isOpencodePrompt(path string) bool {
	const digitsInMilliseconds = 13
	stem, isMarkdown := strings.CutSuffix(filepath.Base(path), ".md")
	if !isMarkdown || len(stem) != digitsInMilliseconds || strings.Trim(stem, "0123456789") != "" {
		return false
	}
	// A folder that cannot be examined is the same as no other.
	dir, _ := os.Stat(filepath.Dir(path))
	temp, _ := os.Stat(os.TempDir())
	return os.SameFile(dir, temp)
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
func parseOpencodeConfig(f *restrict.File) {
	var config struct {
		opencodeSettings
		DefaultAgent string `json:"default_agent"`
		Agent        map[string]opencodeSettings
	}
	if !f.Decode(restrict.JSON, &config, `"deny"`, `"ask"`) {
		return
	}
	rules := slices.Concat(config.rules(), config.Agent[cmp.Or(config.DefaultAgent, "build")].rules())
	for i, r := range rules {
		if first, rest, ok := strings.Cut(r.written, "/"); ok && (first == "~" || first == "$HOME") {
			r.written = disk.Slashed(f.User.Home) + rest
		}
		rules[i].pattern = restrict.Wildcard(r.written)
	}
	if rules == nil {
		return
	}
	// Patterns count from the top of the work tree. Outside one, opencode counts them from the top of the file system.
	top, _ := disk.TopAround(filepath.Clean(f.Dir))
	top, dir := disk.Canonical(disk.Slashed(top)), disk.Canonical(f.Dir)
	f.Add(func(abs string) string {
		abs = disk.Canonical(abs)
		matched, inFolder := strings.TrimPrefix(abs, top), strings.TrimPrefix(abs, dir)
		for _, r := range slices.Backward(rules) {
			// What a refusal's writer plainly meant counts too, although opencode would not match it.
			if r.pattern.MatchString(matched) || r.action != "allow" && (r.pattern.MatchString(inFolder) || r.pattern.MatchString(abs)) {
				if !r.binds(f.Source.IsCallers) {
					return ""
				}
				return fmt.Sprintf("the permission %q: %q (%s)", r.written, r.action, f.Path)
			}
		}
		return ""
	})
}

// binds reports whether a rule keeps a file from a caller. One that is about every tool, or asks before every read, names no file.
func (r opencodeRule) binds(callerIsOpencode bool) bool {
	switch {
	case r.action == "allow":
		return false
	case r.written != "*" || r.tool == "read" && r.action == "deny":
		return true
	}
	// Where opencode asks before every tool, it asks before ours too.
	return callerIsOpencode && (r.tool != "*" || r.action == "deny")
}

func (s opencodeSettings) rules() (rules []opencodeRule) {
	if enabled, ok := s.Tools["read"]; ok && !enabled {
		rules = append(rules, opencodeRule{tool: "tools.read", written: "*", action: "deny"})
	}
	permission, _ := hujson.Parse(s.Permission) // It is absent, or was parsed once before.
	for _, tool := range opencodeMembers(permission) {
		name := tool.Name.Value.(hujson.Literal).String()
		if !restrict.Wildcard(name).MatchString("read") {
			continue
		}
		for _, path := range opencodeMembers(tool.Value) {
			if action, ok := path.Value.Value.(hujson.Literal); ok {
				rules = append(rules, opencodeRule{tool: name, written: path.Name.Value.(hujson.Literal).String(), action: action.String()})
			}
		}
	}
	return rules
}

// opencodeMembers returns an object's members in order. A string stands for an object that gives it to "*".
func opencodeMembers(value hujson.Value) []hujson.ObjectMember {
	switch object := value.Value.(type) {
	case hujson.Literal:
		return []hujson.ObjectMember{{Name: hujson.Value{Value: hujson.String("*")}, Value: value}}
	case *hujson.Object:
		return object.Members
	}
	return nil
}
