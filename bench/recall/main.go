// Command recall scores how well mention/search, in mode q, ranks the files that
// answer a question. It drives `mentionls rpc` over the code bases that fetch.sh
// puts in a folder:
//
//	bench/recall/fetch.sh /tmp/corpora
//	go run ./bench/recall -corpora /tmp/corpora -binary ./mentionls
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/questions"
)

var (
	//go:embed corpora.tsv
	corporaTSV string
	//go:embed questions.tsv
	questionsTSV string
)

var kinds = []string{"name", "behaviour", "architecture"}

type options struct {
	corpora, binary, set, home, models, semble string
	source, misses                             bool
}

func main() {
	var o options
	flag.StringVar(&o.corpora, "corpora", "", "the `folder` that fetch.sh filled")
	flag.StringVar(&o.binary, "binary", "mentionls", "the `program` to measure")
	flag.StringVar(&o.set, "set", questions.Tuning, "the code bases to ask: tuning, held-out, or a name")
	flag.StringVar(&o.home, "home", "", "a `folder` that keeps the indexes and models between runs")
	flag.StringVar(&o.models, "models", "", "the comma-separated `models` to install first, by name or folder")
	flag.StringVar(&o.semble, "semble", "", "measure semble instead, with this `python`")
	flag.BoolVar(&o.source, "source", false, "search the source alone, without tests, docs and examples")
	flag.BoolVar(&o.misses, "misses", false, "list the tuning questions whose answer is not first")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "recall:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.corpora == "" {
		return errors.New("name the folder that fetch.sh filled with -corpora")
	}
	corpora, err := questions.Parse(corporaTSV, questionsTSV, kinds)
	if err != nil {
		return err
	}
	corpora = slices.DeleteFunc(corpora, func(c *questions.Corpus) bool { return c.Set != o.set && c.Name != o.set })
	if len(corpora) == 0 {
		return fmt.Errorf("there is no set or code base %q", o.set)
	}
	// The server gets a home of its own, so that the user's models and history have no say.
	if o.home == "" {
		if o.home, err = os.MkdirTemp("", "mentionls-recall-"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(o.home) }()
	}
	ask, err := o.engine(ctx)
	if err != nil {
		return err
	}
	var all []questions.Answer
	for _, c := range corpora {
		answers, err := o.askAll(ctx, ask, c)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		for _, a := range answers {
			if o.misses && c.Set == questions.Tuning && a.NDCG() < 1 {
				fmt.Printf("%s: %s: wanted %v at %v, got %v\n", c.Name, a.Text, a.Wanted, a.Places(), a.Found[:min(3, len(a.Found))])
			}
		}
		all = append(all, answers...)
	}
	report(os.Stdout, all)
	return nil
}

func (o options) engine(ctx context.Context) (engine, error) {
	if o.semble != "" {
		return semble(o.semble, o.models), nil
	}
	if err := errors.Join(os.Setenv("MENTIONLS_HOME", o.home), os.Setenv("MENTIONLS_NO_DAEMON", "1")); err != nil {
		return nil, err
	}
	for model := range strings.FieldsFuncSeq(o.models, func(r rune) bool { return r == ',' }) {
		if output, err := exec.CommandContext(ctx, o.binary, "model", "get", model).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("installing %s: %w: %s", model, err, output)
		}
	}
	return mentionls(o.binary), nil
}

func (o options) askAll(ctx context.Context, ask engine, c *questions.Corpus) (answers []questions.Answer, err error) {
	root, asked := filepath.Join(o.corpora, c.Name), c.Questions
	for _, q := range asked {
		for _, path := range slices.Concat(q.Wanted...) {
			if _, err := os.Stat(filepath.Join(root, path)); err != nil {
				return nil, fmt.Errorf("a wanted file is not there; run fetch.sh: %w", err)
			}
		}
	}
	if o.source {
		if root, asked, err = sourceAlone(c, root); err != nil {
			return nil, err
		}
	}
	texts := make([]string, len(asked))
	for i, q := range asked {
		texts[i] = q.Text
	}
	found, err := ask(ctx, root, texts)
	for i := range found {
		answers = append(answers, questions.Answer{Question: asked[i], Corpus: c.Name, Found: found[i]})
	}
	return answers, err
}
