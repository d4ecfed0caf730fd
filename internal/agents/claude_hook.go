package agents

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/mentionls/mentionls/capabilities"
	plugins "github.com/mentionls/mentionls/editors/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/setup"
)

// Claude Code has two ways in. Our plugin's module can refuse a file that Claude Code would attach, and sees the draft.
// Where modules are off, plain hooks serve: they can only add, or stop the whole prompt.
var (
	claudeModuleRoom = hook.Room{Pieces: 2, Size: 99_000}
	// Each further plain hook is one more process at every Enter.
	claudePlainRoom = hook.Room{Pieces: 4, Size: 9_900}
)

func claudePlainHooks(site setup.Site) (hooks []setup.Entry) {
	notice := hook.StandardNotice(setup.DidNotRun)
	for part := 1; part <= claudePlainRoom.Pieces; part++ {
		hooks = append(hooks, site.PromptHook(setup.PromptHook{
			Event: "UserPromptSubmit", Part: part, Notice: notice, Fields: setup.Object{"timeout": setup.HookSeconds},
			// The module sets this variable for a prompt that it has dealt with.
			Unless: `[ "${MENTIONLS_MODULE-mentionls}" = "$CLAUDE_CODE_SESSION_ID" ]`,
		}))
		notice = setup.Object{}
	}
	return hooks
}

func claudePlugin(site setup.Site) []setup.File {
	const folder = "skills/mentionls/"
	manifest := site.Plugin(folder+".claude-plugin/plugin.json", plugins.ClaudeManifest)
	manifest.Generated = []string{filepath.Join(site.Dir, folder, "tsconfig.json"), filepath.Join(site.Dir, folder, ".claude-plugin", "types")}
	return []setup.File{site.Plugin(folder+"hooks/register.ts", plugins.ClaudeModule), site.Plugin(folder+"hooks/hooks.json", plugins.ClaudeHooks), manifest}
}

// claudeEvent is what the module sends.
type claudeEvent struct {
	// Event is submit, mention or draft. It is empty for a plain hook.
	Event              string
	Cwd, Session, Text string
	// Origin says who wrote the prompt.
	Origin string
	// These describe a file that Claude Code is about to read.
	Mention, Path string
	Offset, Limit int
	// Alone says that no submit event holds this mention, as for one in the text of a command.
	Alone bool
	// Queued says that the prompt was sent during a turn, and Refused lists the mentions that Claude Code was kept from reading.
	Queued  bool
	Refused []string
}

func answerClaude(call hook.Call) any {
	var event claudeEvent
	_ = call.Decode(&event) // The plain hook reports what cannot be read.
	switch event.Event {
	case "":
		return hook.Standard(call, "UserPromptSubmit", func(event hook.Event) hook.Prompt {
			return claudePrompt(event.Prompt.Value, event.Cwd, event.Source, true)
		})
	case "submit":
		prompt := claudePrompt(event.Text, event.Cwd, event.Origin, false)
		for i, own := range prompt.Own {
			prompt.Own[i].Unread = event.Queued || slices.ContainsFunc(event.Refused, func(text string) bool { return claudeMention(text) == own.Mention })
		}
		outcome := call.Submit(prompt)
		return hook.PluginReply{Context: outcome.Pieces, Receipt: outcome.Receipt}
	case "mention":
		return judgeClaudeMention(call, event)
	case "draft":
		_ = call.Draft(event.Cwd, event.Session, event.Text) // The popup does without, and Enter reports a workspace that fails.
	}
	return hook.PluginReply{}
}

// claudeAuthors are the origins of the prompts that the user wrote. Others come from a task, another session or a chat service.
var claudeAuthors = []string{"", "user", "composer", "bridge", "sdk", "scheduled-trigger", "schedule_wakeup", "loop_wakeup"}

// claudeSubagent matches what Claude Code's popup inserts for one of its subagents.
var claudeSubagent = lazy.Pattern(`@"[^"\n]+ \(agent\)"`)

func claudePrompt(text, dir, origin string, isPlain bool) hook.Prompt {
	text = claudeSubagent().ReplaceAllString(text, "")
	prompt := hook.Prompt{Dir: dir, Text: text, Room: claudeModuleRoom, JudgeOnly: !slices.Contains(claudeAuthors, origin)}
	if isPlain {
		prompt.Room = claudePlainRoom
	}
	seen := map[string]bool{}
	for _, live := range scanClaude(text) {
		if !seen[live.Text] && statFrom(dir, live.Paths[0]) != nil {
			own := capabilities.OwnAttachment{Path: live.Paths[0], Range: claudeRange(live.Text), Mention: claudeMention(live.Text), Fixed: isPlain}
			prompt.Own = append(prompt.Own, own)
		}
		seen[live.Text] = true
	}
	return prompt
}

// judgeClaudeMention gives the verdict that the submit event comes to as well. That event brings what stands in for a dropped file.
func judgeClaudeMention(call hook.Call, event claudeEvent) hook.PluginReply {
	own := capabilities.OwnAttachment{Path: event.Path, Mention: claudeMention(event.Mention)}
	if event.Offset > 0 {
		own.Range = &capabilities.Range{StartLine: event.Offset, EndLine: event.Offset + max(event.Limit, 1) - 1}
	}
	if statFrom(event.Cwd, event.Path) == nil {
		return hook.PluginReply{}
	}
	outcome := call.Submit(hook.Prompt{
		Dir: event.Cwd, Text: own.Mention, Own: []capabilities.OwnAttachment{own}, JudgeOnly: !event.Alone, IsRepeat: true, Room: claudeModuleRoom,
	})
	switch {
	case outcome.Own[0].Status == capabilities.StatusLeft && (!event.Queued || isMedia(event.Path)):
		return hook.PluginReply{}
	case event.Alone:
		return hook.PluginReply{Drop: []string{event.Path}, Context: outcome.Pieces, Receipt: outcome.Receipt}
	}
	return hook.PluginReply{Drop: []string{event.Path}}
}

// claudeMention writes a mention again, from its text without the @ and the quotes.
func claudeMention(text string) string { return "@" + dialect.QuoteIfNeeded(text) }

var claudeLinePattern = lazy.Pattern(`^[^#]+#L(\d{1,9})(?:-(\d{1,9}))?(?:#[^#]*)?$`)

// claudeRange returns the lines that Claude Code reads for a mention, or nil for all.
func claudeRange(text string) *capabilities.Range {
	match := claudeLinePattern().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	start, _ := strconv.Atoi(match[1])
	end, _ := strconv.Atoi(match[2]) // With no end, the start is the one line.
	return &capabilities.Range{StartLine: max(start, 1), EndLine: max(start, end, 1)}
}
