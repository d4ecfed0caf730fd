// Package process starts, follows and ends other processes, on each system.
package process

import (
	"bytes"
	"strings"
	"sync"
)

// Tail keeps the end of a process's output. The zero value is ready, and safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	kept []byte
	cut  bool
}

func (t *Tail) Write(p []byte) (int, error) {
	const maxBytes = 4 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	if extra := len(t.kept) - maxBytes; extra > 0 {
		t.kept, t.cut = t.kept[:copy(t.kept, t.kept[extra:])], true
	}
	return len(p), nil
}

// String returns the whole lines that were kept. Half a line could hold half a secret, which no mask would know.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	kept := t.kept
	if t.cut {
		_, kept, _ = bytes.Cut(kept, []byte("\n"))
	}
	return string(bytes.ToValidUTF8(bytes.TrimSpace(kept), []byte("\uFFFD")))
}

// LastLine returns the last line that is not blank.
func (t *Tail) LastLine() string {
	text := t.String()
	return text[strings.LastIndexByte(text, '\n')+1:]
}
