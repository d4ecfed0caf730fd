package lsp

import (
	"time"

	"github.com/mentionls/mentionls/internal/process"
)

// editorCheckInterval is how often the editor's process is looked for.
const editorCheckInterval = time.Second

// exitWithEditor ends the connection when the editor's process has ended, as LSP
// asks. A process that cannot be seen from the start is on another machine or in another container, and is not watched.
func (s *server) exitWithEditor(pid int) {
	if pid <= 0 || !process.IsRunning(pid) {
		return
	}
	s.background.Go(func() {
		ticker := time.NewTicker(editorCheckInterval)
		defer ticker.Stop()
		for process.IsRunning(pid) {
			select {
			case <-s.life.Done():
				return
			case <-ticker.C:
			}
		}
		s.end()
	})
}
