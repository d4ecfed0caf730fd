package relevance

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/filetype"
)

// These signals compare the prompt's words with what files hold, and with what they are called.

func text(ctx context.Context, in *input, add addFunc) {
	for _, r := range in.relevant(ctx) {
		add(r.Path, r.Words, "has the prompt's words")
	}
}

func definition(ctx context.Context, in *input, add addFunc) {
	for _, r := range in.relevant(ctx) {
		if r.Defines != "" {
			add(r.Path, 1, "defines "+r.Defines)
		}
	}
}

// name favours a file by the share of its name's words that the prompt has.
// It asks the path table too, so it works before the content index is built, and for an image.
func name(ctx context.Context, in *input, add addFunc) {
	const perWord, minLetters = 20, 3
	files := in.found()
	for _, word := range in.words {
		if len(word) >= minLetters {
			files = append(files, in.namesHolding(ctx, word, perWord)...)
		}
	}
	for _, file := range files {
		if covered := in.coverage(filetype.Title(file)); covered > 0 {
			add(file, covered*covered, "named in the prompt")
		}
	}
}

// wholeName favours a file whose name the prompt spells out, in any naming style. A longer name says more.
func wholeName(_ context.Context, in *input, add addFunc) {
	lower := strings.ToLower(in.text)
	squeezed := strings.NewReplacer("_", "", "-", "", " ", "")
	all := squeezed.Replace(lower)
	for _, file := range in.found() {
		base := strings.ToLower(path.Base(file))
		if strings.Contains(base, ".") && strings.Contains(lower, base) {
			add(file, 1, "named in the prompt")
		} else if stem := squeezed.Replace(strings.ToLower(filetype.Subject(filetype.Title(file)))); len(stem) >= 5 && strings.Contains(all, stem) {
			add(file, min(1, float64(len(stem))/16), "named in the prompt")
		}
	}
}

// folderName favours the files below a folder that the prompt names, and the nearer the folder, the more.
func folderName(_ context.Context, in *input, add addFunc) {
	strengths := map[string]float64{".": 0}
	var of func(dir string) float64
	of = func(dir string) float64 {
		strength, known := strengths[dir]
		if !known {
			covered := in.coverage(path.Base(dir))
			strength = min(1, 0.7*covered*covered+0.6*of(path.Dir(dir)))
			strengths[dir] = strength
		}
		return strength
	}
	for _, file := range in.found() {
		add(file, of(path.Dir(file)), "its folder is named in the prompt")
	}
}

// coverage returns the share of a name's words that the prompt has.
func (in *input) coverage(name string) float64 {
	// Stemming is slow, and most names do not hold even the start of one of the words.
	lower := strings.ToLower(name)
	if !slices.ContainsFunc(in.words, func(word string) bool { return strings.Contains(lower, word[:min(len(word), 4)]) }) {
		return 0
	}
	words := index.Words(name)
	missing := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(in.words, word) })
	return float64(len(words)-len(missing)) / float64(max(len(words), 1))
}

// namesHolding returns the files whose names best hold a text as it stands.
func (in *input) namesHolding(ctx context.Context, text string, limit int) (files []string) {
	query := index.Query{Text: text, Only: index.Literal, Keep: func(e index.Entry) bool { return !e.Folder && !e.Ignored }}
	ranking, err := in.root.Match(ctx, query)
	if err != nil {
		return nil
	}
	// A cancelled match finds nothing, and its scores are not kept.
	matches, _ := ranking.Top(ctx, limit)
	for _, m := range matches {
		files = append(files, m.Path)
	}
	return files
}
