package service

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// request is what one request sees.
type request struct {
	view    *view.View
	sources aggregate.Sources
	// currents holds the settings of each of the view's roots, in the same order.
	currents []Current
	// fellBack says that a scope was given, and names no other worktree than the root.
	fellBack bool
}

// validated is the parameters of any method.
type validated interface{ Validate() error }

// begin checks a request's parameters, and takes its snapshots.
func (s *Service) begin(ctx context.Context, c call) (*request, error) {
	if err := c.params.Validate(); err != nil {
		return nil, err
	}
	common := c.common
	v := &view.View{Began: time.Now(), Wait: s.waits(common), Prefixes: builtInPrefixes()}
	need := func(state index.State) index.Need { return c.need(v.Wait, state) }
	roots, err := s.rootsFrom(common.Root)
	if err != nil {
		return nil, err
	}
	r := &request{view: v}
	for _, root := range roots {
		current, taken, err := snapshot(ctx, root, need)
		if err != nil {
			return nil, err
		}
		seen := view.NewRoot(taken, root.Path())
		seen.Sets, seen.Dialect = current.Sets, cmp.Or(s.config.Dialect, current.Dialect, capabilities.Claude)
		r.currents, v.Roots = append(r.currents, current), append(v.Roots, seen)
	}
	if common.Scope != "" {
		if err := r.enterScope(ctx, roots[0], common, need); err != nil {
			return nil, aggregate.Coded(err)
		}
	}
	v.Dialect = cmp.Or(common.Dialect, v.Current().Dialect)
	if err := v.SetOrigin(ctx, common.Base, c.from, c.within); err != nil {
		return nil, err
	}
	if c.changes {
		for _, root := range v.Roots {
			root.Changed = root.QuickChanges(ctx, v.Wait)
		}
	}
	r.sources = s.sources(v)
	return r, nil
}

// view returns the workspace as a request with those parameters sees it, unless the connection leaves out the files.
func (s *Service) view(ctx context.Context, common capabilities.Common) (*view.View, error) {
	r, err := s.begin(ctx, call{params: common, common: common})
	if err != nil {
		return nil, err
	}
	_, err = r.files()
	return r.view, err
}

// currentView returns a view that holds every change made so far.
func (s *Service) currentView(ctx context.Context, common capabilities.Common) (*view.View, error) {
	common.Wait = new(true)
	return s.view(ctx, common)
}

func (s *Service) waits(common capabilities.Common) bool {
	if common.Wait != nil {
		return *common.Wait
	}
	return !s.config.NoWait
}

// rootsFrom returns the roots with the named one first.
func (s *Service) rootsFrom(named string) ([]Root, error) {
	roots := s.config.Leases
	if named == "" {
		return roots, nil
	}
	path := filepath.FromSlash(view.Slashed(named))
	if !filepath.IsAbs(path) {
		path = filepath.Join(roots[0].Path(), path)
	}
	at := slices.IndexFunc(roots, func(root Root) bool { return root.Path() == filepath.Clean(path) })
	if at < 0 {
		resolved := disk.RealPathAsFarAsExists(path)
		at = slices.IndexFunc(roots, func(root Root) bool {
			other, _ := disk.RealPath(root.Path())
			return other == resolved
		})
	}
	if at < 0 {
		return nil, capabilities.Errorf(capabilities.OutsideWorkspace, "%.200q is not one of this connection's roots; start the server with it as a root", named)
	}
	return slices.Concat(roots[at:at+1], roots[:at], roots[at+1:]), nil
}

func (r *request) enterScope(ctx context.Context, root Root, common capabilities.Common, need func(index.State) index.Need) error {
	base, scope := r.view.Current(), common.Scope
	if strings.HasPrefix(scope, "file://") {
		scope = filepath.FromSlash(view.Slashed(scope))
	}
	path, ok, err := base.Checkout(ctx, scope)
	if err == nil && !ok && common.StrictScope {
		return capabilities.Errorf(capabilities.NotFound, "the scope %.200q is not the branch or the path of a worktree", common.Scope)
	}
	r.fellBack = !ok || path == base.Root()
	if err != nil || r.fellBack {
		return err
	}
	checkout, err := root.Checkout(path)
	if err != nil {
		return fmt.Errorf("opening the scope: %w", err)
	}
	current, taken, err := snapshot(ctx, checkout, need)
	if err == nil {
		r.currents[0], r.view.Roots[0], r.view.Base = current, base.StandIn(taken), base
	}
	return err
}

// navigator is the source whose items have paths.
type navigator interface {
	providers.Source
	Tree(ctx context.Context, path string, limit int) (capabilities.TreeResult, error)
	Locate(path string) ([]capabilities.Item, error)
}

// files returns the files source, unless the connection leaves it out.
func (r *request) files() (navigator, error) {
	source, err := r.sources.ByID(view.Files)
	if err != nil {
		return nil, err
	}
	return source.(navigator), nil
}

// target returns the source and id that a ref, or else a path, names.
func (r *request) target(ref *capabilities.Ref, path string) (providers.Source, string, error) {
	if ref != nil {
		source, err := r.sources.ByID(ref.Source)
		return source, ref.ID, err
	}
	source, err := r.files()
	if err != nil {
		return nil, "", err
	}
	place, err := r.view.Place(path)
	if err != nil {
		return nil, "", err
	}
	return source, place.ID(), nil
}
