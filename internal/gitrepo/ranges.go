package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Range is two commits to compare, by their hashes. An empty To stands for the work tree.
type Range struct{ From, To string }

// ParseRange reads A..B and A...B as git diff does. A side that is left out is HEAD.
func (r Repo) ParseRange(ctx context.Context, text string) (Range, error) {
	left, right, ok := strings.Cut(text, "..")
	right, fromMergeBase := strings.CutPrefix(right, ".")
	if !ok || left == "" && right == "" || strings.Contains(right, "..") {
		return Range{}, ErrNoSuchRevision
	}
	from, err := r.Hash(ctx, cmp.Or(left, "HEAD"))
	if err != nil {
		return Range{}, err
	}
	to, err := r.Hash(ctx, cmp.Or(right, "HEAD"))
	if err == nil && fromMergeBase {
		from, err = r.mergeBase(ctx, to, from)
	}
	return Range{from, to}, err
}

// mergeBase returns the newest commit that the first has in common with any of the others.
func (r Repo) mergeBase(ctx context.Context, hashes ...string) (string, error) {
	out, err := r.run(ctx, append([]string{"merge-base"}, hashes...)...)
	if saidNo(err) {
		return "", errors.New("the commits have no common ancestor; in a shallow clone, run `git fetch --unshallow`")
	}
	return strings.TrimSpace(string(out)), err
}

// Branch returns the range from the merge base with the default branch to the work tree, and that branch's name.
func (r Repo) Branch(ctx context.Context) (Range, string, error) {
	out, err := r.run(ctx, "for-each-ref", "--format=%(HEAD)%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes/origin", "refs/remotes/upstream")
	if err != nil {
		return Range{}, "", err
	}
	hashes, current := map[string]string{}, ""
	names := slices.Clone(trunkNames)
	for line := range strings.Lines(string(out)) {
		// A name may hold any white space but that of ASCII.
		words := strings.FieldsFunc(line[1:], func(r rune) bool { return r == ' ' || r == '\n' })
		hashes[words[0]] = words[1]
		if line[0] == '*' {
			current = words[0]
		}
		if len(words) == 3 && strings.HasSuffix(words[0], "/HEAD") {
			names = slices.Insert(names, 0, strings.TrimPrefix(words[2], strings.TrimSuffix(words[0], "HEAD")))
		}
	}
	configured, _ := r.config(ctx, `^init\.defaultbranch$`)
	for _, name := range append(names, configured["init.defaultbranch"]) {
		// The local branch and its remote ones may each be ahead. On the default branch itself, only the remote ones count.
		var tips []string
		for _, ref := range []string{"refs/remotes/upstream/" + name, "refs/remotes/origin/" + name, "refs/heads/" + name} {
			if hash, ok := hashes[ref]; ok && (ref != current || tips == nil) {
				tips = append(tips, hash)
			}
		}
		if tips != nil {
			base, err := r.mergeBase(ctx, append([]string{"HEAD"}, tips...)...)
			return Range{From: base}, name, err
		}
	}
	return Range{}, "", errors.New("there is no main, master, trunk or develop branch, and no origin/HEAD; name the base, as in @git:BASE...HEAD")
}

// Summary lists the newest commits of a range, one to a line, and says how many more there are.
func (r Repo) Summary(ctx context.Context, of Range) (string, error) {
	const maxListed = 30
	commits := []string{of.From + ".." + cmp.Or(of.To, "HEAD"), "--"}
	if r.only != nil {
		commits = append(commits, r.only.path)
	}
	out, err := r.run(ctx, append([]string{"log", "--format=%h %s", "--max-count=" + strconv.Itoa(maxListed)}, commits...)...)
	if err != nil || bytes.Count(out, []byte("\n")) < maxListed {
		return valid(string(out)), err
	}
	counted, err := r.run(ctx, append([]string{"rev-list", "--count"}, commits...)...)
	if count, _ := strconv.Atoi(strings.TrimSpace(string(counted))); count > maxListed {
		out = fmt.Appendf(out, "and %d earlier commits\n", count-maxListed)
	}
	return valid(string(out)), err
}
