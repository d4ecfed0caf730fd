package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/document"
)

// finding is one problem, as check --json prints it. Line and Column count from 1, the latter in UTF-16 code units.
type finding struct {
	File         string        `json:"file"`
	Line         uint32        `json:"line"`
	Column       uint32        `json:"column"`
	Mention      string        `json:"mention"`
	Code         document.Code `json:"code"`
	Broken       bool          `json:"broken"`
	Message      string        `json:"message"`
	Replacements []string      `json:"replacements"`
}

func (a *app) checkCommand() *cobra.Command {
	var r request
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Report the broken mentions in files, or in all of the workspace's Markdown",
		Long: `Report each mention that does not resolve exactly, or starts past its file's end.
A folder stands for the Markdown files below it, and - for standard input.
Warnings, such as for a secret or a very large file, go to standard error and do not fail the check.`,
		Example: `  mentionls check
  mentionls check CLAUDE.md docs`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				options, err := r.options()
				if err != nil {
					return err
				}
				c := checker{app: a, service: service, at: at, roots: options.Roots, findings: []finding{}}
				if len(c.roots) == 0 {
					c.roots = []string{at.root}
				}
				if len(args) == 0 {
					args = c.roots
				}
				for _, name := range args {
					c.checkArgument(cmd.Context(), name)
				}
				return c.report(cmd.Context(), r.json)
			})
		},
	}
	r.rootFlag(cmd)
	cmd.Flags().BoolVar(&r.json, "json", false, "print the problems as one line of JSON")
	return cmd
}

// checker goes on past a file that it cannot read, so that one run shows all that there is to mend.
type checker struct {
	*app
	service  capabilities.Service
	at       viewpoint
	roots    []string
	findings []finding
	failures []error
	// fresh says that a request has waited for the disk, so that later ones need not.
	fresh bool
}

func (c *checker) checkArgument(ctx context.Context, name string) {
	if isStandardInput(name) {
		c.checkFile(ctx, "-")
		return
	}
	path := filepath.FromSlash(c.at.given(name))
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.at.root, path)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		c.checkFile(ctx, path)
		return
	}
	root := document.Innermost(c.roots, path)
	if root == "" {
		c.failures = append(c.failures, fmt.Errorf("the folder %s is outside the workspace; name it with --root", name))
		return
	}
	files, err := document.WithMentions(ctx, c.service, root)
	if err != nil {
		c.failures = append(c.failures, err)
	}
	for _, file := range files {
		if _, below := document.Relative(path, file); below && document.Innermost(c.roots, file) == root {
			c.checkFile(ctx, file)
		}
	}
}

// checkFile takes an absolute path, or "-".
func (c *checker) checkFile(ctx context.Context, path string) {
	name := path
	if inside, ok := within(c.at.root, path); ok {
		name = c.at.shown("", inside)
	}
	problems, err := c.problems(ctx, path)
	if err != nil {
		c.failures = append(c.failures, fmt.Errorf("%s was not checked: %w", name, err))
	}
	for _, p := range problems {
		start := p.Mention.At.Start
		c.findings = append(c.findings, finding{
			File: name, Line: start.Line + 1, Column: start.Character + 1, Mention: p.Mention.Text,
			Code: p.Code, Broken: p.Code.Broken(), Message: p.Message(), Replacements: append([]string{}, p.Replacements...),
		})
	}
}

func (c *checker) problems(ctx context.Context, path string) ([]document.Problem, error) {
	doc, err := c.load(ctx, path)
	if err != nil {
		return nil, err
	}
	doc.Wait = !c.fresh
	mentions, err := doc.Mentions(ctx, c.service)
	if err != nil {
		return nil, err
	}
	c.fresh = c.fresh || len(mentions) > 0
	return document.Problems(ctx, c.service, doc, mentions)
}

// load reads a file of the workspace by the workspace's rules. Any other text is a prompt that speaks of the user's folder.
func (c *checker) load(ctx context.Context, path string) (document.Document, error) {
	if root := document.Innermost(c.roots, path); root != "" {
		return document.Load(ctx, c.service, root, path)
	}
	text, err := c.readText(ctx, path)
	return document.Document{Text: document.NewText(text), Root: c.at.root, From: c.at.from("")}, err
}

func (c *checker) report(ctx context.Context, asJSON bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !asJSON {
		c.print()
	} else if err := c.out.json(map[string][]finding{"problems": c.findings}); err != nil {
		return err
	}
	for i, failure := range c.failures {
		if i == len(c.failures)-1 {
			return failure
		}
		c.note("%v", failure)
	}
	if slices.ContainsFunc(c.findings, func(f finding) bool { return f.Broken }) {
		return errNegative
	}
	return nil
}

func (c *checker) print() {
	for _, f := range c.findings {
		if place := fmt.Sprintf(":%d:%d: ", f.Line, f.Column); f.Broken {
			c.out.line(c.out.paint(stylePath, f.File), place, visible(f.Message))
		} else {
			c.note("%s%swarning: %s", f.File, place, f.Message)
		}
	}
}
