// Package workbench answers the methods for agent IDEs: changing files, watching
// them, listing worktrees, and setting projects up.
//
// A [Host] holds what the connections of a process share, and adds those methods to each
// one's session. The rules for what may be changed are in guard.go. The work on disk is done
// by packages fileops, trash and deps.
package workbench

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/aggregate"
	"github.com/mentionls/mentionls/server/internal/deps"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/trash"
)

// Host is safe for concurrent use.
type Host struct {
	trash trash.Trash
	// private lists the server's own files and folders.
	private   []string
	installer *deps.Installer
	// writing lets one change be judged and made at a time.
	writing *semaphore.Weighted

	stopSweeping context.CancelFunc
	sweeping     sync.WaitGroup
}

// NewHost returns a host, which starts to remove what has expired from the trash.
func NewHost(at places.Places) *Host {
	ctx, stop := context.WithCancel(context.Background())
	h := &Host{
		trash: trash.Trash(at.Trash), private: at.Private(), installer: deps.NewInstaller(),
		writing: semaphore.NewWeighted(1), stopSweeping: stop,
	}
	h.sweeping.Go(func() { h.trash.Sweep(ctx) })
	return h
}

// Close stops the installs that are running.
func (h *Host) Close() {
	h.stopSweeping()
	h.sweeping.Wait()
	h.installer.Close()
}

// Base is a session in this process.
type Base interface {
	session.Session
	View(context.Context, capabilities.Common) (*view.View, error)
}

// Session is a session that also implements [capabilities.Workbench].
type Session struct {
	Base
	host    *Host
	options session.Options
	watches *watches

	stopSweeping context.CancelFunc
	sweeping     sync.WaitGroup
}

var _ capabilities.Workbench = (*Session)(nil)

// Extend adds the methods for agent IDEs to a session, which it owns from now on.
func (h *Host) Extend(base Base, options session.Options) *Session {
	ctx, stop := context.WithCancel(context.Background())
	s := &Session{Base: base, host: h, options: options, watches: newWatches(), stopSweeping: stop}
	if options.Writable {
		s.sweeping.Go(func() {
			// Each change sweeps too, so a failure here loses nothing.
			if v, err := s.currentView(ctx, capabilities.Common{}); err == nil && h.writing.Acquire(ctx, 1) == nil {
				defer h.writing.Release(1)
				sweepPartials(v)
			}
		})
	}
	return s
}

// Close implements [session.Session].
func (s *Session) Close() error {
	s.stopSweeping()
	s.sweeping.Wait()
	s.watches.close()
	return s.Base.Close()
}

// currentView returns a view that holds every change made so far.
func (s *Session) currentView(ctx context.Context, common capabilities.Common) (*view.View, error) {
	common.Wait = new(true)
	return s.View(ctx, common)
}

// Scopes implements [capabilities.Workbench].
func (s *Session) Scopes(ctx context.Context, p capabilities.ScopesParams) (capabilities.ScopesResult, error) {
	result := capabilities.ScopesResult{Scopes: []capabilities.Scope{}}
	p.Scope = ""
	v, err := s.currentView(ctx, p.Common)
	if err != nil || !v.Current().InRepository() {
		return result, err
	}
	repo := v.Current().Repo()
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return result, aggregate.Coded(fmt.Errorf("listing the worktrees: %w", err))
	}
	for _, worktree := range worktrees {
		if worktree.Top != repo.Top {
			result.Scopes = append(result.Scopes, capabilities.Scope{Path: filepath.ToSlash(worktree.Top), Branch: worktree.Branch})
		}
	}
	return result, nil
}

// MediaTicket implements [capabilities.Workbench]. Package web answers it for the connections that it serves.
func (s *Session) MediaTicket(context.Context, capabilities.MediaTicketParams) (capabilities.MediaTicketResult, error) {
	return capabilities.MediaTicketResult{}, capabilities.Errorf(capabilities.InvalidParams,
		"only 'mentionls serve' streams media; on this connection, use mention/read")
}
