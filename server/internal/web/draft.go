package web

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/home"
)

// draftMethod keeps the prompt of the server's own page. The browser cannot: a new port is a
// new origin with empty storage, and whoever serves the old port next could read what was left there.
const draftMethod = "serve/draft"

// draft is the parameters and the result of draftMethod. A parameter that is given is stored, and one that is not is read.
type draft struct {
	Text *string `json:"text"`
	// Scope is the worktree that the text is written for.
	Scope *string `json:"scope"`
}

// keepDraft stores each part as a plain text file, named by the hash of the root's path. An empty part has no file.
func (s *Server) keepDraft(params []byte) (draft, error) {
	var kept draft
	if err := json.Unmarshal(params, &kept); err != nil {
		return kept, capabilities.Errorf(capabilities.InvalidParams, "%s takes a text and a scope: %v", draftMethod, err)
	}
	hash := sha256.Sum256([]byte(disk.RealPathAsFarAsExists(s.config.Session.Roots[0])))
	name := filepath.Join(s.config.Drafts, hex.EncodeToString(hash[:12]))
	s.drafting.Lock()
	defer s.drafting.Unlock()
	var textErr, scopeErr error
	kept.Text, textErr = keepText(name+".txt", kept.Text)
	kept.Scope, scopeErr = keepText(name+".scope", kept.Scope)
	if err := errors.Join(textErr, scopeErr); err != nil {
		return draft{}, capabilities.Errorf(capabilities.SourceFailed, "the draft cannot be kept: %v", err)
	}
	return kept, nil
}

// keepText writes a text to a file that does not hold it yet, or for nil reads the file.
func keepText(file string, text *string) (*string, error) {
	stored, err := os.ReadFile(file)
	switch {
	case text == nil:
		text = new(string(stored))
	case *text == "":
		err = os.Remove(file)
	case err == nil && *text == string(stored):
		// The page sends its scope with every change of the text.
	default:
		if err := home.MakePrivate(filepath.Dir(file)); err != nil {
			return nil, err
		}
		return text, disk.Replace(file, []byte(*text), 0o600)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return text, err
}
