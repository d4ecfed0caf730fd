// Package ignore decides which entries of a workspace are ignored, and by
// which rule. The walk and a single look-up share it.
package ignore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// The files of rules that a folder may hold.
const (
	gitIgnore = ".gitignore"
	dotIgnore = ".ignore"
)

// IsRuleFile reports whether a change to the content of a file with this name changes the rules.
func IsRuleFile(name string) bool { return name == gitIgnore || name == dotIgnore }

// Scope is the rules in force in one folder. It is immutable.
type Scope struct {
	rules *Rules
	// dir is absolute, with forward slashes and one at the end.
	dir string
	// git and dot hold the .gitignore and .ignore files, outermost first.
	git, dot []*gitignore.File
	repo     *repository
	// jj says that the folder is in a jj workspace, where .gitignore applies with no git repository.
	jj bool
	// inherited is the rule of a git-ignored folder that is walked only for its tracked files.
	inherited *gitignore.Rule
}

// Verdict is the decision on one entry.
type Verdict struct {
	Ignored bool
	// Rule is the rule that matched, if any. It may be one that brings the entry back.
	Rule *gitignore.Rule
	// Tracked says that git's index overruled Rule.
	Tracked bool
}

// Judge decides on an entry of the scope's folder. All precedence is here.
func (s *Scope) Judge(ctx context.Context, name string, isFolder bool) Verdict {
	if rule := s.rules.configured.Match(s.dir, name, isFolder); rule != nil && !rule.Negated() {
		return Verdict{Ignored: true, Rule: rule}
	}
	if rule := gitignore.InnermostMatch(s.dot, s.dir, name, isFolder); rule != nil {
		return Verdict{Ignored: !rule.Negated(), Rule: rule}
	}
	if isFolder && s.repo != nil && len(s.repo.worktrees) > 0 && s.repo.worktrees[s.dir+name+"/"] {
		return Verdict{Ignored: true, Rule: gitignore.BuiltIn("the rule for linked worktrees")}
	}
	rule := s.gitRule(name, isFolder)
	if (rule == nil || rule.Negated()) && isFolder && (name == "node_modules" || name == ".venv" || name == "__pycache__") {
		rule = gitignore.BuiltIn(name + "/")
	}
	if rule == nil || rule.Negated() {
		return Verdict{Rule: rule}
	}
	tracked := s.repo != nil && s.repo.tracks(ctx, s.dir+name)
	return Verdict{Ignored: !tracked, Rule: rule, Tracked: tracked}
}

func (s *Scope) gitRule(name string, isFolder bool) *gitignore.Rule {
	if s.inherited != nil {
		return s.inherited
	}
	return gitignore.InnermostMatch(s.git, s.dir, name, isFolder)
}

// Enter returns the scope of the folder at path, which has those entries.
// The receiver is the scope of its parent, or [Rules.Above] for the root.
// A file of rules that cannot be read is reported, and the others still apply.
func (s *Scope) Enter(ctx context.Context, path string, entries []disk.Entry) (*Scope, []string) {
	var problems []string
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e disk.Entry) bool { return e.Name == name && (e.Type != disk.Directory || disk.IsPrivate(name)) })
	}
	abs := s.rules.disk.Abs(path)
	inner := s.enter(ctx, abs, has(".git") || has(".jj"), func(name string) (string, []byte) {
		if !has(name) {
			return "", nil
		}
		source := strings.TrimPrefix(path+"/"+name, "/")
		text, err := s.rules.read(source, name == dotIgnore)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, fmt.Sprintf("the rules in %q do not apply: %v", source, err))
		}
		return source, text
	})
	return inner, problems
}

func (s *Scope) enter(ctx context.Context, abs string, mayBeTop bool, read func(name string) (source string, text []byte)) *Scope {
	inner := *s
	inner.dir = disk.Slashed(abs)
	if s.repo != nil && s.inherited == nil {
		name := filepath.Base(abs)
		if rule := s.gitRule(name, true); rule != nil && !rule.Negated() && s.Judge(ctx, name, true).Tracked {
			inner.inherited = rule
		}
	}
	if mayBeTop {
		if found, ok := gitrepo.At(abs); ok {
			inner.repo, inner.inherited = s.rules.repository(ctx, found), nil
			inner.git = inner.repo.excludes
		} else if disk.StampOf(filepath.Join(abs, ".jj")) != (disk.Stamp{}) {
			inner.jj = true
		}
	}
	if inner.repo != nil || inner.jj {
		if source, text := read(gitIgnore); len(text) > 0 {
			inner.git = append(slices.Clip(inner.git), gitignore.Parse(source, inner.dir, string(text), inner.repo != nil && inner.repo.ignoreCase))
		}
	}
	if source, text := read(dotIgnore); len(text) > 0 {
		inner.dot = append(slices.Clip(inner.dot), gitignore.Parse(source, inner.dir, string(text), false))
	}
	return &inner
}

// Equal reports whether two scopes have the same rules, whatever their folders.
func (s *Scope) Equal(other *Scope) bool {
	same := (*gitignore.File).Equal
	return s.repo == other.repo && s.jj == other.jj && (s.inherited == nil) == (other.inherited == nil) &&
		slices.EqualFunc(s.git, other.git, same) && slices.EqualFunc(s.dot, other.dot, same)
}

// In returns the same rules for a folder below the scope's that adds none.
func (s *Scope) In(path string) *Scope {
	inner := *s
	inner.dir = disk.Slashed(s.rules.disk.Abs(path))
	return &inner
}

// Repo returns the work tree that the scope's folder is in.
func (s *Scope) Repo() (gitrepo.Repo, bool) {
	if s.repo == nil {
		return gitrepo.Repo{}, false
	}
	return s.repo.Repo, true
}
