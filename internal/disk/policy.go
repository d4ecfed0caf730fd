package disk

import (
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/internal/glob"
)

// Rules are the restrictions that files in and above the root state.
type Rules interface {
	// Restriction names the rule, and its file, that withholds the content at a path, or returns "".
	Restriction(path string) string
	// Expire has the files looked at again before they are next relied on.
	Expire()
}

// noRules is the rules of a door that heeds no file.
type noRules struct{}

func (noRules) Restriction(string) string { return "" }
func (noRules) Expire()                   {}

// policy decides whose content is withheld.
type policy struct {
	restrict, allow Globs
	rules           Rules
	// folder is the root's own name in lower case, with a slash, since a rule may name a file's folder.
	folder    string
	inPrivate bool
}

// Globs are the patterns of a restrict or allow key. They ignore letter case and normal form.
type Globs []writtenGlob

type writtenGlob struct {
	written string
	pattern glob.Pattern
}

func newPolicy(root string, options Options) *policy {
	p := &policy{
		restrict: CompileGlobs(options.Restrict), allow: CompileGlobs(options.Allow), rules: options.Rules,
		folder: canonical(filepath.Base(root)) + "/", inPrivate: IsPrivate(filepath.Base(root)),
	}
	if p.rules == nil {
		p.rules = noRules{}
	}
	return p
}

// CompileGlobs compiles patterns. One that is not a glob stands for that very name.
func CompileGlobs(written []string) Globs {
	globs := make(Globs, len(written))
	for i, text := range written {
		pattern, err := glob.Compile(canonical(text))
		if err != nil {
			pattern, _ = glob.Compile(glob.Escape(canonical(text)))
		}
		globs[i] = writtenGlob{text, pattern}
	}
	return globs
}

// Match returns the first glob that matches a path, as it was written.
func (globs Globs) Match(path string) (string, bool) {
	if len(globs) > 0 {
		path = canonical(path)
	}
	for _, g := range globs {
		if g.pattern.Match(path) {
			return g.written, true
		}
	}
	return "", false
}

// canonical erases the differences that some file system or other ignores.
func canonical(path string) string { return strings.ToLower(norm.NFC.String(path)) }

// Expire has the files of rules looked at again before the next decision.
func (p *policy) Expire() { p.rules.Expire() }

// Allowed reports whether the user has lifted all restriction and masking for a path.
func (p *policy) Allowed(path string) bool {
	_, lifted := p.allow.Match(path)
	return lifted
}

// Restricted reports whether the content at path is withheld.
func (d *Disk) Restricted(path string) bool { return d.Restriction(path) != "" }

// Restriction names the rule that withholds the content at path, or returns "".
func (d *Disk) Restriction(path string) string { return d.restriction(path, d.isPublic) }

// RestrictedName is Restricted for other versions of a file than the one on disk, as in a diff.
func (d *Disk) RestrictedName(path string) bool {
	return d.restriction(path, func(string) bool { return false }) != ""
}

func (p *policy) restriction(path string, isPublic func(string) bool) string {
	if p.Allowed(path) {
		return ""
	}
	if p.inPrivate || InPrivate(path) {
		return VersionControlRule
	}
	if rule := p.rules.Restriction(path); rule != "" {
		return rule
	}
	if written, ok := p.restrict.Match(path); ok {
		return "the restrict glob " + written + " (your config.toml)"
	}
	name := canonical(path)
	if !strings.Contains(name, "/") {
		name = p.folder + name
	}
	if what := secretKind(name); what != "" && !isPublic(path) {
		return "the built-in rule for " + what
	}
	return ""
}

// VersionControlRule is the restriction of all that a version control system keeps for itself.
const VersionControlRule = "the built-in rule for .git and its like"

// InVersionControl reports whether a path is, or is below, such a system's own folder. No allow glob changes that.
func (p *policy) InVersionControl(path string) bool {
	return p.inPrivate || InPrivate(path) || p.rules.Restriction(path+"/HEAD") == VersionControlRule
}
