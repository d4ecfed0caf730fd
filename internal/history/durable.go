package history

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/mentionls/mentionls/internal/disk"
)

// appendSynced adds data to a file of that size. A write that fails, as on a full disk, leaves no torn line.
func appendSynced(path string, size int64, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.WriteAt(data, size); err != nil {
		return errors.Join(err, file.Truncate(size), file.Close())
	}
	return errors.Join(file.Sync(), file.Close())
}

// replaceFile leaves path with all of its old content or all of data, whenever the process dies.
func replaceFile(path string, data []byte) error {
	if err := disk.Replace(path, data, 0o600); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // a folder cannot be opened for syncing there
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
