package check

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

// This file defines which edits are made unseen, as docs/checking.md states it. An edit is certain if
//
//  1. the reference names a file of this workspace, and is no text that merely looks so ([reader.mayFollow]);
//  2. it named that very file when its line was last written ([checker.named]);
//  3. that file's content went to exactly one place ([past.successors]).
//
// A move needs only the first, as it sees the other two happen.

// moved returns the problem of a reference that leads nowhere, if its repair is certain.
func (c *checker) moved(ctx context.Context, r reference, code capabilities.Finding) (finding, bool) {
	// Only instructions are surely about today. Any other document may tell how things were.
	if r.Form == formCode && !c.doc.isForAgent() {
		return finding{}, false
	}
	p := c.history(ctx)
	was, ok := c.named(ctx, r)
	if !ok {
		return finding{}, false
	}
	r = r.leadingTo(was)
	target, reason := was.target, "has led to no file since this document moved"
	if _, isFile := p.commits.ByPath[p.gitPath(target)]; isFile || !c.exists(ctx, target) {
		found, certain := p.successors(ctx, target, func(abs string) bool { return c.exists(ctx, abs) })
		if !certain {
			return finding{}, false
		}
		target, reason = found[0], "has moved"
	}
	repairs := c.repairsTo(ctx, r, target)
	if len(repairs) == 0 || disk.Innermost(c.roots, target) == "" || !c.mayFollow(ctx, r, target, repairs[0]) || p.ignores(ctx, was.target) {
		return finding{}, false
	}
	if code == capabilities.FindingMissing {
		reason = "is missing: it " + reason
	}
	return finding{Reference: r, Code: code, Reason: reason, Repairs: repairs, Certain: true}, true
}

// named returns what a reference led to when its line was last written.
func (c *checker) named(ctx context.Context, r reference) (start, bool) {
	p := c.history(ctx)
	then := c.reader
	mayHaveLedSomewhere := func(document string) bool {
		then.doc.From = document
		return slices.ContainsFunc(then.startsOf(r), func(s start) bool { return p.once(s.target) || c.exists(ctx, s.target) })
	}
	// Asking when a line was written is slow, so first see whether the reference fits any place that the document may have had.
	if !mayHaveLedSomewhere(c.doc.From) && !slices.ContainsFunc(p.endingIn(filepath.Base(c.doc.From)), mayHaveLedSomewhere) {
		return start{}, false
	}
	commit, formerPath := p.written(ctx, c.doc.From, c.lineOf(r))
	then.doc.From = formerPath
	for _, s := range then.startsOf(r) {
		if p.had(ctx, commit, s.target) {
			return s, true
		}
	}
	return start{}, false
}

// mayFollow reports whether a reference surely means its Target, and will mean the new target just as
// surely after a repair. Asking both makes the reverse of a move undo each of its edits.
func (rd reader) mayFollow(ctx context.Context, r reference, target string, repair replacement) bool {
	// A sample's root is not the workspace's.
	if rd.isSilenced(r) || rd.doc.isSample() && r.Form == formLink && r.origin.kind != fromDocument {
		return false
	}
	switch r.Form {
	case formMention:
		return rd.mentionMeans(ctx, r)
	case formLink:
		return !rd.mayBeAddress(ctx, r, target)
	}
	renewed, isPath := pathIn(repair.Text)
	showsMove := r.inMoveCommand || strings.Contains(rd.lineOf(r), "`"+repair.Text+"`")
	isFolder := rd.isFolder(r.Target) || rd.isFolder(target)
	return isPath && !showsMove && isTemplate(r.Target) == isTemplate(target) &&
		rd.spanMeans(ctx, r, isFolder, r.Target) && rd.spanMeans(ctx, reference{path: renewed.path, origin: r.origin}, isFolder, r.Target, target)
}

// mentionMeans tells a mention of its Target from a handle, a package's name or a generator's alias that happens to fit it.
func (rd reader) mentionMeans(ctx context.Context, r reference) bool {
	isWord := !r.isLinkMention() && !r.isDotted() && !strings.HasSuffix(r.path, "/") && (rd.isFolder(r.Target) || path.Ext(r.path) == "")
	switch {
	case isWord && strings.HasSuffix(filepath.ToSlash(r.Target), "/"+r.Text):
		// Its @ is part of a folder's name.
		return false
	case rd.doc.isForAgent():
		return true
	}
	return !isWord && (r.origin.kind != fromSlash || !rd.isPublished(ctx)) && (r.origin.kind != fromTail || !commonPath().MatchString(r.path))
}

// spanMeans reports whether a path in a code span can only mean one file of the workspace, which is at some of the given paths.
func (rd reader) spanMeans(ctx context.Context, r reference, isFolder bool, places ...string) bool {
	switch {
	case r.origin.kind == fromSlash, !rd.mayMeanWorkspace(ctx, r):
		return false
	case isFolder:
		// A manual's folders are the reader's, and so are the hidden ones that tools look for.
		return rd.isAboutWorkspace() && (r.isDotted() || !strings.HasPrefix(r.path, "."))
	case strings.Contains(r.path, "/"):
		return true
	}
	return !commonPath().MatchString(r.path) && !slices.ContainsFunc(rd.root(rd.doc.Root).FilesNamed(r.path), func(file string) bool {
		return !slices.Contains(places, filepath.Join(rd.doc.Root, filepath.FromSlash(file)))
	})
}

// commonPath matches the paths that any project may have: hidden ones, and those made of the usual names alone.
var commonPath = lazy.Pattern(`(?i)^(?:\.\.?/)*(?:\.[^./].*|(?:_*(?:` +
	`src|source|lib|app|bin|cmd|pkg|docs?|tests?|spec|scripts|config|public|static|assets|dist|build|pages|routes|components|layouts|styles?|css|js|` +
	`index|main|init|mod|server|client|utils|types|settings|setup|package|pyproject|cargo|tsconfig|readme|changelog|agents|claude|gemini|skill` +
	`)_*(?:\.[\w.]+)?(?:/|$))+)$`)

// mayMeanWorkspace tells a path of the workspace in a code span from one of the reader's own project. Outside the
// workspace's instructions, that takes a path that few projects have, among paths that are mostly from here, on no page of a site.
func (rd reader) mayMeanWorkspace(ctx context.Context, r reference) bool {
	switch {
	case rd.doc.isRecord(), rd.doc.isSample(), strings.Contains(path.Base(r.path), ".local."):
		// A file such as settings.local.json is each person's own, even if one was once committed.
		return false
	case rd.isAboutWorkspace(), rd.isBundled(r):
		return true
	}
	isParticular := strings.Contains(path.Clean(r.path), "/") && r.origin.kind != fromSlash && !commonPath().MatchString(r.path)
	return isParticular && !rd.isPublished(ctx) && rd.namesOwnPaths(ctx)
}

// namesOwnPaths reports whether two in three of the paths in the document's code spans are, were or are about to be in the workspace.
func (rd reader) namesOwnPaths(ctx context.Context) bool {
	own, _ := rd.ownPaths.get(ctx, rd.doc.Text, func() (bool, error) {
		p, known, unknown := rd.past(ctx, rd.doc.Root), map[string]bool{}, map[string]bool{}
		for _, content := range readMarkup(rd.doc.String()).code {
			for _, r := range rd.pathsIn(ctx, content) {
				name := path.Clean(r.path)
				switch {
				case !strings.Contains(name, "/"), strings.ContainsAny(name, " @"), name[0] == '/':
				case r.Target != "", p.tracksTail(name), len(p.endingIn(name)) > 0,
					rd.arrives != nil && slices.ContainsFunc(rd.startsOf(r), func(s start) bool { return rd.arrives(s.target) }):
					known[name] = true
				case filetype.HasCommonExtension(name), strings.HasSuffix(r.path, "/"), strings.ContainsAny(name[:1], ".~"):
					unknown[name] = true
				}
			}
		}
		return len(known) >= 2*len(unknown), ctx.Err()
	})
	return own
}

// templateName matches the files that people copy before they fill them in.
var templateName = lazy.Pattern(`(?i)[._-](?:example|sample|template|dist)(?:\.\w+)?$`)

func isTemplate(abs string) bool { return templateName().MatchString(abs) }

// silencer matches the end of the line before one that is left alone. MDX has comments of its own.
var silencer = lazy.Pattern(`(?:<!--\s*mentionls-ignore\s*-->|\{/\*\s*mentionls-ignore\s*\*/\})\s*$`)

func (rd reader) isSilenced(r reference) bool {
	return r.At.Start.Line > 0 && silencer().MatchString(rd.doc.Line(int(r.At.Start.Line)-1))
}

func (rd reader) lineOf(r reference) string { return rd.doc.Line(int(r.At.Start.Line)) }
