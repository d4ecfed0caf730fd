package disk_test

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/mentionls/mentionls/internal/disk"
)

func TestBelow(t *testing.T) {
	for _, c := range []struct {
		folder, path, rest string
		inside             bool
	}{
		{"/shop", "/shop/src/a.go", "src/a.go", true},
		{"/shop", "/shop", "", true},
		{"/shop", "/shopping/a", "", false},
		{"/shop/src", "/shop", "", false},
		{"/", "/a", "a", true},
		{"src", "src/a.go", "a.go", true},
		{"", "src/a.go", "src/a.go", true},
		{"C:/shop", "D:/shop/a.go", "", false},
		{"C:/shop", "c:/Shop/A.go", "A.go", runtime.GOOS == "windows"},
	} {
		rest, inside := disk.Below(filepath.FromSlash(c.folder), filepath.FromSlash(c.path))
		if inside != c.inside || inside && rest != c.rest {
			t.Errorf("%q in %q: got %q, %t", c.path, c.folder, rest, inside)
		}
	}
}
