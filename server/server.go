// Package server runs mentionls: as the command, with [Main], or inside
// another program, with [Open].
package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/server/internal/coordinator"
	"github.com/mentionls/mentionls/server/internal/home"
	"github.com/mentionls/mentionls/server/internal/session"
)

// Options are the settings of a service in this process.
type Options struct {
	// Roots defaults to the git work tree around the current directory, else that directory.
	Roots []string
	// Sources are offered after the built-in ones. They stay the caller's to close.
	Sources []providers.Source
	// Writable allows the methods that change files, and AllowInstall allows installing dependencies.
	Writable, AllowInstall bool
}

// Service answers the mention protocol until it is closed.
type Service interface {
	capabilities.Service
	// Close stops all work. It is idempotent.
	Close() error
}

// Open starts indexing the roots in this process, with the user's own config,
// history and caches. Requests wait for changes on disk unless they say otherwise.
func Open(ctx context.Context, options Options) (Service, error) {
	at, err := home.FindPlaces()
	if err != nil {
		return nil, err
	}
	roots, err := absolute(options.Roots)
	if err != nil {
		return nil, fmt.Errorf("finding the roots: %w", err)
	}
	dir, _ := os.Getwd() // It only counts for a variable with a relative path.
	h := newHost(at, home.NewLogger(at.Log()), coordinator.Config{Sources: options.Sources})
	opened, err := h.Open(ctx, session.Options{Roots: roots, Writable: options.Writable, AllowInstall: options.AllowInstall, Env: append(os.Environ(), places.CallerEnv()...), Dir: dir})
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return embedded{opened, h}, nil
}

func absolute(roots []string) ([]string, error) {
	if len(roots) == 0 {
		dir, err := os.Getwd()
		return []string{session.DefaultRoot(dir)}, err
	}
	paths := make([]string, len(roots))
	for i, root := range roots {
		var err error
		if paths[i], err = filepath.Abs(root); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// embedded is a session that has a host to itself.
type embedded struct {
	session.Session
	host host
}

func (e embedded) Close() error { return errors.Join(e.Session.Close(), e.host.Close()) }

// host is a coordinator together with the caches that it borrows.
type host struct {
	*coordinator.Coordinator
	caches *home.Caches
}

// newHost completes config with the user's places.
func newHost(at places.Places, log *zap.Logger, config coordinator.Config) host {
	caches := home.NewCaches(at.Cache, log)
	config.Version, config.Log, config.Private, config.TrashDir = version, log, at.Private(), at.Trash
	config.Cache, config.CachesOf, config.DiscardCaches = caches.Acquire, caches.Existing, caches.Discard
	config.UserConfig, config.HistoryDir, config.SpoolDir, config.ModelsDir = at.Config, at.History, at.Spool, at.Models
	return host{coordinator.New(config), caches}
}

func (h host) Close() error {
	defer h.caches.Close()
	return h.Coordinator.Close()
}
