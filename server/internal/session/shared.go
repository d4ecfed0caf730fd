package session

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
)

// ShareMethod is the request whose effect lasts only as long as its session.
const ShareMethod = "mention/share"

// Shared remembers what an editor has shared, for a session that takes the place of its last one. It is safe for concurrent use.
type Shared struct {
	mu  sync.Mutex
	all *capabilities.ShareParams
}

// Note takes in the parameters of a mention/share that succeeded.
func (s *Shared) Note(params []byte) {
	var p capabilities.ShareParams
	_ = json.Unmarshal(params, &p) // The session has accepted them.
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all != nil {
		p = p.Over(*s.all)
	}
	s.all = &p
}

// Repeat shares it all with a new session. If that fails, the parts are missing until they next change.
func (s *Shared) Repeat(ctx context.Context, service capabilities.Service) {
	s.mu.Lock()
	all := s.all
	s.mu.Unlock()
	if all != nil {
		again := *all
		again.Background = true
		_, _ = service.Share(ctx, again)
	}
}
