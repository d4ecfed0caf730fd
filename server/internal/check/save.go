package check

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/text"
)

// Rewrite is the edits of one document, in order.
type Rewrite struct {
	// Path is where the document is before any move. For one that is not open, it is the real file.
	Path string
	// open is the document's index among the open ones, or nil.
	open  *int
	Edits []capabilities.Edit
}

// add appends edits that change something, unless they overlap the earlier ones. It reports whether it did.
func (r *Rewrite) add(edits []capabilities.Edit) bool {
	before := len(r.Edits)
	if len(edits) == 0 || before > 0 && text.RangeAt(edits[0].Region).Start.Before(text.RangeAt(r.Edits[before-1].Region).End) {
		return false
	}
	for _, edit := range edits {
		if edit.New != edit.Old {
			r.Edits = append(r.Edits, edit)
		}
	}
	return len(r.Edits) > before
}

// edited returns the bytes of the file at a path with the edits made. It starts from the file
// itself, because the text that the edits were made for has its secrets masked.
func (w *Workspace) edited(r Rewrite, abs string, forEditor bool) ([]byte, error) {
	place, err := w.placeOf(w.realPath(abs))
	if err != nil {
		return nil, err
	}
	return place.Root.Disk.Rewritten(place.Path, func(stored charset.Text) (string, error) {
		if err := whyEditorsDiffer(stored); forEditor && err != nil {
			return "", err
		}
		old := text.New(string(stored.UTF8))
		var edited strings.Builder
		copied := 0
		for _, edit := range r.Edits {
			at := text.RangeAt(edit.Region)
			start, end := old.Offset(at.Start), old.Offset(at.End)
			if start < copied || old.String()[start:end] != edit.Old {
				return "", fmt.Errorf("line %d no longer holds %s where it did", edit.Line, edit.Old)
			}
			edited.WriteString(old.String()[copied:start])
			edited.WriteString(edit.New)
			copied = end
		}
		return edited.String() + old.String()[copied:], nil
	})
}

// whyEditorsDiffer fails if an editor that opens a file may count its lines or columns
// differently. No editor knows our encoding key, and not all take a lone CR for a line end.
func whyEditorsDiffer(stored charset.Text) error {
	switch {
	case stored.Charset != charset.UTF8 && !stored.Charset.IsUTF16():
		return errors.New("it is neither UTF-8 nor UTF-16, so the editor may read it differently")
	case bytes.Count(stored.UTF8, []byte("\r")) != bytes.Count(stored.UTF8, []byte("\r\n")):
		return errors.New("some of its lines end in a lone CR, so the editor may count them differently")
	}
	return nil
}

// Save makes the edits in the file, which is now at an absolute path. It changes no other byte, keeps
// the mode, and writes through a link of either kind.
func (w *Workspace) Save(r Rewrite, abs string) error {
	edited, err := w.edited(r, abs, false)
	if err != nil {
		return err
	}
	return disk.Edit(abs, edited)
}
