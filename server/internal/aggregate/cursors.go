package aggregate

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"hash/fnv"
	"reflect"
	"sync"
	"time"

	"github.com/mentionls/mentionls/capabilities"
)

const (
	maxCursors = 32
	// cursorLifetime lets an idle connection give up the snapshots that its cursors hold.
	cursorLifetime = 5 * time.Minute
)

// Cursors remembers the rest of each of a connection's latest lists. The zero value is ready.
type Cursors struct {
	mu sync.Mutex
	// All of these are guarded by mu.
	ring   [maxCursors]cursor
	count  int
	expiry *time.Timer
}

type cursor struct {
	id   uint64
	rest any
}

// Fingerprint identifies a request by its parameters, whose type tells the method.
func Fingerprint(params any) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(reflect.TypeOf(params).Name()))
	// Parameters came as JSON, so they encode.
	_ = json.NewEncoder(hash).Encode(params)
	return hash.Sum64()
}

// Keep returns a cursor for the rest of the list with that fingerprint.
func (c *Cursors) Keep(fingerprint uint64, rest any) string {
	token := make([]byte, 8, 16)
	_, _ = rand.Read(token)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ring[c.count%maxCursors], c.count = cursor{binary.BigEndian.Uint64(token), rest}, c.count+1
	if c.expiry == nil {
		c.expiry = time.AfterFunc(cursorLifetime, c.Clear)
	} else {
		c.expiry.Reset(cursorLifetime)
	}
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint64(token, fingerprint))
}

// Rest returns what was kept for a cursor.
func (c *Cursors) Rest(text string, fingerprint uint64) (any, error) {
	token, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(token) != 16 {
		return nil, capabilities.Errorf(capabilities.CursorInvalid, "after is not a cursor; pass the cursor of the page before")
	}
	if binary.BigEndian.Uint64(token[8:]) != fingerprint {
		return nil, capabilities.Errorf(capabilities.CursorInvalid, "the cursor is from a request with other parameters; repeat those, or start again from page one")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, kept := range c.ring {
		if kept.rest != nil && kept.id == binary.BigEndian.Uint64(token) {
			return kept.rest, nil
		}
	}
	return nil, capabilities.Errorf(capabilities.CursorExpired, "the cursor's snapshot is gone; start again from page one")
}

// Clear expires every cursor.
func (c *Cursors) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.expiry != nil {
		c.expiry.Stop()
	}
	c.ring, c.expiry = [maxCursors]cursor{}, nil
}
