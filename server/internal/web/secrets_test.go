package web

import (
	"testing"
	"time"

	"github.com/mentionls/mentionls/capabilities"
)

func TestTokensAndTicketsExpire(t *testing.T) {
	now := time.Now()
	s := newSecrets()
	s.now = func() time.Time { return now }
	early, late := s.newToken(), s.newToken()
	ticket, expires := s.newTicket(capabilities.ReadParams{Path: "a.png"})

	now = now.Add(tokenLifetime - time.Second)
	if _, ok := s.admit(early, ""); !ok {
		t.Error("a token was refused within its time")
	}
	now = now.Add(time.Second)
	if _, ok := s.admit(late, ""); ok {
		t.Error("an expired token was admitted")
	}
	if file, ok := s.fileOf(ticket); !ok || file.Path != "a.png" {
		t.Errorf("a good ticket gave %v, %v", file, ok)
	}
	now = expires
	if _, ok := s.fileOf(ticket); ok {
		t.Error("an expired ticket was accepted")
	}
}
