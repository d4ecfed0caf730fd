package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/questions"
	"github.com/mentionls/mentionls/internal/filetype"
)

// testPath is deliberately not the product's own rule, which is part of what is measured.
var testPath = regexp.MustCompile(`(^|/)(tests?|testdata|examples?|benches|[^/]*\.docc)/|[._]test\.[a-z]+$`)

// isSource reports whether a file is code in the source's folders, and no test or example.
func isSource(c *questions.Corpus, path string) bool {
	inside := slices.ContainsFunc(c.Source, func(top string) bool { return top == "." || strings.HasPrefix(path+"/", top+"/") })
	return inside && filetype.Of(path).Kind == filetype.Code && !testPath.MatchString(path)
}

// sourceAlone returns the questions that the source answers, and a tree beside root that holds nothing else.
func sourceAlone(c *questions.Corpus, root string) (string, []questions.Question, error) {
	asked := slices.DeleteFunc(slices.Clone(c.Questions), func(q questions.Question) bool {
		return slices.ContainsFunc(q.Wanted, func(paths []string) bool {
			return !slices.ContainsFunc(paths, func(path string) bool { return isSource(c, path) })
		})
	})
	tree := root + ".source"
	if _, err := os.Stat(tree); err == nil {
		return tree, asked, nil
	}
	draft, err := os.MkdirTemp(filepath.Dir(root), "source-")
	if err != nil {
		return "", nil, err
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !isSource(c, path) {
			return err
		}
		if err := os.MkdirAll(filepath.Join(draft, filepath.Dir(path)), 0o750); err != nil {
			return err
		}
		return os.Link(filepath.Join(root, path), filepath.Join(draft, path))
	})
	if err != nil {
		return "", nil, err
	}
	return tree, asked, os.Rename(draft, tree)
}
