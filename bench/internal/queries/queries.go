// Package queries makes up, from a seed, what people would type to find files of a tree.
// It knows nothing of any picker's scoring.
package queries

import (
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxFitting is how many files a query may describe. Beyond that, a person types on.
	maxFitting = 5
	// drawsPerQuery bounds the search in a tree that has too few files for some way.
	drawsPerQuery = 100
)

// Query is one way of asking for one file.
type Query struct {
	Way, Text, Target string

	write func(file) string
}

// AnsweredBy reports whether the same person would have typed the same for that path.
// Nothing in the query tells such a file from the target, so it is as good an answer.
func (q Query) AnsweredBy(path string) bool { return q.write(parse(path)) == q.Text }

// Rank returns the place of the first answer among paths, counting from 1, or 0 if there is none.
func (q Query) Rank(paths []string) int { return slices.IndexFunc(paths, q.AnsweredBy) + 1 }

// Generate returns up to perWay different queries in each way of asking, for files drawn evenly from paths.
func Generate(paths []string, perWay int, seed uint64) []Query {
	files := make([]file, len(paths))
	for i, p := range paths {
		files[i] = parse(p)
	}
	var all []Query
	for i, way := range ways() {
		r := rand.New(rand.NewPCG(seed, uint64(i)))
		seen := map[string]bool{}
		for draws := 0; len(seen) < perWay && draws < perWay*drawsPerQuery; draws++ {
			target, habit := files[r.IntN(len(files))], way.draw(r)
			text := habit.write(target)
			if text == "" || seen[text] || habit.unusable != nil && habit.unusable(target, files) {
				continue
			}
			seen[text] = true
			all = append(all, Query{way.name, text, target.path, habit.write})
		}
	}
	return all
}

// Ways names the ways of asking, in the order in which they are generated.
func Ways() (names []string) {
	for _, way := range ways() {
		names = append(names, way.name)
	}
	return names
}

// file is a path as a person reads it. All but path and name is in lower case.
type file struct {
	path, name     string
	stem, ext      string
	words, folders []string
}

func parse(p string) file {
	dir, name := path.Split(p)
	ext := path.Ext(name)
	if strings.HasSuffix(name, ".d.ts") {
		ext = ".d.ts"
	}
	stem := strings.TrimSuffix(name, ext)
	folders := strings.FieldsFunc(strings.ToLower(dir), func(r rune) bool { return r == '/' })
	return file{p, name, strings.ToLower(stem), strings.ToLower(ext), splitWords(stem), folders}
}

// splitWords cuts at punctuation and at humps: HTTPServer_v2 is http, server and v2.
func splitWords(stem string) (words []string) {
	for part := range strings.FieldsFuncSeq(stem, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters, start := []rune(part), 0
		for i := 1; i < len(letters); i++ {
			beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || beforeLower) {
				words, start = append(words, strings.ToLower(string(letters[start:i]))), i
			}
		}
		words = append(words, strings.ToLower(string(letters[start:])))
	}
	return words
}

// unfinished reports whether a person would type on: too many files fit what they have typed and are
// not right, or what they have typed is the whole stem of such a file.
func unfinished(files []file, typed string, fits func(*file) bool, right func(file) bool) bool {
	rivals := 0
	for i := range files {
		if f := &files[i]; fits(f) && !right(*f) {
			if rivals++; rivals >= maxFitting || f.stem == typed {
				return true
			}
		}
	}
	return false
}
