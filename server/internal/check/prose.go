package check

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/manifest"
)

// This file tells the mentions that name no file on purpose, such as packages and placeholders, from broken ones.

var (
	// placeholder matches what a template fills in, and what a writer puts for "any file".
	placeholder = lazy.Pattern(`[${}<>…]|\.\.\.|%[s(]|\[[A-Z_ -]+\]|YYYY|XXX|NNN|` +
		`(?i:(?:^|/)(?:path/to|your[-_]|my[-_]?(?:file|app|project|feature)|xxx|(?:foo|bar|baz|example|file|filename|filepath|path|url)(?:\.\w+)?$))`)
	// systemFolder matches an absolute path that is one, and not an alias or a route.
	systemFolder = lazy.Pattern(`^/(?:Users|home|root|etc|tmp|var|opt|usr|mnt|srv|private|Volumes|workspaces?)/`)
	// wholeScope matches "@scope/*" and the character after it.
	wholeScope = lazy.Pattern(`^@[\w-]+/\*[^\w.*/]?$`)
	// exampleLead matches the words that bring in an example, and a quotation that is still open.
	exampleLead = lazy.Pattern(`(?i)\b(?:e\.g\.|examples?|for instance|such as|like)(?:\W(?:[^.;]|\.\w)*)?$|^[^"]*(?:"[^"]*"[^"]*)*"[^"]+$`)
)

// isNoFile reports whether a mention that does not resolve was never meant to name a file of the workspace.
func (c *checker) isNoFile(ctx context.Context, r reference) bool {
	name := r.path
	first, _, nested := strings.Cut(name, "/")
	hasExtension := path.Ext(name) != ""
	switch {
	case c.firstExisting(ctx, c.startsOf(r)) != "":
		// The file is there, and its symbol is not, or a link leads out of the workspace.
		return false
	case r.Target == "" && placeholder().MatchString(name) && !isBraceGlob(name):
		return true
	case first == "~":
		// Each person has their own home folder. A prompt is read in only one.
		return c.doc.From != ""
	case r.isLinkMention():
		// "[@scope/name](/guide/name)" is an ordinary link, to a page of a site.
		return !hasExtension && !strings.Contains(r.Text, "](file:") && !strings.HasPrefix(name, filepath.ToSlash(c.doc.Root))
	case strings.HasPrefix(r.Text, `@"`) && !nested && !hasExtension:
		// Objective-C and C# write a string so.
		return true
	case strings.Contains(first, "(") && !strings.HasPrefix(r.Text, `@"`) && r.Target == "" && !filetype.IsMarkdown(name):
		// A decorator, as in @app.route("/a.html").
		return true
	case first == "" && r.origin.kind == fromSlash:
		return c.isAlias(ctx, r)
	case nested && !r.isDotted() && c.isPackage(ctx, r):
		return true
	}
	before := c.doc.String()[max(c.doc.LineStart(int(r.At.Start.Line)), r.span.start-200):r.span.start]
	return c.doc.From != "" && r.mention.Status != capabilities.StatusResolved && exampleLead().MatchString(before) && c.history(ctx).complete
}

// isPattern reports whether a path is a placeholder, a glob or a choice, and so names no one file.
func (r reference) isPattern() bool {
	return placeholder().MatchString(r.path) || strings.ContainsAny(r.path, "*|")
}

// isBraceGlob tells "src/{a,b}/*" and "src/{a,b}.ts" from a template's "{name}.ts" and from the packages "scope/{a,b}".
func isBraceGlob(name string) bool {
	isFileList := glob.HasList(name) && filetype.HasCommonExtension(name) && !strings.Contains(name, "{{") && !strings.Contains(name, "...") && !strings.Contains(name, "…")
	return (strings.Contains(name, "*") || isFileList) && !strings.ContainsAny(name, "$<")
}

// isAlias tells JavaScript's "@/widgets/button" from a path from the root, or from the top of the file system.
func (c *checker) isAlias(ctx context.Context, r reference) bool {
	if systemFolder().MatchString(r.path) || c.doc.Dialect == capabilities.Cline || filetype.IsMarkdown(r.path) {
		return false
	}
	// The resolver calls it outside if the root has no such first folder.
	return r.mention.Status != capabilities.StatusMissing || path.Ext(r.path) == "" || c.manifestsName(ctx, "@/")
}

// isPackage knows "@scope/name", which the document's package depends on or has as an alias, or which stands in quotes as in code.
func (c *checker) isPackage(ctx context.Context, r reference) bool {
	scope, rest, _ := strings.Cut(r.path, "/")
	name, _, _ := strings.Cut(rest, "/")
	switch {
	case filetype.IsMarkdown(r.path):
		return false
	case strings.Contains(name, "@"), c.manifestsName(ctx, "@"+scope+"/"+name), c.manifestsName(ctx, "@"+scope+"/*"):
		return true
	}
	folder := r
	folder.path = scope
	if c.firstExisting(ctx, c.startsOf(folder)) != "" {
		return path.Ext(r.path) == "" && c.manifestsName(ctx, "@"+scope+"/")
	}
	quoted := r.span.start > 0 && strings.ContainsRune(`'"`, rune(c.doc.String()[r.span.start-1]))
	return quoted && r.Target == "" || rest == "*" || c.manifestsName(ctx, "@"+scope+"/")
}

// manifestsName reports whether a JavaScript manifest beside or above the document names a package or an alias. A final slash stands for a whole scope.
func (c *checker) manifestsName(ctx context.Context, wanted string) bool {
	isWanted := func(name string) bool {
		return name == wanted || strings.HasSuffix(wanted, "/") && strings.HasPrefix(name, wanted)
	}
	return c.doc.nearestFolder(func(folder string) bool {
		names, _ := c.manifests.get(ctx, folder, func() (names []string, _ error) {
			for _, name := range []string{"package.json", "tsconfig.json", "tsconfig.base.json", "jsconfig.json", "deno.json"} {
				if content, err := c.read(ctx, filepath.Join(folder, name)); err == nil {
					names = append(names, manifest.ScopedNames(content)...)
				}
			}
			return names, ctx.Err()
		})
		return slices.ContainsFunc(names, isWanted)
	}) != ""
}
