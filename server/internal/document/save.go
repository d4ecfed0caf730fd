package document

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
)

// Rewrite is the edits of one document, in order.
type Rewrite struct {
	// Path is where the document is before any move. For one that is not open, it is the real file.
	Path string
	// Open is the document's index in the workspace's Open, or -1.
	Open  int
	Edits []Edit

	encoding string
}

// add appends edits that change something, unless they overlap the earlier ones. It reports whether it did.
func (r *Rewrite) add(edits []Edit) bool {
	if len(edits) == 0 || len(r.Edits) > 0 && edits[0].At.Start.Before(r.Edits[len(r.Edits)-1].At.End) {
		return false
	}
	before := len(r.Edits)
	for _, edit := range edits {
		if edit.New != edit.Old {
			r.Edits = append(r.Edits, edit)
		}
	}
	return len(r.Edits) > before
}

// apply returns the bytes of the file at path with the edits made. It reads the file
// itself, because the text that the edits were made for has its secrets masked.
func (r Rewrite) apply(path string) ([]byte, error) {
	stored, err := r.read(path)
	if err != nil {
		return nil, err
	}
	if !stored.Sound() {
		return nil, errors.New(stored.Warning())
	}
	text := NewText(string(stored.UTF8))
	var edited strings.Builder
	copied := 0
	for _, edit := range r.Edits {
		start, end := text.offset(edit.At.Start), text.offset(edit.At.End)
		if start < copied || text.content[start:end] != edit.Old {
			return nil, fmt.Errorf("line %d no longer holds %s where it did", edit.At.Start.Line+1, edit.Old)
		}
		edited.WriteString(text.content[copied:start])
		edited.WriteString(edit.New)
		copied = end
	}
	return stored.Encode([]byte(edited.String() + text.content[copied:]))
}

func (r Rewrite) read(path string) (charset.Text, error) {
	legacy, err := charset.Named(r.encoding)
	if err != nil {
		return charset.Text{}, err
	}
	raw, err := os.ReadFile(path)
	return charset.Decode(raw, legacy), err
}

// CheckPortable fails if an editor that opens the file may count its lines or columns
// differently. No editor knows our encoding key, and not all take a lone CR for a line end.
func (r Rewrite) CheckPortable() error {
	stored, err := Rewrite{}.read(r.Path)
	switch {
	case err != nil:
		return err
	case !stored.Sound():
		return errors.New("it is neither UTF-8 nor UTF-16, so the editor may read it differently")
	case bytes.Count(stored.UTF8, []byte("\r")) != bytes.Count(stored.UTF8, []byte("\r\n")):
		return errors.New("some of its lines end in a lone CR, so the editor may count them differently")
	}
	return nil
}

// Save makes the edits in the file, which is now at path. It changes no other byte, keeps the
// mode, and writes through a link. A reader sees either the old file or the new one.
func (r Rewrite) Save(path string) error {
	edited, err := r.apply(path)
	if err != nil {
		return err
	}
	return disk.Replace(path, edited, 0o644)
}
