package disk

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// policy decides by name alone whose content is withheld.
type policy struct {
	restrict, allow []glob
	inGit           bool // the root is itself a .git folder
}

// glob is a configured pattern. As in an ignore file, one without a slash
// matches at any depth, and a folder stands for all below it.
type glob struct{ written, pattern string }

func newPolicy(root string, restrict, allow []string) *policy {
	return &policy{restrict: compileGlobs(restrict), allow: compileGlobs(allow), inGit: isGit(filepath.Base(root))}
}

func compileGlobs(written []string) []glob {
	globs := make([]glob, len(written))
	for i, text := range written {
		pattern := strings.TrimSuffix(canonical(text), "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		globs[i] = glob{text, pattern}
	}
	return globs
}

func firstMatch(globs []glob, path string) (string, bool) {
	for _, g := range globs {
		for at := path; at != ""; at = at[:max(strings.LastIndexByte(at, '/'), 0)] {
			if doublestar.MatchUnvalidated(g.pattern, at) {
				return g.written, true
			}
		}
	}
	return "", false
}

// canonical erases the differences that some file system or other ignores.
func canonical(path string) string { return strings.ToLower(norm.NFC.String(path)) }

// Restricted reports whether the content at path is withheld for its name.
func (p *policy) Restricted(path string) bool { return p.Restriction(path) != "" }

// Restriction names the rule that withholds the content at path, or returns "".
func (p *policy) Restriction(path string) string {
	path = canonical(path)
	rule := secretRule(plainName(path[strings.LastIndexByte(path, '/')+1:]))
	if p.inGit || hasGitSegment(path) {
		rule = "the built-in rule for .git"
	} else if written, ok := firstMatch(p.restrict, path); ok {
		rule = "the restrict glob " + written
	}
	if rule != "" {
		if _, lifted := firstMatch(p.allow, path); lifted {
			return ""
		}
	}
	return rule
}

// plainName drops what Windows ignores at the end of a name: a stream, dots and spaces.
func plainName(name string) string {
	name, _, _ = strings.Cut(name, "::$")
	return strings.TrimRight(name, ". ")
}

func isGit(name string) bool { return strings.EqualFold(plainName(name), ".git") }

func hasGitSegment(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if len(segment) >= len(".git") && segment[0] == '.' && isGit(segment) {
			return true
		}
	}
	return false
}

// secretRule names the built-in rule that a lower-case name falls under.
func secretRule(name string) string {
	const builtIn = "the built-in rule for "
	// An editor's backup or swap file holds the same secret as its original.
	name = strings.TrimRight(strings.Trim(name, "#"), "~")
	extension := filepath.Ext(name)
	switch {
	case name == ".env", strings.HasPrefix(name, ".env.") && extension != ".example" && extension != ".sample" && extension != ".template":
		return builtIn + ".env files"
	case extension == ".pem", extension == ".key", extension == ".p12", extension == ".pfx", extension == ".ppk", isSSHKey(name, extension):
		return builtIn + "private keys"
	}
	switch name {
	case ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials":
		return builtIn + "credential files"
	}
	return ""
}

// isSSHKey accepts id_rsa, id_ed25519_work and id_rsa.bak, but neither id_rsa.pub nor id_rsa_test.go.
func isSSHKey(name, extension string) bool {
	if extension != "" && extension != ".bak" && extension != ".old" && extension != ".orig" {
		return false
	}
	for _, kind := range [...]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
		if strings.HasPrefix(name, kind) {
			return true
		}
	}
	return false
}
