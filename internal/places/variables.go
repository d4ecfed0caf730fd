package places

import "os"

// OwnVariables are the environment variables that move the places of mentionls.
var OwnVariables = []string{HomeVariable, "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"}

// AgentVariables are those that move or hold the settings of the coding agents, and with them the rules for what may be read.
var AgentVariables = []string{
	"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
	"OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION", "XDG_CONFIG_HOME",
}

// CallerEnv returns the part of this process's environment from which a daemon finds the rules that bind it.
func CallerEnv() []string {
	home, _ := os.UserHomeDir() // Without one, the daemon's own serves.
	env := []string{"HOME=" + home}
	for _, name := range AgentVariables {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}
