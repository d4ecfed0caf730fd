package disk

import (
	"io/fs"
	"syscall"
	"testing"
)

// reparsePoint is an entry as Go describes a junction or a file of OneDrive. Wine can make neither.
type reparsePoint struct {
	fs.FileInfo
	mode       fs.FileMode
	attributes uint32
}

func (r reparsePoint) Mode() fs.FileMode { return r.mode }
func (r reparsePoint) Sys() any {
	return &syscall.Win32FileAttributeData{FileAttributes: r.attributes | syscall.FILE_ATTRIBUTE_REPARSE_POINT}
}

func TestReparsePoints(t *testing.T) {
	for want, point := range map[Type]reparsePoint{
		Symlink:   {mode: fs.ModeIrregular, attributes: syscall.FILE_ATTRIBUTE_DIRECTORY},
		Regular:   {mode: fs.ModeIrregular},
		Directory: {mode: fs.ModeIrregular | fs.ModeDir, attributes: syscall.FILE_ATTRIBUTE_DIRECTORY},
	} {
		if got := typeOf(point); got != want {
			t.Errorf("%+v: got %v, want %v", point, got, want)
		}
	}
}
