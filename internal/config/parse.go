package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/glob"
)

// everything is the restriction that stands in for one that cannot be understood.
const everything = "**"

type parser struct {
	path, text string
	taken      []string
	Settings
}

func parse(path, text string, trusted bool, taken ...string) Settings {
	p := &parser{path: path, text: text, taken: taken}
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		p.salvage(err)
		return p.Settings
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch value := values[key]; {
		case key == "dialect":
			p.readDialect(value)
		case key == "ignore":
			p.Ignore, _ = p.globs(key, value)
		case key == "restrict":
			p.readRestrict(value)
		case key == "encoding":
			p.readEncoding(value)
		case key == "sets":
			p.readSets(value)
		case (key == "allow" || key == "sources" || key == "agent_rules") && !trusted:
			p.fault(key, "%s is refused: only your own config.toml may lift a restriction or name a source", key)
		case key == "allow":
			p.Allow, _ = p.globs(key, value)
		case key == "agent_rules":
			p.readAgentRules(value)
		case key == "sources":
			p.readServers(value)
		default:
			p.fault(key, "%.80q is not a setting; the settings are dialect, encoding, ignore, restrict, sets, allow, agent_rules and sources", key)
		}
	}
	return p.Settings
}

// fault notes a problem with a key. Finding a key's line reads the whole text, so only the first problems get one.
func (p *parser) fault(key, format string, args ...any) {
	const maxLocated = 20
	place := p.path
	if len(p.Problems) < maxLocated {
		place += ":" + strconv.Itoa(p.lineOf(key))
	}
	p.Problems = append(p.Problems, place+": "+fmt.Sprintf(format, args...))
}

// lineOf returns the line where a key first stands, or 1.
func (p *parser) lineOf(key string) int {
	pattern, err := regexp.Compile(`(?m)(^|[\[{.,])[ \t"']*` + regexp.QuoteMeta(key) + `[ \t"']*[=\].]`)
	if err != nil {
		return 1
	}
	at := pattern.FindStringIndex(p.text)
	if at == nil {
		return 1
	}
	return 1 + strings.Count(p.text[:at[1]], "\n")
}

// salvage keeps what it can of the restrictions in a file that is not TOML, and withholds everything where it cannot tell.
func (p *parser) salvage(err error) {
	line := 1
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = located.Position()
	}
	outcome := "only its restrictions apply"
	for _, start := range regexp.MustCompile(`(?m)^[ \t"']*restrict\b["']?`).FindAllStringIndex(p.text, -1) {
		globs, ok := firstValue(p.text[start[1]:])
		p.Restrict = append(p.Restrict, globs...)
		if !ok {
			p.Restrict, outcome = []string{everything}, "all content is withheld"
			break
		}
	}
	p.Problems = []string{fmt.Sprintf("%s:%d: %s; %s until that is mended", p.path, line, strings.TrimPrefix(err.Error(), "toml: "), outcome)}
}

// firstValue reads the list in the fewest whole lines of text, which starts after a key, that parse.
func firstValue(text string) ([]string, bool) {
	const maxLines = 500
	document, count := "key", 0
	for line := range strings.Lines(text) {
		var values map[string]any
		document += line
		if toml.Unmarshal([]byte(document), &values) == nil {
			return stringsOf(values["key"])
		}
		count++
		if count > maxLines {
			break
		}
	}
	return nil, false
}

// stringsOf accepts a list of strings, or one string.
func stringsOf(value any) (texts []string, ok bool) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, element := range list {
		if text, isText := element.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts, len(texts) == len(list)
}

// globs returns the usable globs of a value, and whether the whole value could be understood.
func (p *parser) globs(key string, value any) ([]string, bool) {
	texts, ok := stringsOf(value)
	if !ok {
		p.fault(key, "%s must be a list of globs in quotes", key)
	}
	return slices.DeleteFunc(texts, func(text string) bool {
		_, err := glob.Compile(text)
		switch {
		case slices.Contains(strings.Split(strings.TrimPrefix(text, "!"), "/"), ".."):
			p.fault(key, "the glob %q in %s is refused: it reaches outside the root", text, key)
		case !doublestar.ValidatePattern(text):
			ok = false
			p.fault(key, "%q in %s is not a glob: a bracket or brace is not closed", text, key)
		case err != nil:
			ok = false
			p.fault(key, "in %s, %v", key, err)
		default:
			return text == ""
		}
		return true
	}), ok
}

func (p *parser) readRestrict(value any) {
	globs, understood := p.globs("restrict", value)
	p.Restrict = globs
	if !understood {
		p.Restrict = []string{everything}
		p.Problems[len(p.Problems)-1] += "; all content is withheld until that is mended"
		return
	}
	for _, written := range p.Restrict {
		if meant, why := likelyMeaning(filepath.Dir(p.path), written); why != "" {
			p.Restrict = append(p.Restrict, meant)
			p.fault("restrict", "the glob %#q in restrict %s; %#q is probably meant, and is applied", written, why, meant)
		}
	}
}

// likelyMeaning returns the glob that was probably meant by one that cannot match what its writer had in mind, and why it cannot.
func likelyMeaning(dir, written string) (meant, why string) {
	exists := func(path string) bool { return disk.StampOf(path) != disk.Stamp{} }
	slashed := strings.ReplaceAll(written, `\`, "/")
	below, inDir := strings.CutPrefix(slashed, filepath.ToSlash(dir)+"/")
	literal, _ := doublestar.SplitPattern(slashed)
	switch {
	case strings.TrimSpace(written) != written:
		return strings.TrimSpace(written), "starts or ends with a space"
	case inDir && !exists(filepath.Join(dir, literal)):
		return "/" + below, "is an absolute path, but globs start at the root"
	case regexp.MustCompile(`^(~/|[A-Za-z]:/|/(home|Users|mnt|tmp|var|srv|opt|root)/)`).MatchString(slashed) && !exists(filepath.Join(dir, literal)):
		return strings.TrimPrefix(path.Base(literal)+slashed[len(literal):], "~/"), "is an absolute path, but globs start at the root"
	case regexp.MustCompile(`\\[^\[\]{}\\]`).MatchString(written) && !exists(filepath.Join(dir, strings.ReplaceAll(written, `\`, ""))):
		return slashed, "has a backslash, which escapes and does not separate folders"
	case strings.ContainsAny(written, "[{") && exists(filepath.Join(dir, strings.TrimRight(written, "/*"))):
		name := strings.TrimRight(written, "/*")
		return glob.Escape(name) + written[len(name):], "does not match the file of that name, because its brackets are a choice"
	}
	return "", ""
}

func (p *parser) readEncoding(value any) {
	name := strings.TrimSpace(fmt.Sprint(value))
	if _, err := charset.Named(name); err != nil {
		p.fault("encoding", "%v", err)
		return
	}
	p.Encoding = name
}

func (p *parser) readAgentRules(value any) {
	on, ok := value.(bool)
	if !ok {
		p.fault("agent_rules", "agent_rules must be true or false")
	}
	p.NoAgentRules = ok && !on
}

func (p *parser) readDialect(value any) {
	dialect := capabilities.Dialect(strings.ToLower(strings.TrimSpace(fmt.Sprint(value))))
	if err := dialect.Validate(); err != nil {
		p.fault("dialect", "%v", err)
		return
	}
	p.Dialect = dialect
}

func (p *parser) table(key string, value any) map[string]any {
	table, ok := value.(map[string]any)
	if !ok {
		p.fault(key, "%s must be a table", key)
	}
	return table
}

func (p *parser) readSets(value any) {
	p.Sets = map[string][]string{}
	sets := p.table("sets", value)
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		p.Sets[name], _ = p.globs(name, sets[name])
		// Below [sets] every key belongs to that table, which is easy to overlook.
		if name == "restrict" {
			p.Restrict = append(p.Restrict, p.Sets[name]...)
			p.fault(name, "restrict stands below [sets]; it is applied, but move it above")
		}
	}
}
