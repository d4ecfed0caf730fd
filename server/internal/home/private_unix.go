//go:build unix

package home

import (
	"fmt"
	"os"
	"syscall"
)

func restrictToUser(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != os.Geteuid() {
		return fmt.Errorf("%s belongs to user %d, not to user %d", dir, owner, os.Geteuid())
	}
	if info.Mode().Perm()&0o077 == 0 {
		return nil
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return err
	}
	// Some file systems accept a mode and do not keep it.
	if info, err = os.Stat(dir); err == nil && info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s stays open to other users: its file system keeps no modes", dir)
	}
	return err
}
