package service

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/mentionls/mentionls/server/internal/deps"
	"github.com/mentionls/mentionls/server/internal/trash"
)

// Host holds what the connections of one process share. It is safe for concurrent use.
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
func NewHost(trashDir string, private []string) *Host {
	ctx, stop := context.WithCancel(context.Background())
	h := &Host{
		trash: trash.Trash(trashDir), private: private, installer: deps.NewInstaller(),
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
