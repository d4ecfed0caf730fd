//go:build !linux

package disk

import (
	"io/fs"
	"os"
)

func (d *Disk) openFile(path string) (*File, error) { return d.openFileInRoot(path) }

func (d *Disk) list(path string) ([]Entry, error) { return d.listInRoot(path) }

func surelyDirect(string) bool { return false }

func lstat(abs string) (Type, Stamp, error) {
	info, err := os.Lstat(abs)
	if err != nil {
		return 0, Stamp{}, err
	}
	return typeOf(info), stampOf(info), nil
}

func stampOf(info fs.FileInfo) Stamp {
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(info)}
}
