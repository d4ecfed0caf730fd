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

// spokenOf returns the symbols that the prompt names, and then those of whose words it has more than half.
func (s *selection) spokenOf(symbols []index.Symbol) []index.Symbol {
	// Stemming is slow, and most names do not hold even the start of one of the prompt's words.
	// Stemming may change a word's last letter, as from "try" to "tri", and a word may have only two.
	starts := map[string]bool{}
	for word := range s.words {
		starts[word[:min(len(word), max(len(word)-1, 2), 3)]] = true
	}
	mayHoldWord := func(name string) bool {
		name = strings.ToLower(name)
		for i := range len(name) - 1 {
			if starts[name[i:i+2]] || starts[name[i:min(i+3, len(name))]] {
				return true
			}
		}
		return false
	}
	share := func(symbol index.Symbol) float64 {
		if s.words[strings.ToLower(symbol.Name)] && len(symbol.Name) > 2 {
			return 2
		}
		if !mayHoldWord(symbol.Name) {
			return 0
		}
		parts, found := wordsOf(symbol.Name), 0.0
		for _, word := range parts {
			if s.words[word] {
				found++
			}
		}
		return found / float64(max(len(parts), 1))
	}
	spoken := slices.DeleteFunc(slices.Clone(symbols), func(symbol index.Symbol) bool { return share(symbol) <= 0.5 })
	slices.SortStableFunc(spoken, func(a, b index.Symbol) int { return cmp.Compare(share(b), share(a)) })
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

// promptWords returns the names in a prompt, and the stems of their words. The mentions' own paths do not count.
func promptWords(prompt string, mentions []capabilities.Mention) map[string]bool {
	// Of a pasted log, the start and the end are what the writer typed.
	const maxBytes, maxMentions = 8 << 10, 200
	if len(prompt) > 2*maxBytes {
		prompt = prompt[:maxBytes] + " " + prompt[len(prompt)-maxBytes:]
	}
	for _, m := range mentions[:min(len(mentions), maxMentions)] {
		prompt = strings.Replace(prompt, m.Text, " ", 1)
	}
	words := map[string]bool{}
	for _, name := range identifier().FindAllString(prompt, -1) {
		words[name], words[strings.ToLower(name)] = true, true
		for _, word := range wordsOf(name) {
			words[word] = true
		}
	}
	return words
}
