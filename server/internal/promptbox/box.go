// Package promptbox does the work behind an agent's own prompt box, for every agent alike: it attaches
// what a prompt mentions when the user presses Enter, judges what the agent attaches by itself, and fills the popup.
package promptbox

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/server/internal/session"
)

const (
	// deadline bounds each call. It is less than the time that agents give a hook, so that the user learns the cause.
	deadline = 9 * time.Second
	// patience is how much of that may go on waiting for the indexes.
	patience = 6 * time.Second
)

// Box implements [hook.Box] for one agent.
type Box struct {
	// Life ends the calls under way.
	Life context.Context
	Open session.Opener
	// Options name the agent. Without roots, the root is the one around the agent's folder.
	Options session.Options
	// Config is the path of the user's config file.
	Config string
	// JudgeOnly says that every prompt has its attachments already.
	JudgeOnly bool
}

var _ hook.Box = Box{}

// place is an open workspace, as an agent in some folder sees it.
type place struct {
	capabilities.Service
	root   string
	common capabilities.Common
}

// in opens the workspace around a project's folder for the length of run. Paths count from dir.
func (b Box) in(project, dir string, run func(context.Context, place) error) error {
	ctx, cancel := context.WithTimeout(b.Life, deadline)
	defer cancel()
	dir, err := filepath.Abs(cmp.Or(dir, project, "."))
	if err == nil {
		dir, err = disk.RealPath(dir)
	}
	if err != nil {
		return fmt.Errorf("the agent's folder cannot be found: %w", err)
	}
	options := b.Options
	options.Dir = dir
	opened, root, err := b.open(ctx, options, disk.RealPathAsFarAsExists(cmp.Or(project, dir)))
	if err == nil {
		defer opened.Close()
		base, _ := disk.Below(disk.RealPathAsFarAsExists(root), dir) // From outside the root, paths count from the root.
		err = run(ctx, place{opened, root, capabilities.Common{Base: base, Dialect: agents.PromptDialect(options.Agent)}})
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("the workspace did not answer within %v", deadline)
	}
	return err
}

func (b Box) open(ctx context.Context, options session.Options, project string) (opened session.Session, root string, err error) {
	if options.Roots != nil {
		opened, err = b.Open(ctx, options)
		return opened, options.Roots[0], err
	}
	root = session.DefaultRoot(project)
	options.Roots = []string{root}
	opened, err = b.Open(ctx, options)
	if err != nil || root == project {
		return opened, root, err
	}
	// A project that the checkout around it ignores, as a home folder's may, is a root of its own.
	found, _ := opened.Locate(ctx, capabilities.LocateParams{Path: project, Common: capabilities.Common{Wait: new(false)}})
	if !slices.ContainsFunc(found.Items, func(item capabilities.Item) bool { return item.Ignored }) {
		return opened, root, nil
	}
	_ = opened.Close() // Nothing was written through it.
	options.Roots = []string{project}
	return b.open(ctx, options, project)
}

// Draft implements [hook.Box].
func (b Box) Draft(dir, name, text string) error {
	return b.in("", dir, func(ctx context.Context, at place) error {
		_, err := at.Draft(ctx, capabilities.DraftParams{Session: name, Text: text})
		return err
	})
}
