package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

func TestNoSecretReachesAPatch(t *testing.T) {
	const start = `git init -q; printf 'TOKEN=sesame1\n' > .env; printf 'KEY=sesame2\nmore\n' > plain.txt; echo one > a.go; git add -A; git commit -qm first; git tag first; echo two >> a.go`
	for name, script := range map[string]string{
		"edited":                 `echo B=sesame3 >> .env; git add -A`,
		"renamed":                `git mv .env notes.txt`,
		"renamed past detection": `git mv .env notes.txt; seq 100 >> notes.txt; git add -A`,
		"moved, unstaged":        `mv .env notes.txt`,
		"moved to a secret":      `mv plain.txt .env.local`,
		"renamed to a secret":    `git mv plain.txt server.key`,
		"new secrets":            `mkdir 'q"d' payroll; echo sesame4 > 'q"d/a b.PEM'; echo sesame5 > payroll/june.csv; ln -s .env link; git add -A`,
		"a file became a folder": `git rm -q --cached plain.txt; rm plain.txt; mkdir plain.txt; echo sesame6 > plain.txt/.env; git add -A`,
		"a forged heading":       `printf 'diff --git a/a.go b/a.go\nsesame7\n' >> .env; git add -A`,
	} {
		t.Run(name, func(t *testing.T) {
			root := newRoot(t)
			shell(t, root, start+"; git add a.go; "+script)
			w := open(t, index.Options{Root: root, Restrict: []string{"payroll"}})
			check := func(patch Patch, err error) {
				t.Helper()
				if err != nil || strings.Contains(patch.Text, "sesame") || !strings.Contains(patch.Text, "+two") {
					t.Errorf("error %v, and the patch\n%s", err, patch.Text)
				}
			}
			check(current(t, w).Diff(t.Context(), false, ""))
			check(current(t, w).Diff(t.Context(), true, ""))
			shell(t, root, "git add -A; git commit -qm second")
			check(current(t, w).Show(t.Context(), "HEAD"))
			first, err := current(t, w).Show(t.Context(), "first")
			if err != nil || strings.Contains(first.Text, "sesame1") || strings.Contains(first.Text, "sesame2") == strings.Contains(name, "to a secret") {
				t.Errorf("error %v, and the first commit\n%s", err, first.Text)
			}
		})
	}
}

func TestARepositoryRunsNothing(t *testing.T) {
	root := newRoot(t)
	ran := filepath.Join(filepath.Dir(root), "ran")
	shell(t, root, `git init -q; echo one > a.txt; echo '*.log' > .gitignore; touch x.log
		git init -q sub; (cd sub; echo one > s.txt; git add .; git commit -qm sub)
		git add . 2>/dev/null; git commit -qm first
		printf '#!/bin/sh\ntouch `+ran+`\n' > ../run; chmod +x ../run; run=$PWD/../run
		for repo in . sub; do
			echo "* filter=it's=x diff=x" > $repo/.git/info/attributes
			for key in core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command "filter.it's=x.clean" "filter.it's=x.process" gpg.program; do
				git -C $repo config "$key" $run
			done
			git -C $repo config "filter.it's=x.required" true; git -C $repo config log.showSignature true
			cp $run $repo/.git/hooks/post-index-change
		done
		echo two > a.txt; echo two > sub/s.txt; git config core.worktree $PWD/..`)
	before, _ := os.ReadFile(filepath.Join(root, ".git/index"))
	s := current(t, open(t, index.Options{Root: root}))
	patch, err := s.Diff(t.Context(), false, "")
	if err != nil || !strings.Contains(patch.Text, "b/a.txt\n(it has a new time stamp") || strings.Contains(patch.Text, "b/run") {
		t.Errorf("error %v, and the patch\n%s", err, patch.Text)
	}
	if _, err := s.Show(t.Context(), "HEAD"); err != nil {
		t.Error(err)
	}
	if written, err := s.WrittenBy(t.Context(), nil, []string{"DEV@example.com"}); err != nil || !written("a.txt") {
		t.Errorf("a.txt has no author: %v", err)
	}
	for _, revision := range []string{"--output=" + ran, "HEAD:a.txt", "HEAD@{99}", "^HEAD", "a..b"} {
		if _, err := s.Show(t.Context(), revision); !errors.Is(err, gitrepo.ErrNoSuchRevision) {
			t.Errorf("%s: %v", revision, err)
		}
	}
	if _, err := os.Stat(ran); err == nil {
		t.Error("the repository's config ran a program")
	}
	if after, _ := os.ReadFile(filepath.Join(root, ".git/index")); string(after) != string(before) {
		t.Error("git's index was written")
	}
}

func TestAForgedWorktreeIsNoScope(t *testing.T) {
	root := newRoot(t)
	shell(t, root, `git init -q; git commit -qm first --allow-empty; git worktree add -q -b task ../task
		git init -q ../private; cp -r .git/worktrees/task .git/worktrees/forged
		echo $(dirname $PWD)/private/.git > .git/worktrees/forged/gitdir; echo 'ref: refs/heads/forged' > .git/worktrees/forged/HEAD`)
	s := current(t, open(t, index.Options{Root: root}))
	for name, want := range map[string]bool{"task": true, "../task": true, "forged": false, "../private": false} {
		if _, ok, err := s.Checkout(t.Context(), name); ok != want || err != nil {
			t.Errorf("%s: got %t, %v", name, ok, err)
		}
	}
}
