//go:build unix && tools

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestTools plays the scenarios that need other programs than git. The script e2e/tools/run puts each on the PATH.
func TestTools(t *testing.T) {
	project, err := filepath.Abs("..")
	must(t, err)
	name := os.Getenv("SCENARIO")
	w := newWorld(t)
	w.setenv("PROJECT=" + project)
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "HF_") || strings.HasPrefix(variable, "SSL_CERT_") || strings.Contains(strings.ToUpper(variable), "_PROXY=") {
			w.setenv(variable)
		}
	}
	play(w, filepath.Join("tools", name+".txtar"))
}
