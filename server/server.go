// Package server runs mentionls: as the command, with [Main], or inside
// another program, with [Open].
package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
	host := coordinator.New(coordinator.Config{Version: version, Log: home.NewLogger(at.Log()), Places: at, Sources: options.Sources})
	opened, err := host.Open(ctx, session.Options{Roots: roots, Writable: options.Writable, AllowInstall: options.AllowInstall, Env: append(os.Environ(), places.CallerEnv()...), Dir: dir})
	if err != nil {
		return nil, errors.Join(err, host.Close())
	}
	return embedded{opened, host}, nil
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
	host *coordinator.Coordinator
}

func (e embedded) Close() error { return errors.Join(e.Session.Close(), e.host.Close()) }
