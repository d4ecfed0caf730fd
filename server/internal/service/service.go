// Package service answers the mention protocol for one connection. Every adapter (LSP,
// JSON-RPC, MCP and the command line) goes through it.
//
// Each method describes itself as a call, and read takes it from there: it checks the
// parameters, takes a snapshot of each root, and gives the method a request with the view and
// the sources. sources.go lists the built-in sources, paging.go turns pages into cursors,
// and merge.go merges identical reads. A method that changes files goes through write, in
// change.go, and guard.go has the rules for what may be changed.
package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/tasks"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/mcp"
	"github.com/mentionls/mentionls/server/internal/aggregate"
	"github.com/mentionls/mentionls/server/internal/session"
)

// Root is one of a connection's roots.
type Root interface {
	// Path is absolute, and spelled as the client spells it.
	Path() string
	// Current returns the root under its settings as they are now.
	Current() (Current, error)
	// Checkout returns the root for another work tree of its repository, at an absolute path.
	Checkout(path string) (Root, error)
}

// Current is a root's project and settings at one moment.
type Current struct {
	Project  *project.Project
	Dialect  capabilities.Dialect
	Sets     map[string][]string
	Encoding string
	// ConfigProblems names what is wrong with the settings, and Problems what else the workspace does without.
	ConfigProblems, Problems []string
}

// Config is one connection's settings.
type Config struct {
	session.Options
	// Leases stands for the roots that the options name. It has at least one.
	Leases []Root
	// Lease opens a folder that the user's config names as a source. It is no root of the connection.
	Lease func(path string) (Root, error)
	Host  *Host
	// Servers are offered as sources, by name. What an MCP server holds is prepared as files under SpoolDir.
	Servers  map[string]config.Server
	SpoolDir string
	// Extra holds the sources that are offered after the built-in ones. They stay the caller's to close.
	Extra   []providers.Source
	Version string
	Log     *zap.Logger
}

// Service implements [capabilities.Service].
type Service struct {
	config  Config
	servers []*mcp.Source
	// outside holds every source that is not built in.
	outside    []providers.Source
	cursors    aggregate.Cursors
	flights    aggregate.Flights
	background *tasks.Group
	// followed has a key for each root and scope that is watched.
	followed sync.Map
	listener session.FileListener
}

var _ capabilities.Service = (*Service)(nil)

// New returns a connection's service.
func New(settings Config) (*Service, error) {
	if err := settings.Dialect.Validate(); err != nil {
		return nil, err
	}
	s := &Service{config: settings, background: tasks.New()}
	for _, name := range slices.Sorted(maps.Keys(settings.Servers)) {
		s.outside = append(s.outside, s.configured(name, settings.Servers[name]))
	}
	s.outside = append(s.outside, settings.Extra...)
	all := slices.Concat(slices.DeleteFunc(slices.Clone(builtInWithoutView()), s.isDisplaced), s.outside)
	infos := make([]capabilities.SourceInfo, len(all))
	for i, source := range all {
		infos[i] = source.Info()
	}
	err := aggregate.Check(infos)
	for _, id := range settings.Sources {
		if err == nil {
			_, err = all.ByID(id)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("choosing the sources: %w", err), s.Close())
	}
	if settings.Writable {
		s.background.Go(s.sweepOnce)
	}
	return s, nil
}

// Close ends the MCP servers that were started, once the requests under way have been cancelled or answered.
func (s *Service) Close() error {
	s.EndBackground()
	s.config.Host.editors.Leave(s)
	var errs []error
	for _, server := range s.servers {
		errs = append(errs, server.Close())
	}
	// A read that is still under way may yet keep a cursor.
	s.flights.Wait()
	s.cursors.Clear()
	return errors.Join(errs...)
}

// snapshot returns a root as it is now. A workspace that is replaced under a request is asked for again.
func snapshot(ctx context.Context, root Root, need func(index.State) index.Need) (Current, *project.Snapshot, error) {
	for {
		current, err := root.Current()
		if err != nil {
			return Current{}, nil, err
		}
		taken, err := current.Project.Snapshot(ctx, need(current.Project.State()))
		if !errors.Is(err, index.ErrClosed) {
			return current, taken, err
		}
	}
}
