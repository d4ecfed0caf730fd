package session

import (
	"encoding/json"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
)

// FileListener passes a connection's [capabilities.DidChangeFiles] notifications to
// the function that Watch was last given. The zero value drops them.
type FileListener struct {
	mu       sync.Mutex
	onChange func(capabilities.FileChanges)
}

// Hear takes any notification of the connection.
func (l *FileListener) Hear(method string, params []byte) {
	var changes capabilities.FileChanges
	if method == capabilities.DidChangeFiles && json.Unmarshal(params, &changes) == nil {
		l.Tell(changes)
	}
}

// Tell passes changes on, one call at a time.
func (l *FileListener) Tell(changes capabilities.FileChanges) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.onChange != nil {
		l.onChange(changes)
	}
}

// Set replaces the function that hears of changes.
func (l *FileListener) Set(onChange func(capabilities.FileChanges)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.onChange = onChange
}
