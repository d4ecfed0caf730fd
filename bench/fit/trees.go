package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/questions"
	"github.com/mentionls/mentionls/internal/filetype"
)

// The kinds of prompts.
const (
	report   = "bug reports"
	everyday = "everyday sentences"
	symptom  = "symptoms"
	asks     = "sentences that ask for a test or a page"
	turn     = "sentences after another topic"
	question = "short questions"
	message  = "commit messages"
	replay   = "commit subjects, with mentions"
)

var kinds = []string{report, everyday, symptom, asks, turn, question, message, replay}

// tree is one state of a repository, with the prompts that are asked of it.
type tree struct {
	repository, dir string
	// heldOut says that the repository is in no fit.
	heldOut bool
	// used is a file that was mentioned once before, and that no prompt is about.
	used    string
	prompts []questions.Question
}

// seeded returns the source of the draws for one purpose, so that no draw depends on another.
func seeded(purpose string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	return rand.New(rand.NewPCG(1, hash.Sum64()))
}

func (o options) trees(ctx context.Context) (all []*tree, err error) {
	for _, load := range []func(context.Context) ([]*tree, error){o.reportTrees, o.labelledTrees, o.commitTrees} {
		trees, err := load(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, trees...)
	}
	return all, nil
}

func (o options) clone(name string) clones.Clone {
	return clones.Clone{Name: name, Dir: filepath.Join(o.clones, name)}
}

// checkOut returns a work tree that knows of no later commit. It is kept, so that the next run finds it indexed.
func (o options) checkOut(ctx context.Context, repository, commit string) (clones.Clone, error) {
	dir := filepath.Join(o.work, "trees", repository+"-"+commit)
	if _, err := os.Stat(dir); err == nil {
		return clones.Clone{Name: repository, Dir: dir}, nil
	}
	draft, err := o.clone(repository).ScratchAt(ctx, dir+".part", commit)
	if err != nil {
		return draft, fmt.Errorf("checking out %s, of which -clones must hold a clone: %w", repository, err)
	}
	return clones.Clone{Name: repository, Dir: dir}, os.Rename(draft.Dir, dir)
}

// reportTrees gives each bug report the commit that it was fixed on. Any file of the fix will do.
func (o options) reportTrees(ctx context.Context) (trees []*tree, err error) {
	data, err := os.ReadFile(o.reports)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		var r struct {
			ID, Repo, Commit, Text string
			Files                  []string
		}
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("reading %s: %w", o.reports, err)
		}
		checkout, err := o.checkOut(ctx, filepath.Base(r.Repo), r.Commit)
		if err != nil {
			return nil, err
		}
		// People paste a report, and then type the @ at once or after a few words.
		endings := []string{" ", "\n", "\n\nPlease fix this. Start with "}
		text := r.Text + endings[seeded(r.ID).IntN(len(endings))]
		at := slices.IndexFunc(trees, func(t *tree) bool { return t.dir == checkout.Dir })
		if at < 0 {
			at, trees = len(trees), append(trees, &tree{repository: checkout.Name, dir: checkout.Dir})
		}
		trees[at].prompts = append(trees[at].prompts, questions.Question{Kind: report, Text: text, Wanted: [][]string{r.Files}})
	}
	return trees, nil
}

var labelledKinds = map[string]string{"name": question, "behaviour": question, "architecture": question, "everyday": everyday, "symptom": symptom, "asks": asks}

func readLabelled(top string) ([]*questions.Corpus, error) {
	var tables []string
	for _, name := range []string{"bench/recall/corpora.tsv", "bench/recall/questions.tsv", "bench/labels/sentences.tsv"} {
		table, err := os.ReadFile(filepath.Join(top, name))
		if err != nil {
			return nil, fmt.Errorf("this runs at the top of the project: %w", err)
		}
		tables = append(tables, string(table))
	}
	return questions.Parse(tables[0], tables[1]+tables[2], slices.Collect(maps.Keys(labelledKinds)))
}

// labelledTrees has the questions and the sentences. A code base that is a repository comes with its history.
func (o options) labelledTrees(ctx context.Context) (trees []*tree, err error) {
	const commitLetters = 40
	corpora, err := readLabelled(".")
	if err != nil {
		return nil, err
	}
	for _, c := range corpora {
		t := &tree{repository: c.Name, dir: filepath.Join(o.corpora, c.Name), heldOut: c.Set == questions.HeldOut || slices.Contains(replayed, c.Name)}
		for _, q := range c.Questions {
			q.Kind = labelledKinds[q.Kind]
			if q.Kind != question {
				q.Text += " "
			}
			t.prompts = append(t.prompts, q)
		}
		if len(c.Version) == commitLetters {
			checkout, err := o.checkOut(ctx, c.Name, c.Version)
			if err != nil {
				return nil, err
			}
			files, err := checkout.Files(ctx)
			if err != nil {
				return nil, err
			}
			t.dir, t.used = checkout.Dir, t.unrelated(files, c.Source)
			t.addTurns()
		}
		trees = append(trees, t)
	}
	return trees, nil
}

// unrelated draws a file of the source that no sentence is about.
func (t *tree) unrelated(files, source []string) string {
	files = slices.DeleteFunc(files, func(file string) bool {
		isWanted := func(q questions.Question) bool { return q.Kind != question && slices.Contains(q.Wanted[0], file) }
		holds := func(top string) bool { return strings.HasPrefix(file, top+"/") }
		return filetype.Of(file).Kind != filetype.Code || !slices.ContainsFunc(source, holds) || slices.ContainsFunc(t.prompts, isWanted)
	})
	if len(files) == 0 {
		return ""
	}
	return files[seeded(t.repository).IntN(len(files))]
}

// addTurns makes prompts that speak of other files first, and have come to a new one when the @ is typed.
func (t *tree) addTurns() {
	const earlier = 4
	sentences := slices.DeleteFunc(slices.Clone(t.prompts), func(q questions.Question) bool { return q.Kind != everyday && q.Kind != symptom })
	random := seeded("turns in " + t.repository)
	for _, last := range sentences {
		if last.Kind != everyday {
			continue
		}
		text := ""
		for _, i := range random.Perm(len(sentences))[:min(earlier, len(sentences))] {
			if sentences[i].Text != last.Text {
				text += strings.TrimRight(sentences[i].Text, ". ") + []string{". ", ".\n", ".\n\n"}[random.IntN(3)]
			}
		}
		t.prompts = append(t.prompts, questions.Question{Kind: turn, Text: text + strings.TrimRight(last.Text, ".?! ") + " ", Wanted: last.Wanted})
	}
}

// replayed names the repositories that are held out, and that the benchmark replays.
var replayed = []string{"core", "gson", "redis", "tokio"}

// commitTrees takes stretches of each repository's newest commits, and asks about them in the tree from before the stretch.
func (o options) commitTrees(ctx context.Context) (trees []*tree, err error) {
	const stretches, length = 4, 30
	for _, repository := range slices.Concat(clones.TunedOn, replayed) {
		commits, err := o.clone(repository).MainLine(ctx, 2*stretches*length)
		if err != nil {
			return nil, err
		}
		for start := 0; start+length < len(commits); start += 2 * length {
			checkout, err := o.checkOut(ctx, repository, commits[start].ID)
			if err != nil {
				return nil, err
			}
			t := &tree{repository: repository, dir: checkout.Dir, heldOut: slices.Contains(replayed, repository)}
			for _, commit := range commits[start+1:][:length] {
				t.addCommit(commit)
			}
			trees = append(trees, t)
		}
	}
	return trees, nil
}

// addCommit asks for any of a commit's files by its whole message, and for each in turn by its subject and the files before it.
func (t *tree) addCommit(commit clones.Commit) {
	const maxFiles, minBodyBytes = 5, 100
	files := slices.DeleteFunc(commit.Modified, func(file string) bool {
		_, err := os.Stat(filepath.Join(t.dir, file))
		return err != nil
	})
	if len(files) == 0 || len(files) > maxFiles || strings.HasPrefix(commit.Subject, "Merge ") {
		return
	}
	if len(commit.Body) >= minBodyBytes && slices.ContainsFunc(files, isCode) {
		t.prompts = append(t.prompts, questions.Question{Kind: message, Text: commit.Subject + "\n\n" + commit.Body + "\n", Wanted: [][]string{files}})
	}
	text := commit.Subject + " "
	for _, i := range seeded(commit.ID).Perm(len(files)) {
		t.prompts = append(t.prompts, questions.Question{Kind: replay, Text: text, Wanted: [][]string{{files[i]}}})
		text += "@" + files[i] + " "
	}
}

func isCode(file string) bool { return filetype.Of(file).Kind == filetype.Code }
