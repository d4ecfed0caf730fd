package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/mentionls/mentionls/internal/charset"
)

// Rewritten returns the bytes that a text file would have after a change, in its own encoding and with its byte
// order mark. The change is shown the text with its secrets, which must be saved again, so it passes none of it on.
func (d *Disk) Rewritten(path string, change func(stored charset.Text) (string, error)) ([]byte, error) {
	file, _, err := d.OpenFollowing(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.NewSectionReader(file.raw, 0, file.Stamp.Size))
	if err != nil {
		return nil, err
	}
	stored := charset.Decode(raw, d.Legacy)
	if !stored.Sound() {
		return nil, errors.New(stored.Warning())
	}
	changed, err := change(stored)
	if err != nil {
		return nil, err
	}
	return stored.Encode([]byte(changed))
}

// Identity returns what [os.SameFile] needs to tell the hard links of a file from other files.
func (d *Disk) Identity(path string) (fs.FileInfo, error) {
	resolved, err := d.Real(path)
	if err != nil {
		return nil, err
	}
	return os.Lstat(d.Abs(resolved))
}
