//go:build unix

package daemon

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/home"
	"github.com/mentionls/mentionls/server/internal/session"
)

// TestMain makes the test's executable a daemon when a client starts it as one.
func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != Command {
		goleak.VerifyTestMain(m)
		return
	}
	at, err := home.FindPlaces()
	if err != nil || Serve(context.Background(), at, zap.NewNop(), &fakeHost{}, os.Stdout) != nil {
		os.Exit(1)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fakeHost struct {
	sessions atomic.Int32
	closed   atomic.Bool
}

func (h *fakeHost) Loaded() int  { return int(h.sessions.Load()) }
func (h *fakeHost) Close() error { h.closed.Store(true); return nil }

func (h *fakeHost) Open(_ context.Context, options session.Options) (session.Session, error) {
	if len(options.Sources) > 0 {
		return nil, capabilities.Errorf(capabilities.UnknownSource, "no source %s", options.Sources[0])
	}
	h.sessions.Add(1)
	if options.OnChange != nil {
		options.OnChange(capabilities.IndexChange{Root: options.Roots[0]})
	}
	return &fakeSession{host: h, options: options}, nil
}

// fakeSession does what a request's text says, and keeps a journal in its root.
type fakeSession struct {
	capabilities.Service
	host    *fakeHost
	options session.Options
}

func (s *fakeSession) Close() error { s.host.sessions.Add(-1); return nil }

func (s *fakeSession) Status(context.Context, capabilities.StatusParams) (capabilities.StatusResult, error) {
	return capabilities.StatusResult{PID: os.Getpid(), Roots: []capabilities.RootStatus{{Root: s.options.Roots[0]}}}, nil
}

func (s *fakeSession) Complete(ctx context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	return capabilities.CompleteResult{}, s.obey(ctx, p.Query)
}

func (s *fakeSession) Record(ctx context.Context, p capabilities.RecordParams) (capabilities.RecordResult, error) {
	return capabilities.RecordResult{}, s.obey(ctx, p.Agent)
}

func (s *fakeSession) obey(ctx context.Context, order string) error {
	root := s.options.Roots[0]
	entries := append(journal(root), order)
	if err := os.WriteFile(filepath.Join(root, "journal"), []byte(strings.Join(entries, " ")), 0o600); err != nil {
		return err
	}
	switch {
	case order == "crash", order == "crash-once" && len(entries) == 1:
		os.Exit(1)
	case order == "change":
		s.options.OnChange(capabilities.IndexChange{Root: root, Generation: 1})
	case order == "block":
		s.options.OnChange(capabilities.IndexChange{Root: "blocked"})
		<-ctx.Done()
		s.options.OnChange(capabilities.IndexChange{Root: "cancelled"})
	}
	return nil
}

func journal(root string) []string {
	content, _ := os.ReadFile(filepath.Join(root, "journal"))
	return strings.Fields(string(content))
}
