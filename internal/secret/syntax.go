package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/filetype"
)

// Syntax is a kind of text. Each masks all that the one before it does, and more.
type Syntax uint8

// The kinds of text.
const (
	// Source is code, where a name is mostly given an expression, and a literal is often made up for a test.
	Source Syntax = iota
	// Prose is a document, a log, or text of no known kind. It quotes both code and settings.
	Prose
	// Settings is a file of configuration or a shell script, where a bare word is a literal.
	Settings
	// Store is a file of settings whose own name says that it holds secrets, such as secrets.yaml.
	Store
)

var (
	settingsLanguages = []string{
		"ini", "json", "toml", "xml", "yaml", "dockerfile", "makefile", "just", "hcl", "terraform",
		"bash", "bat", "fish", "ksh", "powershell", "zsh",
	}
	settingsExtensions = []string{".env", ".vars", ".cnf", ".config", ".service", ".tfvars", ".xcconfig", ".http"}
	// wrappers are the extensions that a template or a copy adds to a name.
	wrappers   = []string{".example", ".sample", ".template", ".tmpl", ".tpl", ".dist", ".j2", ".jinja", ".jinja2", ".erb", ".eex", ".ejs", ".in", ".local", ".bak", ".orig", ".old"}
	storeNames = []string{"secret", "secrets", "credential", "credentials", "creds", "password", "passwords", "token", "auth"}
)

// SyntaxOf returns the kind of text that a file holds, by its path with forward slashes.
func SyntaxOf(file string) Syntax {
	file = strings.ToLower(file)
	name := strings.TrimSuffix(path.Base(file), "~")
	for slices.Contains(wrappers, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	kind, extension := filetype.Of(name), path.Ext(name)
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	isSettings := slices.Contains(settingsLanguages, kind.Language) || slices.Contains(settingsExtensions, extension) ||
		kind.Kind == filetype.Other && (strings.HasPrefix(name, ".") || slices.Contains([]string{"dockerfile", "containerfile", "env"}, stem) || extension == ".dockerfile")
	switch {
	case kind.Purpose == filetype.Generated, kind.Kind == filetype.Image, extension == ".ipynb", kind.Kind == filetype.Code && !isSettings:
		return Source
	case !isSettings:
		return Prose
	case filetype.IsTranslation(file):
		return Prose
	case kind.Kind == filetype.Data && slices.Contains(storeNames, stem):
		return Store
	}
	return Settings
}

// Reach is how many bytes on each side of a stretch of text [Find] must see to find every secret in
// the stretch, unless [MayStartInside] says that it must see further back.
func (s Syntax) Reach() int {
	if s == Source {
		return maxJudged
	}
	// A value may be a secret because of a name, a Kubernetes kind or a diff's heading that stands many lines away.
	return 32 << 10
}

// NeedsWhole reports whether a file of some size is searched whole, whatever stretch of it is read.
// A Kubernetes Secret may be far longer than [Syntax.Reach], and base64 makes it longer still.
func (s Syntax) NeedsWhole(size int64) bool { return s >= Settings && size <= 2*maxObject }

// maxJudged is how many bytes of a token or a line are looked at from one place. That keeps the time linear in any text.
const maxJudged = 2048

// least returns the plainest look that makes a value a secret under a label.
func (s Syntax) least(of label) look {
	switch {
	case of == noLabel:
		return never
	case of == vagueLabel:
		return longKey
	case of == likelyLabel:
		return key
	case s == Source && of == keyLabel:
		return shortKey
	case s == Source:
		return complexPassword
	case s == Prose:
		return mixed
	}
	return words
}
