// Package agents holds the plugins that `mentionls init` installs in coding agents. Each only passes its
// agent's events to `mentionls hook`, and applies the reply.
package agents

import _ "embed" // The plugins are part of the program.

// The three files of Claude Code's plugin, pi's extension, and opencode's plugin.
var (
	//go:embed claude/.claude-plugin/plugin.json
	ClaudeManifest string
	//go:embed claude/hooks/hooks.json
	ClaudeHooks string
	//go:embed claude/hooks/register.ts
	ClaudeModule string
	//go:embed pi/mentionls.ts
	Pi string
	//go:embed opencode/mentionls.ts
	Opencode string
)
