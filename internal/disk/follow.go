package disk

import "path/filepath"

// RealPathAsFarAsExists follows the symlinks in as much of a path as exists, and leaves the rest as it is.
func RealPathAsFarAsExists(path string) string {
	if resolved, err := RealPath(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPathAsFarAsExists(parent), filepath.Base(path))
	}
	return path
}

// OpenFollowing opens the regular file at path, following the symlinks that stay inside
// the root. Neither path nor the target that it leads to may be restricted.
func (d *Disk) OpenFollowing(path string) (file *File, target string, err error) {
	d.Expire()
	if d.Restricted(path) {
		return nil, "", ErrRestricted
	}
	if target, err = d.Real(path); err != nil {
		return nil, "", err
	}
	file, err = d.Open(target)
	return file, target, err
}
