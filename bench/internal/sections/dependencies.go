package sections

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/queries"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
)

// pacedTypist types mentions into an editor at a typist's pace. It keeps its first failure, and does nothing after that.
type pacedTypist struct {
	*trial
	editor *product.Editor
	err    error
}

// typeOut times each key of a text that follows what has been typed.
func (p *pacedTypist) typeOut(typed, text string) (sample times) {
	for _, letter := range text {
		var took time.Duration
		typed += string(letter)
		if p.err == nil {
			_, took, p.err = p.editor.Type(typed)
			p.err = errors.Join(p.err, product.Pause(p.ctx, sized(p.trial, keyGap, 0)))
		}
		sample = append(sample, took)
	}
	return sample
}

// pathsFor returns the first rows for a query in a tree, by their paths there.
func (p *pacedTypist) pathsFor(tree, query string) (paths []string) {
	result, _, err := product.Call[capabilities.CompleteResult](p.editor.Server, "mention/complete", product.Params{"query": tree + query, "limit": queries.Depth, "wait": true})
	for _, item := range result.Items {
		paths = append(paths, strings.TrimPrefix(item.Ref.Source+":"+item.Ref.ID, tree))
	}
	for _, failure := range result.Errors {
		err = errors.Join(err, errors.New(failure.Message))
	}
	p.err = errors.Join(p.err, err)
	return paths
}

// dependencies types into a project that has react-scripts installed by npm. Each of five new processes enters seeded packages, and the largest.
func dependencies(t *trial) error {
	root := filepath.Join(t.Work, "packages")
	installed, err := trees.Open(filepath.Join(root, "node_modules"))
	if err != nil {
		return err
	}
	byPackage, count := map[string][]string{}, 0
	for _, path := range installed.Paths {
		if at := strings.LastIndex("node_modules/"+path, "node_modules/"); filepath.Base(path) == "package.json" && strings.Count(path[at:], "/") == 1+strings.Count(path[at:at+1], "@") {
			count++
		}
		if name, rest, _ := strings.Cut(path, "/"); name[0] != '.' && name[0] != '@' && !strings.Contains(rest, "node_modules/") {
			byPackage[name] = append(byPackage[name], rest)
		}
	}
	var names []string
	for name, paths := range byPackage {
		if len(paths) >= 20 {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(byPackage[b])-len(byPackage[a]), strings.Compare(a, b)) })
	var firstOfAll, firstOfOne, firstOfLargest, later, firstName, laterName times
	var score queries.Score
	for batch := range sized(t, batches, 1) {
		err := t.scoped(func() error {
			editor, err := t.install("dependencies").Edit(t.ctx, root)
			if err != nil {
				return err
			}
			t.cleanup(editor.Close)
			typist := &pacedTypist{trial: t, editor: editor}
			typist.typeOut("", "dep")
			firstOfAll = append(firstOfAll, typist.typeOut("dep", ":")...)
			for i, name := range append([]string{names[0]}, trees.Sample(names[1:], 4, uint64(batch))...) {
				asked := queries.Generate(byPackage[name], 1, uint64(batch))
				q, tree := asked[(batch+i)%len(asked)], "dep:"+name+"/"
				// The package is listed at the name's last letter, to see whether the mention is whole, or else at the slash.
				keys := typist.typeOut("dep:", name+"/")
				first := times{keys[len(keys)-2] + keys[len(keys)-1]}
				later = slices.Concat(later, keys[:len(keys)-2], typist.typeOut(tree, q.Text))
				score.Add(q.Rank(typist.pathsFor(tree, q.Text)))
				if i == 0 {
					firstOfLargest = append(firstOfLargest, first...)
				}
				firstOfOne, firstName = append(firstOfOne, first...), append(firstName, typist.typeOut("dep:"+name, "#")...)
				laterName = append(laterName, typist.typeOut("dep:"+name+"#", "create")...)
			}
			return typist.err
		})
		if err != nil {
			return err
		}
	}
	if err := checkFound(score); err != nil {
		return err
	}
	t.Say("A project with %d packages of npm, and a key every %s in an editor. The first `@dep:` takes %s, and a package's first list %s,", count, report.Time(keyGap), report.Time(firstOfAll.median()), firstOfOne)
	t.Say("or %s for the largest, of %d files. Other keys take %s. After a package's name, the `#` takes %s, and the keys after it %s.", report.Time(firstOfLargest.median()), len(byPackage[names[0]]), later, firstName, laterName)
	return nil
}

// checkFound refuses the times of a run in which the keys did not lead to their files.
func checkFound(score queries.Score) error {
	if 4*score.FirstFive < 3*score.Asked {
		return fmt.Errorf("only %d of %d files were among the first five rows", score.FirstFive, score.Asked)
	}
	return nil
}
