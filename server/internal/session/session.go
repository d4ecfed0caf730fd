// Package session is what the adapters know of the rest of the server: a
// connection's settings, and the Service that they get for them, whether it
// runs in this process or in the daemon.
package session

import (
	"cmp"
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
)

// Options are the settings of one connection.
type Options struct {
	// Roots are absolute, and spelled as the client spelled them. There is at least one.
	Roots []string `json:"roots"`
	// Sources limits the connection to those sources. Nil allows all.
	Sources []string `json:"sources,omitzero"`
	// Dialect overrides the configured dialect.
	Dialect capabilities.Dialect `json:"dialect,omitempty"`
	// NoWait makes false the default of the wait parameter.
	NoWait bool `json:"noWait,omitempty"`
	// Poll finds changes by rescanning.
	Poll bool `json:"poll,omitempty"`
	// Writable allows the methods that change files, and AllowInstall allows mention/install.
	Writable     bool `json:"writable,omitempty"`
	AllowInstall bool `json:"allowInstall,omitempty"`
	// ReadsOutside lets mention/imports count the files outside the roots that an agent loads. Only the user's own command sets it.
	ReadsOutside bool `json:"readsOutside,omitempty"`
	// GitIndex is the absolute path of git's index, if the client was told of another than the usual one.
	GitIndex string `json:"gitIndex,omitempty"`
	// Env is the client's environment, which says where its rules are, and in which package managers are found and run.
	Env []string `json:"env,omitempty"`
	// Agent names the coding agent that is calling, if one is, and Dir is the client's current directory.
	Agent string `json:"agent,omitempty"`
	Dir   string `json:"dir,omitempty"`
	// OnChange, if set, hears each root's state, and then its changes, a few times a second at
	// most, one call at a time. A slow one only misses intermediate states.
	OnChange func(capabilities.IndexChange) `json:"-"`
}

// Session is one connection's Service.
type Session interface {
	capabilities.Service
	// Close releases the roots. It is idempotent, and no OnChange call follows it.
	Close() error
}

// Opener opens a session. The context bounds only the opening.
type Opener func(context.Context, Options) (Session, error)

// Forwarder is a Session in another process, whose JSON needs no decoding on the way through.
type Forwarder interface {
	Forward(ctx context.Context, method capabilities.Method, params []byte) (result []byte, err error)
}

// DefaultRoot returns the top of the checkout around the absolute dir, or dir where there is none.
func DefaultRoot(dir string) string {
	top, _ := disk.TopAround(dir)
	return cmp.Or(top, dir)
}
