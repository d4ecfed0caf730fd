package lsp

// A document's mentions count from the checkout that it is written for, which its path does not always tell.

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/text"
)

// checkoutOf returns the top of the work tree that the document at a URI is written for, or "".
func checkoutOf(address string) string {
	path := filePath(address)
	if path == "" {
		return repositoryOfCommitBox(address)
	}
	// The message of a linked worktree's commit lies in the main repository, beside a file that leads back.
	if folder := filepath.Dir(path); filepath.Base(filepath.Dir(folder)) == "worktrees" {
		if top := disk.LinkedTop(folder); top != "" {
			return top
		}
	}
	top, _ := disk.TopAround(filepath.Dir(path))
	return top
}

// repositoryOfCommitBox reads the URI of VS Code's commit box, such as vscode-scm:git/scm1/input?rootUri=file:///work/shop.
// In a remote window the inner URI has another scheme, and its path is still one of this machine.
func repositoryOfCommitBox(address string) string {
	_, query, _ := strings.Cut(address, "?")
	query, err := url.PathUnescape(query)
	inner, found := strings.CutPrefix(query, "rootUri=")
	if err != nil || !found || !strings.HasPrefix(address, "vscode-scm:") {
		return ""
	}
	if !strings.Contains(inner, "://") {
		inner, _ = url.PathUnescape(inner) // VS Code escapes it twice. What cannot be read is no repository.
	}
	if scheme, rest, _ := strings.Cut(inner, "://"); scheme != "file" {
		_, path, _ := strings.Cut(rest, "/")
		inner = "file:///" + path
	}
	return filePath(inner)
}

// checkout is a git work tree, and the main one if it is a linked worktree.
type checkout struct{ top, main string }

func findCheckout(address string) checkout {
	top := checkoutOf(address)
	if top == "" {
		return checkout{}
	}
	if main := disk.MainTop(top); main != "" {
		return checkout{top, disk.RealPathAsFarAsExists(main)}
	}
	return checkout{top: top}
}

// settle moves a document to its checkout's root, unless it has a root in that checkout already.
func (c checkout) settle(doc *text.Document, roots []string) {
	holds := func(root string) bool {
		_, below := disk.Below(c.top, root)
		return below
	}
	if c.top == "" || holds(doc.Root) {
		return
	}
	isMain := func(root string) bool { return c.main != "" && disk.RealPathAsFarAsExists(root) == c.main }
	own, main, around := slices.IndexFunc(roots, holds), slices.IndexFunc(roots, isMain), disk.Innermost(roots, c.top)
	switch {
	case own >= 0 && (c.main != "" || doc.From == ""):
		doc.Root = roots[own]
	case main >= 0:
		doc.Root, doc.Scope = roots[main], c.top
	case around != "" && doc.From == "":
		doc.Root, doc.Base = around, c.top
	}
}

type originParams struct {
	URI string `json:"uri"`
}

// origin is the parameters with which a plugin's mention requests act on a document.
type origin struct {
	Root    string               `json:"root"`
	Scope   string               `json:"scope,omitempty"`
	Base    string               `json:"base,omitempty"`
	Dialect capabilities.Dialect `json:"dialect,omitempty"`
	From    string               `json:"from,omitempty"`
}

// origin answers for any document, open or not.
func (v view) origin(_ context.Context, params *originParams) (origin, error) {
	path := filePath(params.URI)
	doc := v.document(&buffer{path: path, agent: agents.OfPrompt(path), checkout: findCheckout(params.URI)})
	return origin{doc.Root, doc.Scope, doc.Base, doc.Dialect, doc.From}, nil
}
