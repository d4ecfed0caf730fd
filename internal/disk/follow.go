package disk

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
