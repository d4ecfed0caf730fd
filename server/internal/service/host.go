package service

import (
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/mentionls/mentionls/internal/tasks"
	"github.com/mentionls/mentionls/internal/workspace/deps"
	"github.com/mentionls/mentionls/providers/editor"
	"github.com/mentionls/mentionls/providers/zoekt"
	"github.com/mentionls/mentionls/server/internal/trash"
)

// Host holds what the connections of one process share. It is safe for concurrent use.
type Host struct {
	trash trash.Trash
	// private lists the server's own files and folders.
	private   []string
	installer *deps.Installer
	// writing lets one change be judged and made at a time.
	writing  *semaphore.Weighted
	sweeping *tasks.Group
	// typed is the latest query of any connection.
	typed   atomic.Pointer[typedQuery]
	drafts  drafts
	editors editor.Editors
	zoekt   *zoekt.Clients
}

// NewHost returns a host, which starts to remove what has expired from the trash.
func NewHost(trashDir string, private []string) *Host {
	h := &Host{
		trash: trash.Trash(trashDir), private: private, installer: deps.NewInstaller(),
		writing: semaphore.NewWeighted(1), sweeping: tasks.New(), zoekt: zoekt.NewClients(),
	}
	h.sweeping.Go(h.trash.Sweep)
	return h
}

// Close stops the installs that are running, and the requests to Zoekt servers.
func (h *Host) Close() {
	h.sweeping.Close()
	h.installer.Close()
	h.zoekt.Close()
}
