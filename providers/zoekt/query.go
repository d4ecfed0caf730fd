package zoekt

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/lazy"
)

// This file writes the queries. Nobody's text enters one except through atom, which makes it a single term.
// A query only has to find the files that may matter, since they are matched and ranked again here.

// atom returns the term that looks for a pattern in a field.
func atom(field, pattern string) string {
	return field + `:"` + escapes.Replace(strings.ToValidUTF8(pattern, "\ufffd")) + `"`
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// anyOf joins terms. Zoekt takes a bracket for a part of a pattern unless a space follows it.
func anyOf(terms ...string) string { return "( " + strings.Join(terms, " or ") + " )" }

func allOf(terms ...string) string { return "( " + strings.Join(terms, " ") + " )" }

// oneOf returns the pattern for any of some texts.
func oneOf(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text)
	}
	return "(?:" + strings.Join(quoted, "|") + ")"
}

func inRepositories(names ...string) string { return atom("r", "^"+oneOf(names)+"$") }

// filesCalled finds the files at some paths, and every file of rules.
func filesCalled(paths ...string) string {
	terms := []string{atom("f", "(?:^|/)"+oneOf(agents.RuleFiles())+"$")}
	if len(paths) > 0 {
		terms = append(terms, atom("f", "^"+oneOf(paths)+"$"))
	}
	return anyOf(terms...) + " case:yes"
}

// inPath finds the files that have a text in their own names, or in their repository's.
func inPath(text string) string {
	return anyOf(atom("r", "(?i)"+regexp.QuoteMeta(text)), atom("f", regexp.QuoteMeta(text)))
}

const (
	// minTerm is the length of Zoekt's trigrams. For a shorter text it reads every name.
	minTerm  = 3
	maxTerms = 8
)

// namesLike finds the files whose paths hold each part of a text, or is empty if the text is too short to ask for.
func namesLike(text string) string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return utf8.RuneCountInString(part) < minTerm })
	if len(parts) == 0 {
		return ""
	}
	parts = parts[max(len(parts)-maxTerms, 0):]
	// By itself, a repository's name would match all its files.
	if len(parts) == 1 {
		return allOf(atom("f", regexp.QuoteMeta(parts[0])))
	}
	var terms []string
	for _, part := range parts {
		terms = append(terms, inPath(part))
	}
	return allOf(terms...)
}

var (
	identifier = lazy.Pattern(`\$*[\pL\pN_]+`)
	// choices matches the parts of a glob that stand for more than one text.
	choices = lazy.Pattern(`\{.*\}|\[.*\]|\\.|[*?/]`)
)

// included finds at least the files that a search's include keeps, or is empty if that may be any.
func included(include string) string {
	var globs []string
	for _, glob := range index.IncludedGlobs(include) {
		var terms []string
		for _, literal := range choices().Split(glob, -1) {
			if strings.Trim(literal, ".") != "" {
				terms = append(terms, inPath(literal))
			}
		}
		if terms == nil {
			return ""
		}
		globs = append(globs, allOf(terms...))
	}
	if globs == nil {
		return ""
	}
	return anyOf(globs...)
}

// ask is one query for the files that a search needs.
type ask struct {
	query string
	// isLoose marks a fallback for the other queries. A search does not count as partial when its answer is cut.
	isLoose bool
	// isOfWords says that the server is to rank the files by BM25.
	isOfWords bool
}

// wholeWord returns the pattern for a text with no letter beside it, as far as RE2 can say that.
func wholeWord(text string) string {
	pattern := regexp.QuoteMeta(text)
	if asciiWord().MatchString(text) {
		return `\b` + pattern + `\b`
	}
	return pattern
}

var asciiWord = lazy.Pattern(`^\w+$`)

// ownName returns the last part of a name that may be qualified.
func ownName(name string) string {
	name = strings.TrimSpace(name)
	if own := name[strings.LastIndexAny(name, ".:#")+1:]; own != "" {
		return own
	}
	return name
}

// definers finds the files that may define a name. Zoekt knows symbols only where it had ctags, and not in every language.
func definers(name string, hasSymbols bool) []ask {
	own := ownName(name)
	return []ask{
		{query: atom("sym", "^"+regexp.QuoteMeta(own)+"$") + " case:no"},
		{query: atom("c", wholeWord(own)) + " case:yes", isLoose: hasSymbols},
	}
}

// asksFor returns the queries for the files that a search has to read.
func asksFor(p capabilities.SearchParams, hasSymbols bool) []ask {
	var words []string
	for _, word := range identifier().FindAllString(p.Query, -1) {
		isWanted := p.Mode == capabilities.ModeAST && word[0] != '$' || p.Mode == capabilities.ModeQ && len(index.Words(word)) > 0
		if term := atom("regex", regexp.QuoteMeta(word)); isWanted && len(word) >= minTerm && len(words) < maxTerms && !slices.Contains(words, term) {
			words = append(words, term)
		}
	}
	switch {
	case p.Mode == capabilities.ModeFiles:
		return []ask{{query: namesLike(p.Query) + " case:no"}}
	case p.Mode == capabilities.ModeDef:
		return definers(p.Query, hasSymbols)
	case p.Mode == capabilities.ModeSym:
		part := regexp.QuoteMeta(ownName(p.Query))
		return []ask{{query: atom("sym", part) + " case:no"}, {query: atom("c", part) + " case:no", isLoose: hasSymbols}}
	case p.Mode == capabilities.ModeRefs:
		return []ask{{query: atom("c", wholeWord(ownName(p.Query))) + " case:yes"}}
	case p.Mode == capabilities.ModeFind, p.Literal, words == nil:
		return []ask{{query: lines(p)}}
	case p.Mode == capabilities.ModeAST:
		return []ask{{query: allOf(words...) + " case:yes"}}
	case len(words) == 1:
		return []ask{{query: words[0] + " case:no"}}
	}
	return []ask{{query: allOf(words...) + " case:no"}, {query: anyOf(words...) + " case:no", isLoose: true, isOfWords: true}}
}

// lines finds the files with a line that matches as in mode find.
func lines(p capabilities.SearchParams) string {
	pattern := p.Query
	if _, err := regexp.Compile(pattern); err != nil || p.Literal {
		pattern = regexp.QuoteMeta(pattern)
	}
	if p.Word && asciiWord().MatchString(p.Query) {
		pattern = wholeWord(p.Query)
	}
	// Zoekt drops a flag such as (?i) from a pattern that is otherwise plain text.
	if p.CaseSensitive && !strings.Contains(pattern, "(?") {
		return atom("c", pattern) + " case:yes"
	}
	return atom("c", pattern) + " case:no"
}
