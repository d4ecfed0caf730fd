package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/questions"
	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/cores"
)

// visit starts a binary on each tree, and calls ask once the tree is indexed. The indexes are kept between runs, and the history is not.
func (o options) visit(ctx context.Context, binary string, trees []*tree, ask func(i int, s *product.Server) error) error {
	return cores.Each(ctx, cores.Count(), len(trees), func(_, i int) (err error) {
		t := trees[i]
		in := product.Install{Binary: binary, Home: filepath.Join(o.work, fmt.Sprint("homes-", o.withModel), filepath.Base(t.dir))}
		if err := errors.Join(os.RemoveAll(filepath.Join(in.Home, "history")), o.shareModels(in.Home)); err != nil {
			return err
		}
		s, err := in.RPC(ctx, t.dir)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.Close()) }()
		if _, _, err = s.Status(true); err == nil && t.used != "" {
			_, _, err = product.Call[any](s, "mention/record", product.Params{"paths": []string{t.used}, "action": "used"})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.dir, err)
		}
		return ask(i, s)
	})
}

// shareModels gives a home the model that was installed for the run, or takes it away.
func (o options) shareModels(home string) error {
	link := filepath.Join(home, "models")
	if err := errors.Join(os.MkdirAll(home, 0o700), os.RemoveAll(link)); err != nil || !o.withModel {
		return err
	}
	return os.Symlink(filepath.Join(o.work, "models"), link)
}

// example is one prompt, with the strengths of the signals for each file that the picker weighed.
type example struct {
	questions.Question
	repository string
	paths      []string
	strengths  []map[string]float64
}

// examples asks the picker to explain its list for each prompt.
func (o options) examples(ctx context.Context, binary string, trees []*tree) ([]example, error) {
	const rows = 100
	found := make([][]example, len(trees))
	err := o.visit(ctx, binary, trees, func(i int, s *product.Server) error {
		for _, q := range trees[i].prompts {
			list, _, err := product.Call[capabilities.CompleteResult](s, "mention/complete", product.Params{"query": "", "context": q.Text, "limit": rows, "explain": true, "wait": true})
			if err != nil {
				return err
			}
			e := example{Question: q, repository: trees[i].repository}
			for _, item := range list.Items {
				if strengths := parseStrengths(item.Explanation); len(strengths) > 0 {
					e.paths, e.strengths = append(e.paths, item.Path), append(e.strengths, strengths)
				}
			}
			found[i] = append(found[i], e)
		}
		return nil
	})
	return slices.Concat(found...), err
}

// parseStrengths reads an explanation such as "words 0.812, first line 0.250".
func parseStrengths(explanation string) map[string]float64 {
	strengths := map[string]float64{}
	for part := range strings.SplitSeq(explanation, ", ") {
		space := strings.LastIndexByte(part, ' ')
		if strength, err := strconv.ParseFloat(part[space+1:], 64); err == nil && space > 0 {
			strengths[part[:space]] = strength
		}
	}
	return strengths
}

// answers returns what a bare @ lists for each prompt, and what search does.
func (o options) answers(ctx context.Context, binary string, trees []*tree) (picked, searched []questions.Answer, err error) {
	byPicker, bySearch := make([][]questions.Answer, len(trees)), make([][]questions.Answer, len(trees))
	err = o.visit(ctx, binary, trees, func(i int, s *product.Server) error {
		for _, q := range trees[i].prompts {
			listed, _, err := s.Complete(product.Params{"query": "", "context": q.Text, "limit": questions.Depth, "wait": true})
			if err != nil {
				return err
			}
			byPicker[i] = append(byPicker[i], questions.Answer{Question: q, Corpus: trees[i].repository, Found: listed})
			query := q.Text
			if binary == o.beside {
				query = fmt.Sprintf("%.4096s", query) // It may take no more.
			}
			result, _, err := product.Call[capabilities.SearchResult](s, "mention/search", product.Params{"query": query, "limit": questions.Depth, "wait": true})
			if err != nil {
				return err
			}
			answer := questions.Answer{Question: q, Corpus: trees[i].repository}
			for _, group := range result.Groups {
				answer.Found = append(answer.Found, group.Path)
			}
			bySearch[i] = append(bySearch[i], answer)
		}
		return nil
	})
	return slices.Concat(byPicker...), slices.Concat(bySearch...), err
}
