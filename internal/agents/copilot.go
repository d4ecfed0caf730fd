package agents

import (
	"path/filepath"

	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/setup"
)

var copilot = agent{
	name: "copilot", label: "Copilot CLI", hook: answerCopilot, authorWords: []string{"github", "swe"},
	instructions: []string{"copilot-instructions.md"},
	folders:      []string{".github/instructions/", ".github/prompts/", ".github/agents/", ".github/chatmodes/", ".github/skills/"},
	setup: setup.Target{
		Programs: []string{"copilot"}, Folder: places.Place{Variable: "COPILOT_HOME", Default: ".copilot"},
		Gives: "mentions arrive at Enter", Files: copilotFiles, Obstacle: copilotObstacle,
	},
}

func copilotFiles(site setup.Site) []setup.File {
	return []setup.File{site.HookFile("hooks/mentionls.json", func(site setup.Site) setup.Object {
		notice := copilotNotice(setup.DidNotRun)
		return setup.Object{"version": 1, "hooks": setup.Object{"userPromptTransformed": []any{setup.Object{
			"type": "command", "timeoutSec": setup.HookSeconds,
			"bash": site.HookCommand(setup.Bourne, notice), "powershell": site.HookCommand(setup.PowerShell, notice),
		}}}}
	})}
}

func copilotObstacle(site setup.Site) string {
	return turnedOff(filepath.Join(site.Dir, "settings.json"), true, "disableAllHooks")
}

func copilotNotice(message string) any { return setup.Object{"type": "progress", "message": message} }

// answerCopilot changes only the text that the model gets. The screen keeps the prompt as typed, and
// Copilot CLI looks for its own mentions there. For those it sends the model a path, and no content.
func answerCopilot(call hook.Call) any {
	var event struct {
		Cwd                       string
		Prompt, TransformedPrompt hook.Text
	}
	err := call.Decode(&event)
	if err == nil && (!event.Prompt.IsSet || !event.TransformedPrompt.IsSet) {
		err = hook.ErrNoPrompt
	}
	if err != nil {
		return copilotNotice(hook.Failed(err).Notice())
	}
	var reply hook.Lines
	outcome := call.Submit(hook.Prompt{Dir: event.Cwd, Text: event.Prompt.Value})
	if outcome.Receipt != "" {
		reply = append(reply, copilotNotice(outcome.Notice()))
	}
	if outcome.Pieces != nil {
		reply = append(reply, setup.Object{"modifiedTransformedPrompt": event.TransformedPrompt.Value + "\n\n" + outcome.Piece(1)})
	}
	return reply
}
