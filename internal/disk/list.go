package disk

// Entry is a name in a folder.
type Entry struct {
	Name string
	Type Type
}

// List returns the entries of the folder at path, in no order. As with
// [Disk.Open], a symlink anywhere in the path makes it absent.
func (d *Disk) List(path string) ([]Entry, error) {
	if err := d.check(path); err != nil {
		return nil, err
	}
	entries, err := d.list(path)
	return entries, absent(err)
}

func (d *Disk) listInRoot(path string) ([]Entry, error) {
	folder, _, err := d.openInRoot(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	found, err := folder.ReadDir(-1)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(found))
	for i, each := range found {
		entries[i] = Entry{each.Name(), typeOfEntry(each)}
	}
	return entries, nil
}
