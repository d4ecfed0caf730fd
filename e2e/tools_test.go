//go:build unix && tools

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

// TestTools plays the scenarios that need other programs than git. The script e2e/tools/run puts each on the PATH.
func TestTools(t *testing.T) {
	project, err := filepath.Abs("..")
	must(t, err)
	name := os.Getenv("SCENARIO")
	w := newWorld(t)
	w.setenv("PROJECT=" + project)
	play(w, filepath.Join("tools", name+".txtar"))
}
