package restrict

import (
	"path/filepath"
	"runtime"
)

func zedSources(c Caller) []userSource {
	dir := filepath.Join(c.path("XDG_CONFIG_HOME", ".config"), "zed")
	if runtime.GOOS == "windows" {
		dir = filepath.Join(c.Home(), "AppData", "Roaming", "Zed")
	}
	return []userSource{{dir, []string{"settings.json"}, parseZedSettings}}
}

func zedInline(c Caller) []inlineSettings {
	if c.Agent != Zed {
		return nil
	}
	const defaults = `{"private_files": ["**/.env*", "**/*.pem", "**/*.key", "**/*.cert", "**/*.crt", "**/secrets.yml"]}`
	return []inlineSettings{{"Zed's default", defaults, parseZedSettings}}
}

// parseZedSettings reads private_files, which Zed's agent refuses to read.
func parseZedSettings(f *ruleFile) ([]matcher, []string) {
	var settings struct {
		PrivateFiles []string `json:"private_files"`
	}
	if err := decodeJSON(f.Text, &settings); err != nil {
		return f.invalid(err, "private_files")
	}
	return []matcher{f.globMatcher("the private file", settings.PrivateFiles)}, nil
}
