// Bench measures the mentionls binary beside fzf, fff, ripgrep and Zoekt, and writes
// docs/performance.md. Start it with bench/run, which fetches what it needs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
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
	var names, compared []string
	for _, s := range sections.All() {
		names = append(names, s.Name)
		if s.Compares {
			compared = append(compared, s.Name)
		}
	}
	b := &sections.Bench{Log: os.Stdout}
	flag.StringVar(&b.Work, "work", "", "the `folder` that bench/run has prepared")
	flag.StringVar(&b.Clones, "clones", "", "a `folder` of git clones, for replay and attach")
	flag.StringVar(&b.Secrets, "secrets", "", "a `folder` of git clones, for masking")
	flag.StringVar(&b.Instructions, "instructions", "", "a `folder` of git clones that have instruction files, for check")
	flag.StringVar(&b.Zoekt, "zoekt", "", "a `folder` of at least 50 git clones, for zoekt")
	only := flag.String("only", "", "run only these `sections`, with commas between: "+strings.Join(names, ", "))
	skip := flag.String("skip", "", "leave out these `sections`")
	flag.StringVar(&b.Beside, "beside", "", "compare with this other mentionls `binary`, and leave the page as it is; it runs "+strings.Join(compared, ", "))
	flag.BoolVar(&b.Smoke, "smoke", false, "try the benchmark itself on tiny trees, and write the page into the work folder")
	flag.BoolVar(&b.Alone, "alone", false, "for tuning: time keystrokes without fzf and fff, and leave the page as it is")
	flag.IntVar(&b.Typed, "typed", 3, "type this `many` queries in each way of asking")
	flag.IntVar(&b.Worst, "worst", 0, "print this `many` of the slowest keystrokes, and of each tree's ranking misses")
	flag.Parse()
	if b.Work == "" || flag.NArg() > 0 || b.Typed < 1 || b.Worst < 0 {
		return errors.New("start it with bench/run and flags only; -typed is at least 1, and -worst at least 0")
	}
	if b.Beside != "" {
		binary, err := exec.LookPath(b.Beside)
		if err == nil {
			b.Beside, err = filepath.Abs(binary)
		}
		if err != nil {
			return fmt.Errorf("finding the binary to compare with: %w", err)
		}
		b.Alone, names = true, compared
	}
	wanted, unwanted := commaList(*only), commaList(*skip)
	for _, name := range slices.Concat(wanted, unwanted) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("this run has no section %q; it has %s", name, strings.Join(names, ", "))
		}
	}
	if len(wanted) == 0 {
		wanted = names
	}
	if b.Beside != "" {
		fmt.Fprintln(b.Log, sections.Legend)
	}
	return measure(ctx, b, func(name string) bool { return slices.Contains(wanted, name) && !slices.Contains(unwanted, name) })
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

func unmeasuredPage() (page []report.Section) {
	for _, s := range sections.All() {
		page = append(page, report.Section{Name: s.Name, Title: s.Title})
	}
	return page
}

// measure goes on after a section fails, and leaves that section of the page as it is.
func measure(ctx context.Context, b *sections.Bench, chosen func(string) bool) error {
	docs := "docs"
	if b.Smoke {
		docs = filepath.Join(b.Work, "smoke")
	}
	page := unmeasuredPage()
	var failures []error
	for i, s := range sections.All() {
		if !chosen(s.Name) || ctx.Err() != nil {
			continue
		}
		fmt.Fprintf(b.Log, "\n## %s\n\n", s.Title)
		start := time.Now()
		result, err := b.Run(ctx, s)
		fmt.Fprintf(b.Log, "\n%s took %s\n", s.Name, report.Time(time.Since(start)))
		if err == nil && !b.Alone {
			page[i].Result = result
			err = report.Write(docs, page)
		}
		if err != nil {
			fmt.Fprintln(b.Log, "FAILED:", err)
			failures = append(failures, fmt.Errorf("%s: %w", s.Name, err))
		}
	}
	return errors.Join(failures...)
}
