package agents

import (
	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/restrict"
)

// zed follows Zed's source code, and has not been run.
var zed = agent{
	name: "zed", label: "Zed", clientName: "Zed", instructions: []string{".rules"},
	dialect: &dialect.Traits{
		Name: capabilities.Zed, Agent: "Zed", Lines: dialect.LineForm{Start: "#L", Through: ":"},
		// Zed's agent panel turns this link into a mention when it is pasted.
		Spell: func(file dialect.File, place string) dialect.Written {
			return dialect.Link(file, dialect.URI(file.Abs), place)
		},
	},
	projectRules: []restrict.Source{{Dir: ".zed", Names: []string{"settings.json"}, Parse: parseZedSettings}},
	globalRules: []restrict.Source{
		{At: places.BySystem(zedFolder, zedFolder, places.Place{Default: "AppData/Roaming/Zed"}), Names: []string{"settings.json"}, Parse: parseZedSettings},
	},
	ownRules: []restrict.Source{{
		Origin: "Zed's default", Text: `{"private_files": ["**/.env*", "**/*.pem", "**/*.key", "**/*.cert", "**/*.crt", "**/secrets.yml"]}`, Parse: parseZedSettings,
	}},
}

var zedFolder = places.Place{Variable: "XDG_CONFIG_HOME", Default: ".config", Below: "zed"}

// parseZedSettings reads private_files, which Zed's agent refuses to read.
func parseZedSettings(f *restrict.File) {
	var settings struct {
		PrivateFiles []string `json:"private_files"`
	}
	if f.Decode(restrict.JSON, &settings, "private_files") {
		f.AddGlobs("the private file", settings.PrivateFiles)
	}
}
