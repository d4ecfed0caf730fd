package main

import (
	"cmp"
	"io/fs"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/questions"
)

// bm25Word splits names too: parseHTTPHeader is parse, HTTPHeader.
var bm25Word = regexp.MustCompile(`[A-Z]*[a-z]+|[A-Z]+|\d+`)

func countWords(text string) (counts map[string]float64, length float64) {
	counts = map[string]float64{}
	for _, word := range bm25Word.FindAllString(text, -1) {
		counts[strings.ToLower(word)]++
		length++
	}
	return counts, length
}

// bm25 answers a tree's prompts by plain BM25 over each file's path and text. It ranks only files of code, which spares it the pages and the data.
func bm25(t *tree) (answers []questions.Answer, err error) {
	const k1, b = 1.2, 0.75
	type document struct {
		path          string
		counts        map[string]float64
		length, score float64
	}
	var documents []*document
	holders, total, files := map[string]float64{}, 0.0, os.DirFS(t.dir)
	err = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !isCode(path) || strings.HasPrefix(path, ".git/") {
			return err
		}
		text, err := fs.ReadFile(files, path)
		d := &document{path: path}
		d.counts, d.length = countWords(path + " " + string(text))
		for word := range d.counts {
			holders[word]++
		}
		documents, total = append(documents, d), total+d.length
		return err
	})
	count := float64(len(documents))
	for _, q := range t.prompts {
		words := bm25Word.FindAllString(q.Text, -1)
		for _, d := range documents {
			d.score = 0
			for _, word := range words {
				word = strings.ToLower(word)
				rarity := math.Log(1 + (count-holders[word]+0.5)/(holders[word]+0.5))
				d.score += rarity * d.counts[word] / (d.counts[word] + k1*(1-b+b*d.length*count/total))
			}
		}
		slices.SortFunc(documents, func(a, b *document) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.path, b.path)) })
		answer := questions.Answer{Question: q, Corpus: t.repository}
		for _, d := range documents[:min(len(documents), questions.Depth)] {
			answer.Found = append(answer.Found, d.path)
		}
		answers = append(answers, answer)
	}
	return answers, err
}
