// Bench measures the mentionls binary beside fzf, fff and ripgrep, and writes
// docs/performance.md. Start it with bench/run, which fetches what it needs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/sections"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	var names []string
	for _, s := range sections.All() {
		names = append(names, s.Name)
	}
	b := &sections.Bench{Log: os.Stdout}
	flag.StringVar(&b.Work, "work", "", "the `folder` that bench/run has prepared")
	flag.StringVar(&b.Clones, "clones", "", "a `folder` of git clones, for replay and attach")
	flag.StringVar(&b.Secrets, "secrets", "", "a `folder` of git clones, for masking")
	flag.StringVar(&b.Instructions, "instructions", "", "a `folder` of git clones that have instruction files, for check")
	only := flag.String("only", "", "run only these `sections`, with commas between: "+strings.Join(names, ", "))
	skip := flag.String("skip", "", "leave out these `sections`")
	flag.BoolVar(&b.Smoke, "smoke", false, "try the benchmark itself on tiny trees, and write the page into the work folder")
	flag.BoolVar(&b.Alone, "alone", false, "for tuning: time keystrokes without fzf and fff, and keep no results")
	flag.IntVar(&b.Typed, "typed", 3, "type this `many` queries in each way of asking")
	flag.IntVar(&b.Worst, "worst", 0, "print this `many` of the slowest keystrokes, and of each tree's ranking misses")
	flag.DurationVar(&b.Soak, "soak", 10*time.Minute, "how `long` the soak lasts")
	flag.Parse()
	if b.Work == "" || flag.NArg() > 0 || b.Typed < 1 || b.Worst < 0 || b.Soak < time.Second {
		return errors.New("start it with bench/run and flags only; -typed is at least 1, -worst at least 0, and -soak at least 1s")
	}
	wanted, unwanted := commaList(*only), commaList(*skip)
	for _, name := range slices.Concat(wanted, unwanted) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no section %q; there are %s", name, strings.Join(names, ", "))
		}
	}
	return measure(ctx, b, func(name string) bool {
		return (len(wanted) == 0 || slices.Contains(wanted, name)) && !slices.Contains(unwanted, name)
	})
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

// measure goes on after a section fails, and leaves that section's earlier results as they are.
func measure(ctx context.Context, b *sections.Bench, chosen func(string) bool) error {
	results, docs := filepath.Join(b.Work, "results"), "docs"
	if b.Smoke {
		results, docs = filepath.Join(b.Work, "smoke"), filepath.Join(b.Work, "smoke")
	}
	var page []report.Section
	var failures []error
	for _, s := range sections.All() {
		if chosen(s.Name) && ctx.Err() == nil {
			fmt.Fprintf(b.Log, "\n## %s\n", s.Title)
			start := time.Now()
			result, err := b.Run(ctx, s)
			fmt.Fprintf(b.Log, "%s\n%s took %s\n", result.Figures(), s.Name, report.Time(time.Since(start)))
			if err == nil && !b.Alone {
				err = report.Save(results, s.Name, result)
			}
			if err != nil {
				fmt.Fprintln(b.Log, "FAILED:", err)
				failures = append(failures, fmt.Errorf("%s: %w", s.Name, err))
			}
		}
		result, err := report.Load(results, s.Name)
		page, failures = append(page, report.Section{Name: s.Name, Title: s.Title, Result: result}), append(failures, err)
	}
	if !b.Alone {
		failures = append(failures, report.Write(docs, page))
	}
	return errors.Join(failures...)
}
