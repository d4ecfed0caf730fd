package expand

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/lazy"
)

// This file finds the symbols that a prompt speaks of, which a file that is cut should keep.

// speech is the words of a prompt.
type speech struct {
	words map[string]bool
	// starts holds their first letters. Stemming is slow, and most names do not hold even one of those.
	starts map[string]bool
}

func newSpeech(words map[string]bool) speech {
	s := speech{words, map[string]bool{}}
	for word := range words {
		// Stemming may change a word's last letter, as from "try" to "tri", and a word may have only two.
		s.starts[word[:min(len(word), max(len(word)-1, 2), 3)]] = true
	}
	return s
}

func (s speech) mayHoldWord(name string) bool {
	for i := range len(name) - 1 {
		if s.starts[name[i:i+2]] || s.starts[name[i:min(i+3, len(name))]] {
			return true
		}
	}
	return false
}

// share is 2 for a name that the prompt has, and otherwise the share of the name's words that it has.
func (s speech) share(name string) float64 {
	if len(s.words) == 0 {
		return 0
	}
	lower := strings.ToLower(name)
	if s.words[lower] && len(name) > 2 {
		return 2
	}
	if !s.mayHoldWord(lower) {
		return 0
	}
	parts, found := wordsOf(name), 0.0
	for _, word := range parts {
		if s.words[word] {
			found++
		}
	}
	return found / float64(max(len(parts), 1))
}

// bonusOf returns what a definition gains in a map from the prompt's words.
func (s speech) bonusOf(symbol index.Symbol) float64 {
	switch share := s.share(symbol.Name); {
	case share == 2 && len(wordsOf(symbol.Name)) > 1:
		return namedBonus
	case share > 0.5:
		return spokenBonus
	}
	return 0
}

// spokenOf returns the symbols that the prompt names, and then those of whose words it has more than half.
func (s *selection) spokenOf(symbols []index.Symbol) []index.Symbol {
	share := newSpeech(s.words).share
	spoken := slices.DeleteFunc(slices.Clone(symbols), func(symbol index.Symbol) bool { return share(symbol.Name) <= 0.5 })
	slices.SortStableFunc(spoken, func(a, b index.Symbol) int { return cmp.Compare(share(b.Name), share(a.Name)) })
	return spoken
}

var identifier, identifierPart = lazy.Pattern(`[\pL_][\pL\pN_]*`), lazy.Pattern(`\p{Lu}+\pN*\b|\p{Lu}?\p{Ll}+|\p{Lu}+|\p{Lo}+`)

// wordsOf splits a name into the stems of its words, in lower case.
func wordsOf(name string) []string {
	words := identifierPart().FindAllString(name, -1)
	for i, word := range words {
		stemmed := snowballstem.NewEnv(strings.ToLower(word))
		english.Stem(stemmed)
		words[i] = stemmed.Current()
	}
	return words
}

// proseOf returns what counts of a prompt's words. The mentions' own paths do not.
func proseOf(prompt string, mentions []capabilities.Mention) string {
	// Of a pasted log, the start and the end are what the writer typed.
	const maxBytes, maxMentions = 8 << 10, 200
	if len(prompt) > 2*maxBytes {
		prompt = prompt[:maxBytes] + " " + prompt[len(prompt)-maxBytes:]
	}
	for _, m := range mentions[:min(len(mentions), maxMentions)] {
		prompt = strings.Replace(prompt, m.Text, " ", 1)
	}
	return prompt
}

// wordsIn returns the names in a text, and the stems of their words.
func wordsIn(prose string) map[string]bool {
	words := map[string]bool{}
	for _, name := range identifier().FindAllString(prose, -1) {
		words[name], words[strings.ToLower(name)] = true, true
		for _, word := range wordsOf(name) {
			words[word] = true
		}
	}
	return words
}

// codeNames returns those of a prompt's words that are written as code, such as parseURL or max_size.
func codeNames(words map[string]bool) (names []string) {
	const maxNames = 20
	for word := range words {
		if len(word) > 3 && word != strings.ToUpper(word) && (strings.Contains(word, "_") || word[1:] != strings.ToLower(word[1:])) {
			names = append(names, word)
		}
	}
	// A pasted log is full of names, and means none in particular.
	if len(names) > maxNames {
		return nil
	}
	return names
}

func holdsAny(text string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
}
