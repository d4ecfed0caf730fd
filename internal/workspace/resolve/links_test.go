//go:build unix

package resolve

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
)

func TestASymlinkLeadsOnlyIntoARoot(t *testing.T) {
	parent := viewtest.Write(t, t.TempDir(), emptyFiles("root/sub/a.go", "other/b.go"))
	viewtest.Must(t, os.Symlink("../other", filepath.Join(parent, "root/door")))
	viewtest.Must(t, os.Symlink("../../other/b.go", filepath.Join(parent, "root/sub/link.go")))
	v := viewtest.Open(t, filepath.Join(parent, "root"))()
	check := func(want capabilities.Status) {
		for _, text := range []string{"@door/", "@door/b.go", "@sub/link.go", "@link.go", "sub/link.go:1:2"} {
			if found := resolved(t, v, text); found.Status != want {
				t.Errorf("with %d roots, %s is %s, want %s", len(v.Roots), text, found.Status, want)
			}
		}
	}
	check(capabilities.StatusOutside)
	v.Roots = append(v.Roots, viewtest.Open(t, filepath.Join(parent, "other"))().Current())
	check(capabilities.StatusResolved)
}
