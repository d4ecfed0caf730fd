package lsp

import (
	"fmt"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/capabilities"
)

// reportProgress shows one bar for as long as any index is being built.
func (s *server) reportProgress() {
	var token protocol.ProgressToken
	send := func(value map[string]any) {
		s.notify(s.life, "$/progress", &protocol.ProgressParams{Token: token, Value: anyJSON(value)})
	}
	for bars := 0; s.index.progress.wait(s.life); {
		message, percentage := building(s.index.all())
		switch {
		case message != "" && token == nil:
			bars++
			token = protocol.String(fmt.Sprintf("mentionls/index/%d", bars))
			if s.conn.Call(s.life, "window/workDoneProgress/create", map[string]any{"token": token}, nil) != nil {
				return // The editor wants none.
			}
			send(map[string]any{"kind": "begin", "title": "Indexing", "message": message, "percentage": percentage})
		case message != "":
			send(map[string]any{"kind": "report", "message": message, "percentage": percentage})
		case token != nil:
			send(map[string]any{"kind": "end"})
			token = nil
		}
	}
}

// building says what is being built, or "", and how far the roots' contents have come.
func building(states []capabilities.IndexChange) (message string, percentage int) {
	var done float64
	for _, state := range states {
		switch {
		case state.Paths.State == capabilities.Building:
			message = "file names"
		case state.Content.State == capabilities.Building:
			done += state.Content.Progress
			if message == "" {
				message = "file contents"
			}
		default:
			done++
		}
	}
	return message, int(100 * done / float64(max(len(states), 1)))
}
