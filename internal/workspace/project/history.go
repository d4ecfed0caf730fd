package project

import (
	"context"
	"time"

	"github.com/mentionls/mentionls/internal/history"
)

// Record notes that paths were "used", "created", "edited" or "deleted", and returns once that is on disk.
func (s *Snapshot) Record(ctx context.Context, action string, paths []string, agent, member string) error {
	return s.project.history.Append(ctx, history.Event{Time: time.Now().UnixMilli(), Action: action, Paths: paths, Agent: agent, Member: member})
}

// History returns what the user's records add up to. It is the same pointer until a record is added.
func (s *Snapshot) History(ctx context.Context) *history.State { return s.project.history.State(ctx) }

// Recent lists the paths that were used, latest first. They may be gone.
func (s *Snapshot) Recent(ctx context.Context) []string {
	var recent []string
	for _, use := range s.History(ctx).Uses() {
		recent = append(recent, use.Path)
	}
	return recent
}
