package disk

import (
	"path/filepath"
	"strings"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/secret"
)

// Rules are the restrictions that files in and above the root state.
type Rules interface {
	// Restriction names the rule, and its file, that withholds the content at a path, or returns "".
	Restriction(path string) string
	// LinkRestriction is Restriction for the rules that also withhold what a link at the path leads to.
	LinkRestriction(path string) string
	// Expire has the files looked at again before they are next relied on.
	Expire()
}

// noRules is the rules of a door that heeds no file.
type noRules struct{}

func (noRules) Restriction(string) string     { return "" }
func (noRules) LinkRestriction(string) string { return "" }
func (noRules) Expire()                       {}

// RulesIn returns the rules for a door to one of this door's folders. It withholds whatever this one does.
func (d *Disk) RulesIn(folder string) Rules {
	return folderRules{d, strings.TrimPrefix(folder+"/", "/")}
}

type folderRules struct {
	outer  *Disk
	prefix string
}

func (r folderRules) Restriction(path string) string     { return r.outer.Restriction(r.prefix + path) }
func (r folderRules) LinkRestriction(path string) string { return r.Restriction(path) }
func (r folderRules) Expire()                            { r.outer.Expire() }

// policy decides whose content is withheld.
type policy struct {
	restrict, allow Globs
	rules           Rules
	// folder is the root's own name in lower case, with a slash, since a rule may name a file's folder.
	folder    string
	inPrivate bool
	aliases   atomic.Pointer[[]alias]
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
		folder: Canonical(filepath.Base(root)) + "/", inPrivate: IsPrivate(filepath.Base(root)),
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
		pattern, err := glob.Compile(Canonical(PatternOf(text)))
		if err != nil {
			pattern, _ = glob.Compile(glob.Escape(Canonical(text)))
		}
		globs[i] = writtenGlob{text, pattern}
	}
	return globs
}

// Match returns the first glob that matches a path, as it was written.
func (globs Globs) Match(path string) (string, bool) {
	if len(globs) > 0 {
		path = Canonical(path)
	}
	for _, g := range globs {
		if g.pattern.Match(path) {
			return g.written, true
		}
	}
	return "", false
}

// Canonical erases the differences that some file system or other ignores.
func Canonical(path string) string { return strings.ToLower(norm.NFC.String(path)) }

// PatternOf returns a rule in the normal form in which paths are matched. A character that could not be
// decoded, as in a file of rules that was saved as Windows-1252, stands for any, so that the rule still holds.
func PatternOf(written string) string {
	return strings.ReplaceAll(norm.NFC.String(written), "\ufffd", "*")
}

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
	if rule := p.ruleFor(path, p.rules.Restriction); rule != "" {
		return rule
	}
	if what := p.kindOfSecret(path); what != "" && !isPublic(path) {
		return builtInRule + what
	}
	return p.aliasRestriction(path, isPublic)
}

const builtInRule = "the built-in rule for "

// ruleFor names the rule of the tree's files, or of the user's config, that withholds a path.
func (p *policy) ruleFor(path string, ofFiles func(string) string) string {
	if rule := ofFiles(path); rule != "" {
		return rule
	}
	if written, ok := p.restrict.Match(path); ok {
		return "the restrict glob " + written + " (your config.toml)"
	}
	return ""
}

func (p *policy) kindOfSecret(path string) string {
	name := plainName(Canonical(path))
	if !strings.Contains(name, "/") {
		name = p.folder + name
	}
	return secret.KindOfFile(name)
}

// VersionControlRule is the restriction of all that a version control system keeps for itself.
const VersionControlRule = "the built-in rule for .git and its like"

// InVersionControl reports whether a path is, or is below, such a system's own folder. No allow glob changes that.
func (p *policy) InVersionControl(path string) bool {
	return p.inPrivate || InPrivate(path) || p.rules.Restriction(path+"/HEAD") == VersionControlRule
}

// RestrictionByName names the built-in rule that withholds the file at an absolute path, or the file that it links to, or returns "".
// It serves where no root's own rules can be had, as for ~/.ssh/id_rsa.
func RestrictionByName(abs string) string {
	for _, spelling := range []string{abs, RealPathAsFarAsExists(abs)} {
		if rule := New(filepath.Dir(spelling), Options{}).Restriction(filepath.Base(spelling)); rule != "" {
			return rule
		}
	}
	return ""
}
