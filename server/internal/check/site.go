package check

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

// This file knows when a link may be an address on a site or in a vault. Each generator
// makes those in its own way, so such a link is recognised, and never resolved.

var (
	// publisher matches what a site's generator, or Obsidian, keeps in the folder that it publishes or above it.
	publisher = lazy.Pattern(`^(?:\.obsidian|\.vitepress|\.vuepress|(?:mkdocs[\w-]*|_config|hugo|book|mint|docs)\.(?:ya?ml|toml|json)|(?:docusaurus|astro|quartz)\.config\.\w+)$`)
	wikiLink  = lazy.Pattern(`(?:^|[\s!(])\[\[[^\s\[\]][^\[\]\n]*\]\]`)
	// ownAddress matches the keys of front matter with which a page keeps its address wherever its file goes.
	ownAddress = lazy.Pattern(`(?m)^(?:slug|id|permalink|url) *:`)
)

// pageSpellings lists the Markdown files that a path names as a page: without their extension, or as HTML.
func pageSpellings(name string) []string {
	if filetype.IsMarkdown(name) || strings.Trim(path.Base(name), ".") == "" {
		return nil
	}
	page := strings.TrimSuffix(name, ".html")
	return []string{page + ".md", page + ".mdx"}
}

// mayBeAddress reports whether a link that leads to its Target may keep its text when that goes to a new path.
func (rd reader) mayBeAddress(ctx context.Context, r reference, target string) bool {
	if r.asPage {
		return !filetype.IsMarkdown(target) || r.origin.kind == fromSlash || slices.ContainsFunc([]string{r.Target, target, rd.doc.From}, func(page string) bool {
			// A page is at one of its two paths.
			content, _ := rd.read(ctx, page)
			return ownAddress().MatchString(frontMatter().FindString(content))
		})
	}
	if r.origin.kind == fromSlash && !rd.isAboutWorkspace() {
		// A site serves anything from its own top, except its sources.
		kind := filetype.Of(filepath.ToSlash(target))
		return !filetype.IsMarkdown(target) && (kind.Kind != filetype.Code || slices.Contains([]string{".html", ".css", ".js"}, filepath.Ext(target)))
	}
	// "guide" is the page guide.md, if there is one beside the folder.
	return !strings.HasSuffix(r.path, "/") && rd.isFolder(r.Target) && slices.ContainsFunc(pageSpellings(r.Target), rd.isOnDisk)
}

// isPublished reports whether the document is read as a page of a site or a vault, rather than as a file.
func (rd reader) isPublished(ctx context.Context) bool {
	return rd.isInVault(ctx) || !rd.doc.isReadAsFile() && rd.above(func(folder string) bool {
		found, _ := rd.publishers.get(ctx, folder, func() (bool, error) {
			return slices.ContainsFunc(rd.namesIn(folder), publisher().MatchString), nil
		})
		return found
	}) != ""
}

// isOnSite reports whether another document of the root is read as a page of a site or a vault.
func (rd reader) isOnSite(ctx context.Context, abs string) bool {
	rd.doc.From, rd.doc.instructs = abs, false
	return rd.isPublished(ctx)
}

// isInVault reports whether Obsidian or its like reads the document. Its folder is often not committed, so a wiki link tells too.
func (rd reader) isInVault(ctx context.Context) bool {
	hasWikiLink, _ := rd.wikis.get(ctx, rd.doc.Text, func() (bool, error) {
		links := wikiLink().FindAllStringIndex(rd.doc.String(), -1)
		return len(links) > 0 && slices.ContainsFunc(links, outsideCode(rd.doc.String())), nil
	})
	return hasWikiLink && !rd.doc.isReadAsFile() || rd.above(func(folder string) bool { return rd.isOnDisk(filepath.Join(folder, ".obsidian")) }) != ""
}

// mayBeServed reports whether a generator may find a file for a link that leads to none. They look by the name alone, from the
// top, from a page's address and in another language, and they include one document in another. So any file that ends so will do.
func (rd reader) mayBeServed(ctx context.Context, r reference) bool {
	var files []string
	for _, name := range append(pageSpellings(r.path), r.path) {
		files = append(files, rd.filesEndingIn(name)...)
	}
	isPage := func(file string) bool { return filetype.IsMarkdown(file) && rd.isOnSite(ctx, file) }
	return len(files) > 0 && (rd.isPublished(ctx) || !rd.doc.isReadAsFile() && slices.ContainsFunc(files, isPage))
}

// filesEndingIn returns the root's files whose paths end in the names of a relative one, in any letter case.
func (rd reader) filesEndingIn(name string) (files []string) {
	tail := strings.ToLower(path.Clean("/" + name))
	for _, entry := range rd.root(rd.doc.Root).Named(path.Base(tail)) {
		if strings.HasSuffix(strings.ToLower("/"+entry.Path), tail) {
			files = append(files, filepath.Join(rd.doc.Root, filepath.FromSlash(entry.Path)))
		}
	}
	return files
}
