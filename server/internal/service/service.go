// Package service answers the mention protocol for one connection. Every adapter (LSP,
// JSON-RPC, MCP and the command line) goes through it.
//
// Each method describes itself as a call, and read takes it from there: it checks the
// parameters, takes a snapshot of each root, and gives the method a request with the view and
// the sources. sources.go lists the built-in sources, paging.go turns pages into cursors,
// and share.go merges identical reads.
package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/mcp"
	"github.com/mentionls/mentionls/server/internal/aggregate"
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
	Project *project.Project
	Dialect capabilities.Dialect
	Sets    map[string][]string
	// ConfigProblems names what is wrong with the settings, and Problems what else the workspace does without.
	ConfigProblems, Problems []string
}

// Config is one connection's settings.
type Config struct {
	// Roots has at least one.
	Roots []Root
	// Only limits the connection to the sources with those ids. Nil allows all.
	Only []string
	// Dialect overrides the configured one.
	Dialect capabilities.Dialect
	// NoWait makes false the default of the wait parameter.
	NoWait bool
	// Servers are offered as sources, by name. What they hold is prepared as files under SpoolDir.
	Servers  map[string]config.Server
	SpoolDir string
	// Sources are offered after the built-in ones. They stay the caller's to close.
	Sources []providers.Source
	Version string
	Log     *zap.Logger
}

// Service implements [capabilities.Service].
type Service struct {
	config  Config
	servers []*mcp.Source
	// outside holds every source that is not built in.
	outside []providers.Source
	// prefixes are those of the built-in sources.
	prefixes []string
	cursors  aggregate.Cursors
	flights  aggregate.Flights
}

var _ capabilities.Service = (*Service)(nil)

// New returns a connection's service. It starts nothing.
func New(settings Config) (*Service, error) {
	if err := settings.Dialect.Validate(); err != nil {
		return nil, err
	}
	s := &Service{config: settings}
	for _, name := range slices.Sorted(maps.Keys(settings.Servers)) {
		server := mcp.New(name, mcp.Config(settings.Servers[name]), settings.SpoolDir, settings.Log)
		s.servers, s.outside = append(s.servers, server), append(s.outside, server)
	}
	s.outside = append(s.outside, settings.Sources...)
	var all aggregate.Sources
	for _, open := range builtIn {
		source := open(nil)
		all, s.prefixes = append(all, source), append(s.prefixes, source.Info().Prefix)
	}
	s.prefixes = slices.DeleteFunc(s.prefixes, func(prefix string) bool { return prefix == "" })
	all = append(all, s.outside...)
	infos := make([]capabilities.SourceInfo, len(all))
	for i, source := range all {
		infos[i] = source.Info()
	}
	err := aggregate.Check(infos)
	for _, id := range settings.Only {
		if err == nil {
			_, err = all.ByID(id)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("choosing the sources: %w", err), s.Close())
	}
	return s, nil
}

// Close ends the MCP servers that were started, once the requests under way have been cancelled or answered.
func (s *Service) Close() error {
	var errs []error
	for _, server := range s.servers {
		errs = append(errs, server.Close())
	}
	s.cursors.Clear()
	s.flights.Wait()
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
