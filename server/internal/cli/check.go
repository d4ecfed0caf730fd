package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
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
			o.writable = o.fix
			return a.ask(cmd.Context(), &o.request, func(service capabilities.Service, at viewpoint) error {
				c := checker{app: a, checkOptions: o, service: service, at: at, findings: []finding{}}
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

// checker goes on past a file that it cannot read, so that one run shows all that there is to mend.
type checker struct {
	*app
	checkOptions
	service  capabilities.Service
	at       viewpoint
	findings []finding
	failures []error
	summary  capabilities.CheckSummary
}

func (c *checker) run(ctx context.Context, names []string) error {
	var paths []string
	for _, name := range names {
		path := c.at.absolute(name)
		switch {
		case isStandardInput(name):
			c.checkPrompt(ctx, "-")
		case c.at.holds(path):
			paths = append(paths, path)
		default:
			c.checkPrompt(ctx, path)
		}
	}
	if len(names) == 0 || len(paths) > 0 {
		result, err := c.checkFiles(ctx, paths)
		if err != nil {
			return err
		}
		c.take(result)
	}
	if err := reportFormats[c.format](c); err != nil {
		return err
	}
	if c.verbose {
		c.summarize()
	}
	return c.outcome()
}

func (c *checker) checkFiles(ctx context.Context, paths []string) (capabilities.CheckResult, error) {
	if !c.fix {
		return c.service.Check(ctx, capabilities.CheckParams{Paths: paths, Staged: c.staged, Verbose: c.verbose})
	}
	result, err := c.service.Fix(ctx, capabilities.FixParams{Paths: paths, Verbose: c.verbose})
	for _, p := range result.Fixed {
		c.note("%s:%d: changed %s to %s", c.at.shown("", p.File), p.Line, p.Mention, p.Replacements[0])
	}
	for _, failure := range result.Unfixed {
		c.note("%s was left as it is: %s", c.at.shown("", failure.File), failure.Message)
	}
	return result.CheckResult, err
}

// checkPrompt checks standard input, or a file outside the roots, as a prompt that speaks of the user's folder.
func (c *checker) checkPrompt(ctx context.Context, path string) {
	var result capabilities.CheckResult
	prompt, err := c.readText(ctx, c.service, path)
	if err == nil {
		result, err = c.service.Check(ctx, capabilities.CheckParams{Text: &prompt, From: c.at.from(""), Staged: c.staged, Verbose: c.verbose})
	}
	if errors.Is(err, errIsFolder) {
		c.failures = append(c.failures, fmt.Errorf("the folder %s is outside the workspace; name it with --root", path))
	} else if err != nil {
		c.failures = append(c.failures, fmt.Errorf("%s was not checked: %w", path, err))
	}
	for _, p := range result.Problems {
		p.File, p.Repairs = path, nil
		c.findings = append(c.findings, finding{p, c.at.fromRoot(path)})
	}
	c.take(capabilities.CheckResult{Summary: result.Summary})
}

func (c *checker) take(result capabilities.CheckResult) {
	for _, failure := range result.Unchecked {
		c.failures = append(c.failures, fmt.Errorf("%s was not checked: %s", c.at.shown("", failure.File), failure.Message))
	}
	for _, p := range result.Problems {
		fromRoot := c.at.fromRoot(p.File)
		p.File = c.at.shown("", p.File)
		c.findings = append(c.findings, finding{p, fromRoot})
	}
	if s := result.Summary; s != nil {
		c.summary = capabilities.CheckSummary{
			Files: c.summary.Files + s.Files, Mentions: c.summary.Mentions + s.Mentions, Links: c.summary.Links + s.Links,
			CodePaths: c.summary.CodePaths + s.CodePaths, Unknowns: s.Unknowns,
		}
	}
}

func (c *checker) summarize() {
	s := c.summary
	c.note("checked %s, %s and %s in code spans, in %s; found %s",
		text.Count(s.Mentions, "mention"), text.Count(s.Links, "link"), text.Count(s.CodePaths, "path"), text.Count(s.Files, "file"), text.Count(len(c.findings), "problem"))
	for _, unknown := range s.Unknowns {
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
