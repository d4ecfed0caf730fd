package disk

import (
	"path"
	"slices"
	"strings"
)

// alias is a symlink whose name may be restricted, and the path inside the root that it leads to.
type alias struct{ link, target string }

// SetLinks tells the door of the tree's symlinks, so that the file behind a restricted name, as
// in .env -> envs/dev, is restricted too. It reports whether that changes what is restricted.
func (d *Disk) SetLinks(links []string) (changed bool) {
	var aliases []alias
	for _, link := range links {
		// A link with a hidden name is always kept: a folder such as .aws is not restricted, but some names in it are.
		if !strings.HasPrefix(path.Base(link), ".") && d.linkRestriction(link) == "" && d.linkRestriction(link+"/*") == "" {
			continue
		}
		if target, err := d.Real(link); err == nil && target != "" && !strings.HasPrefix(link, target+"/") {
			aliases = append(aliases, alias{link, target})
		}
	}
	before := d.aliases.Swap(&aliases)
	return before == nil && aliases != nil || before != nil && !slices.Equal(*before, aliases)
}

func (p *policy) linkRestriction(link string) string {
	if p.Allowed(link) {
		return ""
	}
	if what := p.kindOfSecret(link); what != "" {
		return builtInRule + what
	}
	return p.ruleFor(link, p.rules.LinkRestriction)
}

// aliasRestriction names the rule that withholds a file under another of its names.
func (p *policy) aliasRestriction(file string, isPublic func(string) bool) string {
	aliases := p.aliases.Load()
	if aliases == nil {
		return ""
	}
	for _, a := range *aliases {
		if below, ok := strings.CutPrefix(file, a.target); ok && (below == "" || below[0] == '/') {
			if rule := p.linkRestriction(a.link + below); rule != "" && !isPublic(file) {
				return rule + ", because " + a.link + " links to it"
			}
		}
	}
	return ""
}
