package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/document"
)

// checkOptions holds the flags of check.
type checkOptions struct {
	request
	strict, fix, staged, verbose bool
	format                       string
}

func (a *app) checkCommand() *cobra.Command {
	o := checkOptions{format: "text"}
	formats := []string{"text", "json", "sarif", "github"}
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Report the broken mentions, links and paths in instruction files and Markdown",
		Long: `Report each mention that does not resolve exactly, each dead link, and each path in a code span that git has removed.
With no FILE it checks every instruction file and all Markdown. A folder stands for those below it, and - for standard input.
Errors go to standard output and fail the check. Warnings go to standard error, and fail it only with --strict.`,
		Example: `  mentionls check
  mentionls check --fix CLAUDE.md docs
  mentionls check --strict --format github`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.json {
				o.format = "json"
			}
			if err := checkChoice(cmd, "format", o.format, formats); err != nil {
				return err
			}
			return a.withDocuments(cmd.Context(), &o.request, func(documents *document.Workspace, at viewpoint) error {
				documents.Staged = o.staged
				// Under "git commit -a", a hook is told of a temporary index.
				if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
					documents.IndexFile, _ = filepath.Abs(index)
				}
				c := checker{app: a, checkOptions: o, documents: documents, at: at, findings: []finding{}}
				return c.run(cmd.Context(), args)
			})
		},
	}
	o.rootFlag(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.json, "json", false, "print the problems as one line of JSON")
	flags.BoolVar(&o.strict, "strict", false, "fail on warnings too")
	flags.BoolVar(&o.fix, "fix", false, "make each repair that is certain, and report the rest")
	flags.BoolVar(&o.staged, "staged", false, "judge by what the next commit will hold")
	flags.BoolVar(&o.verbose, "verbose", false, "say how much was checked, and what could not be known")
	choiceFlag(cmd, &o.format, "format", "how to print the problems", formats...)
	cmd.MarkFlagsMutuallyExclusive("fix", "staged")
	return cmd
}

// withDocuments opens a session, and the documents of its roots.
func (a *app) withDocuments(ctx context.Context, r *request, run func(*document.Workspace, viewpoint) error) error {
	return a.ask(ctx, r, func(service capabilities.Service, at viewpoint) error {
		options, err := r.options()
		if err != nil {
			return err
		}
		if len(options.Roots) == 0 {
			options.Roots = []string{at.root}
		}
		return run(&document.Workspace{Service: service, Roots: options.Roots, Histories: &document.Histories{}}, at)
	})
}

// checker goes on past a file that it cannot read, so that one run shows all that there is to mend.
type checker struct {
	*app
	checkOptions
	documents *document.Workspace
	at        viewpoint
	findings  []finding
	failures  []error
}

func (c *checker) run(ctx context.Context, names []string) error {
	if len(names) == 0 {
		names = c.documents.Roots
	}
	// Reading git's history takes about as long as the rest, so it goes on meanwhile.
	var history sync.WaitGroup
	preparing, stop := context.WithCancel(ctx)
	defer history.Wait()
	defer stop()
	history.Go(func() { c.documents.Prepare(preparing) })

	files, reports := c.gather(ctx, names)
	ofFiles, err := c.documents.CheckFiles(ctx, files)
	if err == nil && c.fix && c.repair(ofFiles) {
		again := &document.Workspace{Service: c.documents.Service, Roots: c.documents.Roots, Histories: c.documents.Histories}
		ofFiles, err = again.CheckFiles(ctx, files)
	}
	if err != nil {
		return err
	}
	reports = append(reports, ofFiles...)
	for _, report := range reports {
		c.take(report)
	}
	if err := reportFormats[c.format](c); err != nil {
		return err
	}
	if c.verbose {
		c.summarize(ctx, reports)
	}
	return c.outcome()
}

// gather returns the workspace's files that the arguments stand for. It checks any other text at once, as a prompt that speaks of the user's folder.
func (c *checker) gather(ctx context.Context, names []string) (files []string, reports []document.Report) {
	for _, name := range names {
		path := c.at.absolute(name)
		info, err := os.Stat(path)
		isFolder, inside := err == nil && info.IsDir(), document.Innermost(c.documents.Roots, path) != ""
		switch {
		case isStandardInput(name):
			reports = append(reports, c.checkPrompt(ctx, "-"))
		case isFolder && inside:
			found, err := c.documents.Documents(ctx, path)
			if files = append(files, found...); err != nil {
				c.failures = append(c.failures, err)
			}
		case isFolder:
			c.failures = append(c.failures, fmt.Errorf("the folder %s is outside the workspace; name it with --root", name))
		case inside:
			files = append(files, path)
		default:
			reports = append(reports, c.checkPrompt(ctx, path))
		}
	}
	return files, reports
}

func (c *checker) checkPrompt(ctx context.Context, path string) (report document.Report) {
	text, err := c.readText(ctx, path)
	if err == nil {
		doc := document.Document{Text: document.NewText(text), Root: c.at.root}
		if c.at.dir != "" {
			doc.From = filepath.Join(c.at.root, c.at.from(""))
		}
		report, err = c.documents.Check(ctx, doc, document.Scope{})
	}
	report.Path, report.Err = path, err
	return report
}

// repair makes the certain repairs, and reports whether it made any.
func (c *checker) repair(reports []document.Report) (repaired bool) {
	for _, report := range reports {
		rewrite, problems := report.Fix()
		if len(problems) == 0 {
			continue
		}
		name := c.at.shownAbsolute(report.Path)
		if err := rewrite.Save(report.Path); err != nil {
			c.note("%s was left as it is: %v", name, err)
			continue
		}
		repaired = true
		for _, p := range problems {
			c.note("%s:%d: changed %s to %s", name, p.Reference.At.Start.Line+1, p.Reference.Text, p.Repairs[0].Text)
		}
	}
	return repaired
}

func (c *checker) take(report document.Report) {
	name := c.at.shownAbsolute(report.Path)
	if report.Err != nil {
		c.failures = append(c.failures, fmt.Errorf("%s was not checked: %w", name, report.Err))
	}
	for _, p := range report.Problems {
		at := p.Reference.At
		fromRoot, _ := disk.Relative(c.at.root, report.Path)
		c.findings = append(c.findings, finding{
			File: name, Line: at.Start.Line + 1, Column: at.Start.Character + 1, Mention: p.Reference.Text, Code: p.Code,
			Broken: p.Code.Broken(), Message: p.Message(), Replacements: p.Replacements(), Certain: p.Certain, fromRoot: fromRoot, end: at.End,
		})
	}
}

func (c *checker) summarize(ctx context.Context, reports []document.Report) {
	var checked [3]int
	for _, report := range reports {
		for form, n := range report.Checked {
			checked[form] += n
		}
	}
	c.note("checked %s, %s and %s in code spans, in %s; found %s", count(checked[document.FormMention], "mention"), count(checked[document.FormLink], "link"),
		count(checked[document.FormCode], "path"), count(len(reports), "file"), count(len(c.findings), "problem"))
	for _, unknown := range c.documents.Unknowns(ctx) {
		c.note("%s", unknown)
	}
}

func (c *checker) outcome() error {
	for i, failure := range c.failures {
		if i == len(c.failures)-1 {
			return failure
		}
		c.note("%v", failure)
	}
	if slices.ContainsFunc(c.findings, c.fails) {
		return errNegative
	}
	return nil
}

func (c *checker) fails(f finding) bool { return f.Broken || c.strict }
