package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/server/internal/document"
)

// importNode is a file that an agent loads, as imports --json prints it. Tokens counts it with all that it imports.
type importNode struct {
	Path      string       `json:"path"`
	Tokens    int          `json:"tokens"`
	OwnTokens int          `json:"ownTokens"`
	Note      string       `json:"note,omitempty"`
	Imports   []importNode `json:"imports"`
}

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
			return a.withDocuments(cmd.Context(), &r, func(documents *document.Workspace, at viewpoint) error {
				loaded, err := documents.Imports(cmd.Context(), at.absolute(args[0]), tokens.Approximate)
				if err != nil {
					return err
				}
				tree := importTree(loaded, at)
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

func importTree(loaded document.Import, at viewpoint) importNode {
	node := importNode{Path: at.shownAbsolute(loaded.Path), Tokens: loaded.Tokens, OwnTokens: loaded.Tokens, Note: loaded.Note, Imports: []importNode{}}
	for _, imported := range loaded.Imports {
		child := importTree(imported, at)
		node.Imports, node.Tokens = append(node.Imports, child), node.Tokens+child.Tokens
	}
	return node
}

func (a *app) printImports(node importNode, depth int) {
	note := ""
	if node.Note != "" {
		note = "  " + a.out.paint(styleFaint, "("+node.Note+")")
	}
	a.out.line(fmt.Sprintf("%7d  ", node.OwnTokens), strings.Repeat("  ", depth), a.out.paint(stylePath, node.Path), note)
	for _, child := range node.Imports {
		a.printImports(child, depth+1)
	}
}
