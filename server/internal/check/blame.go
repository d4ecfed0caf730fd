package check

import (
	"context"
	"strings"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// This file asks git how things stood when a line was written.

// written returns the commit that last wrote a line of a document, and the document's
// absolute path then. A line that no commit holds counts as written just after the last one.
func (p *past) written(ctx context.Context, document, line string) (commit, formerPath string) {
	if document == "" {
		return p.tip, ""
	}
	document = p.committedPath(ctx, document)
	name := p.gitPath(document)
	origins, _ := p.origins.get(ctx, name, func() (map[string]gitrepo.Origin, error) {
		// A document that the last commit lacks has no lines.
		byNumber, _ := p.root.Repo().Origins(ctx, p.tip, name)
		byText := map[string]gitrepo.Origin{}
		for i, text := range strings.Split(p.textAt(ctx, p.tip, name), "\n") {
			byText[strings.TrimSpace(text)] = byNumber[i+1]
		}
		return byText, ctx.Err()
	})
	if origin := origins[strings.TrimSpace(line)]; origin.Commit != "" {
		return origin.Commit, p.absPath(origin.Path)
	}
	return p.tip, document
}

// committedPath returns where the last commit has a file, which may have moved since.
func (p *past) committedPath(ctx context.Context, abs string) string {
	if len(p.staged)+len(p.missing) == 0 {
		return abs
	}
	former, _ := p.formerPaths.get(ctx, struct{}{}, func() (map[string]string, error) {
		moves := p.movesOf(ctx, stagedRemoval)
		changes, former := indexMoves(moves), map[string]string{}
		for _, move := range moves {
			if found, certain := changes.ofFile(move); certain && move.From != "" && former[found[0]] == "" {
				former[found[0]] = move.From
			}
		}
		return former, ctx.Err()
	})
	if name, moved := former[p.gitPath(abs)]; moved {
		return p.absPath(name)
	}
	return abs
}

// had reports whether a commit has something at an absolute path.
func (p *past) had(ctx context.Context, commit, abs string) bool {
	key := [2]string{commit, p.gitPath(abs)}
	had, _ := p.paths.get(ctx, key, func() (bool, error) {
		// Git refuses a path that leaves the repository.
		had, _ := p.root.Repo().Had(ctx, key[0], key[1])
		return had, ctx.Err()
	})
	return had
}

// textAt returns what a file holds in a commit, or "" if the commit lacks it.
func (p *past) textAt(ctx context.Context, commit, name string) string {
	text, _ := p.texts.get(ctx, [2]string{commit, name}, func() (string, error) {
		content, _ := p.root.Repo().FileAt(ctx, commit, name)
		return string(charset.Decode(content, p.root.Disk.Legacy).UTF8), ctx.Err()
	})
	return text
}

// predates reports whether a document already held a text when a path was removed.
func (p *past) predates(ctx context.Context, document, text, removed string) bool {
	removal := p.removed[p.gitPath(removed)]
	return removal.Age < 0 || strings.Contains(p.textAt(ctx, removal.Commit+"^", p.gitPath(document)), text)
}

// isLeftAsItWas reports whether a path went long ago, and nobody has changed a document since. Such a document is a record of its day.
func (p *past) isLeftAsItWas(ctx context.Context, document, removed string) bool {
	const recentCommits = 20
	removal, name := p.removed[p.gitPath(removed)], p.gitPath(document)
	if removal.Age < recentCommits {
		return false
	}
	then := p.textAt(ctx, removal.Commit, name)
	return then == "" || then == p.textAt(ctx, p.tip, name)
}
