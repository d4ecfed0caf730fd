package web

import (
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"sync"
	"time"

	"github.com/mentionls/mentionls/capabilities"
)

const (
	tokenLifetime = 10 * time.Minute
	// ticketLifetime is long enough to watch a video, since a player asks for ranges as it goes.
	ticketLifetime = time.Hour
	// maxTickets limits the tickets that are valid at one time. Past it, the one that expires first is dropped.
	maxTickets = 4096
)

// digest is the hash of a secret. Maps are keyed by it, so that a look-up's time says nothing about the secrets.
type digest [sha256.Size]byte

func digestOf(secret string) digest { return sha256.Sum256([]byte(secret)) }

// ticket allows reading one file.
type ticket struct {
	file    capabilities.ReadParams
	expires time.Time
}

// secrets holds what the server has handed out. None of it outlives the process.
type secrets struct {
	mu          sync.Mutex
	now         func() time.Time
	tokens      map[digest]time.Time // when each expires
	credentials map[digest]bool
	tickets     map[digest]ticket
}

func newSecrets() *secrets {
	// Round drops the monotonic reading, which stands still while a laptop sleeps.
	now := func() time.Time { return time.Now().Round(0) }
	return &secrets{now: now, tokens: map[digest]time.Time{}, credentials: map[digest]bool{}, tickets: map[digest]ticket{}}
}

func (s *secrets) newToken() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := rand.Text()
	s.tokens[digestOf(token)] = s.now().Add(tokenLifetime)
	return token
}

// admit uses up a token and returns a new credential, or returns a credential that is still good.
func (s *secrets) admit(token, credential string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	expires, known := s.tokens[digestOf(token)]
	delete(s.tokens, digestOf(token))
	if s.credentials[digestOf(credential)] {
		return credential, true
	}
	if !known || !s.now().Before(expires) {
		return "", false
	}
	credential = rand.Text()
	s.credentials[digestOf(credential)] = true
	return credential, true
}

func (s *secrets) newTicket(file capabilities.ReadParams) (string, time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.tickets) >= maxTickets {
		oldest := s.now().Add(ticketLifetime)
		for _, t := range s.tickets {
			if t.expires.Before(oldest) {
				oldest = t.expires
			}
		}
		maps.DeleteFunc(s.tickets, func(_ digest, t ticket) bool { return !t.expires.After(oldest) })
	}
	secret, expires := rand.Text(), s.now().Add(ticketLifetime)
	s.tickets[digestOf(secret)] = ticket{file, expires}
	return secret, expires
}

// fileOf returns the file of a ticket that has not expired.
func (s *secrets) fileOf(secret string) (capabilities.ReadParams, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, known := s.tickets[digestOf(secret)]
	return t.file, known && s.now().Before(t.expires)
}
