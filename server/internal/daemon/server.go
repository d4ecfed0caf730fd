package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/server/internal/home"
	"github.com/mentionls/mentionls/server/internal/session"
)

// Command is the argument with which the executable runs [Serve].
const Command = "daemon"

const (
	// upkeepInterval paces the checks for idleness, a lost socket and memory to hand back.
	upkeepInterval = 5 * time.Second
	// closeTimeout bounds the orderly end of a daemon. Every store survives a sudden one.
	closeTimeout = 5 * time.Second
	// predecessorTimeout is how long a new daemon waits for the last one to end.
	predecessorTimeout = closeTimeout + time.Second
	// acceptRetryDelay is the pause after a failure to accept, such as for lack of descriptors.
	acceptRetryDelay = 50 * time.Millisecond
)

// Why a daemon ends.
var (
	errStopped    = errors.New("it was asked to")
	errIdle       = errors.New("it is idle")
	errRetired    = errors.New("another daemon has started, and this one has no client")
	errSocketLost = errors.New("its socket was removed")
)

// Host holds workspaces.
type Host interface {
	Open(context.Context, session.Options) (session.Session, error)
	// Loaded counts the workspaces in memory.
	Loaded() int
	Close() error
}

// Serve is the daemon. It writes a line to ready once clients can connect, and
// serves them from host until it is stopped, is idle, or ctx ends. It closes
// host, and the process must exit when it returns.
func Serve(ctx context.Context, at places.Places, log *zap.Logger, host Host, ready io.Writer) error {
	executable, err := os.Executable()
	if err != nil {
		return errors.Join(err, host.Close())
	}
	addr, err := findAddress(at, executable)
	if err != nil {
		return errors.Join(err, host.Close())
	}
	s := &server{address: addr, host: host, log: log, upkeepInterval: upkeepInterval}
	err = s.run(ctx, func() {
		// If the starter has gone, others may yet connect.
		_, _ = io.WriteString(ready, "ready\n")
		log.Info("the daemon started", zap.String("executable", executable), zap.String("socket", addr.socket()))
		if err := home.KeepCrashes(at.Logs); err != nil {
			log.Warn("a crash would leave no trace", zap.Error(err))
		}
	})
	if err != nil {
		log.Warn("the daemon failed", zap.Error(err))
	}
	return err
}

type server struct {
	address        address
	host           Host
	log            *zap.Logger
	upkeepInterval time.Duration

	clients atomic.Int32
	// retired says that another daemon may want the content indexes that this one holds.
	retired atomic.Bool
	// work counts the goroutines that accept and serve connections.
	work sync.WaitGroup
}

func (s *server) run(ctx context.Context, listening func()) error {
	waiting, cancel := context.WithTimeout(ctx, predecessorTimeout)
	defer cancel()
	lock, err := home.LockExclusive(waiting, s.address.lock())
	if err != nil {
		return errors.Join(err, s.host.Close())
	}
	defer lock.Remove()
	s.address.retireOthers(ctx)
	listener, err := s.address.listen()
	if err != nil {
		return errors.Join(err, s.host.Close())
	}
	socket, _ := os.Lstat(s.address.socket()) // Upkeep notices if it is gone already.

	// Connections outlast the socket, so that a client can tell an orderly end from a crash.
	serving, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	ctx, end := context.WithCancelCause(ctx)
	s.work.Go(func() { s.accept(serving, listener, s.controls(end)) })
	listening()
	end(s.upkeep(ctx, socket))

	s.log.Info("the daemon is ending", zap.NamedError("because", context.Cause(ctx)))
	if s.owns(socket) {
		_ = os.Remove(s.address.socket()) // The next daemon would replace it anyway.
	}
	listener.Close()
	hangUp()
	return s.close()
}

func (s *server) controls(end context.CancelCauseFunc) controls {
	return controls{
		stop: func() { end(errStopped) },
		retire: func() bool {
			s.retired.Store(true)
			// The one client is the asker. With nothing loaded, the daemon's starter may be about to connect.
			ending := s.clients.Load() == 1 && s.host.Loaded() > 0
			if ending {
				end(errRetired)
			}
			return ending
		},
	}
}

func (s *server) accept(ctx context.Context, listener net.Listener, daemon controls) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			s.log.Warn("cannot accept a client", zap.Error(err))
			time.Sleep(acceptRetryDelay)
			continue
		}
		s.clients.Add(1)
		s.work.Go(func() {
			defer s.clients.Add(-1)
			serveConnection(ctx, conn, s.host.Open, daemon, s.log)
		})
	}
}

// upkeep returns the reason to end. A client that connects just as the daemon ends starts another.
func (s *server) upkeep(ctx context.Context, socket os.FileInfo) error {
	ticker := time.NewTicker(s.upkeepInterval)
	defer ticker.Stop()
	var memory trimmer
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
		}
		switch loaded := s.host.Loaded(); {
		case !s.owns(socket):
			return errSocketLost
		case s.clients.Load() == 0 && loaded == 0:
			return errIdle
		case s.clients.Load() == 0 && s.retired.Load():
			return errRetired
		default:
			memory.trimIfQuiet(loaded)
		}
	}
}

func (s *server) owns(socket os.FileInfo) bool {
	now, err := os.Lstat(s.address.socket())
	return err == nil && os.SameFile(socket, now)
}

// close gives up on work that is stuck, as on a dead network mount, and leaves it to end with the process.
func (s *server) close() error {
	closed := make(chan error, 1)
	go func() {
		s.work.Wait()
		closed <- s.host.Close()
	}()
	select {
	case err := <-closed:
		return err
	case <-time.After(closeTimeout):
		return fmt.Errorf("the workspaces did not close within %v", closeTimeout)
	}
}
