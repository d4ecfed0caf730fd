package project

import (
	"context"
	"time"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/gitrepo"
)

// ChangeList is the outcome of one run of git status, with paths from the root.
type ChangeList struct {
	Files []gitrepo.Change
	Err   error

	kinds map[string]string
}

// Kind says how the file at a path differs from HEAD, or is "". The list may be nil.
func (l *ChangeList) Kind(path string) string {
	if l == nil {
		return ""
	}
	return l.kinds[path]
}

// QuickChanges returns the list of changes that a keystroke can afford, or nil if there is none yet.
// It returns the same pointer until git has run again.
func (s *Snapshot) QuickChanges(ctx context.Context, wait bool) *ChangeList {
	if !s.InRepository() {
		return nil
	}
	return changeLists.ForKeystroke(ctx, s, wait, Forever)
}

// IsSmall reports whether the tree is small enough for a keystroke to wait on git.
func (s *Snapshot) IsSmall() bool { return s.State().Files+s.State().Directories <= 10_000 }

var changeLists = Derived[*ChangeList]{Make: listChanges}

func listChanges(ctx context.Context, s *Inputs, _ *ChangeList) *ChangeList {
	s.OnAllFiles()
	list := &ChangeList{kinds: map[string]string{}}
	var all []gitrepo.Change
	if s.inRepo {
		all, list.Err = s.repo.Changes(ctx)
	}
	for _, change := range all {
		if path, inside := s.fromTop(change.Path); inside && utf8.ValidString(path) {
			change.Path = path
			list.Files, list.kinds[path] = append(list.Files, change), change.Kind
		}
	}
	return list
}

// Changes lists the files below the root that differ from HEAD, deleted ones
// too. Without wait it settles for an older list if git takes its time.
func (s *Snapshot) Changes(ctx context.Context, wait bool) ([]gitrepo.Change, error) {
	if !s.InRepository() {
		return nil, nil
	}
	timeout := 50 * time.Millisecond
	if wait {
		timeout = Forever
	}
	list, _ := changeLists.Get(ctx, s, wait || !s.State().Polling, timeout)
	if list != nil && ctx.Err() == nil {
		return list.Files, list.Err
	}
	return nil, ctx.Err()
}
