package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
)

func (a *app) importsCommand() *cobra.Command {
	var (
		r         request
		maxTokens int
	)
	cmd := &cobra.Command{
		Use:     "imports FILE",
		Short:   "Show what an agent loads from an instruction file, and what that costs",
		Example: `  mentionls imports CLAUDE.md --max-tokens 5000`,
		Args:    arguments(1, 1, "one file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			r.readsOutside = true
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				tree, err := service.Imports(cmd.Context(), capabilities.ImportsParams{Path: at.absolute(args[0])})
				if err != nil {
					return err
				}
				showPaths(&tree, at)
				if !r.json {
					a.printImports(tree, 0)
					a.out.line(fmt.Sprintf("%7d  tokens in all", tree.Tokens))
				} else if err := a.out.json(tree); err != nil {
					return err
				}
				if cmd.Flags().Changed("max-tokens") && tree.Tokens > maxTokens {
					a.note("%s loads %d tokens, which is over the limit of %d", tree.Path, tree.Tokens, maxTokens)
					return errNegative
				}
				return nil
			})
		},
	}
	r.rootFlag(cmd)
	cmd.Flags().BoolVar(&r.json, "json", false, "print the tree as one line of JSON")
	cmd.Flags().IntVar(&maxTokens, "max-tokens", 0, "exit with 1 if the file and its imports have more `tokens`")
	return cmd
}

func showPaths(node *capabilities.Import, at viewpoint) {
	node.Path = at.shown("", node.Path)
	for i := range node.Imports {
		showPaths(&node.Imports[i], at)
	}
}

func (a *app) printImports(node capabilities.Import, depth int) {
	note := ""
	if node.Note != "" {
		note = "  " + a.out.paint(styleFaint, "("+node.Note+")")
	}
	a.out.line(fmt.Sprintf("%7d  ", node.OwnTokens), strings.Repeat("  ", depth), a.out.paint(stylePath, node.Path), note)
	for _, child := range node.Imports {
		a.printImports(child, depth+1)
	}
}
