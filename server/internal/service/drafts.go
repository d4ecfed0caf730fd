package service

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/relevance"
)

const (
	maxDrafts = 64
	// draftLifetime is how long a draft counts after it was sent.
	draftLifetime = 15 * time.Minute
)

// drafts holds the prompts that are being typed in agents whose popups cannot send them. They are in memory alone.
type drafts struct {
	mu sync.Mutex
	// latest starts with the newest.
	latest []draft
}

type draft struct {
	session, text string
	sent          time.Time
}

// Draft implements [capabilities.Service].
func (s *Service) Draft(_ context.Context, p capabilities.DraftParams) (capabilities.DraftResult, error) {
	if err := p.Validate(); err != nil {
		return capabilities.DraftResult{}, err
	}
	s.config.Host.drafts.put(draft{session: p.Session, text: strings.Clone(relevance.Shorten(p.Text)), sent: time.Now()})
	return capabilities.DraftResult{}, nil
}

func (d *drafts) put(newest draft) {
	d.mu.Lock()
	defer d.mu.Unlock()
	others := slices.DeleteFunc(d.latest, func(old draft) bool { return old.session == newest.session || old.hasExpired() })
	d.latest = slices.Insert(others[:min(len(others), maxDrafts-1)], 0, newest)
}

func (d *drafts) get(session string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, each := range d.latest {
		if each.session == session && !each.hasExpired() {
			return each.text
		}
	}
	return ""
}

func (d draft) hasExpired() bool { return time.Since(d.sent) > draftLifetime }
