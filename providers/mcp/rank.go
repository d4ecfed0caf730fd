package mcp

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// rank keeps the resources that match text: by the start of the URI, then by
// label as files do by name, then by having every word somewhere.
func rank(ctx context.Context, all []resource, text string) ([]resource, error) {
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 0 {
		return all, nil
	}
	var exact, byURI, byLabel, byWords []resource
	labels := make([]string, len(all))
	for i, r := range all {
		labels[i] = r.label
		switch {
		case r.uri == text:
			exact = append(exact, r)
		case strings.Contains(text, ":") && strings.HasPrefix(r.uri, text):
			byURI = append(byURI, r)
		case hasAll(strings.ToLower(r.label+" "+r.uri+" "+r.detail), words):
			byWords = append(byWords, r)
		}
	}
	order, err := index.MatchNames(ctx, labels, text)
	for _, i := range order {
		byLabel = append(byLabel, all[i])
	}
	return distinct(slices.Concat(exact, byURI, byLabel, byWords)), err
}

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// distinct keeps the first resource of each URI.
func distinct(all []resource) []resource {
	return view.Distinct(all, func(r resource) string { return r.uri })
}
