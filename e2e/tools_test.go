//go:build unix && tools

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// TestTools plays the scenarios that need other programs than git. The script e2e/tools/run puts each on the PATH.
func TestTools(t *testing.T) {
	project, err := filepath.Abs("..")
	must(t, err)
	name := os.Getenv("SCENARIO")
	w := newWorld(t)
	w.setenv("PROJECT=" + project)
	w.setenv("USERS_HOME=" + os.Getenv("HOME"))
	for _, variable := range os.Environ() {
		if forDownloads.MatchString(variable) {
			w.setenv(variable)
		}
	}
	if name == "zoekt" {
		startZoekt(w, 1)
		startZoekt(w, 2)
	}
	play(w, filepath.Join("tools", name+".txtar"))
}

// forDownloads matches the variables that say how this machine reaches the registries.
var forDownloads = regexp.MustCompile(`^(?i:HF_|SSL_CERT_|NODE_EXTRA_CA_CERTS=|PIP_|npm_config_|RUSTUP_|GOPROXY=|GONOSUMDB=|\w+_PROXY=)`)

// startZoekt starts a server on an empty folder, in which it finds the shards that the scenario writes.
func startZoekt(w *world, number int) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(w.t, err)
	address, shards := free.Addr().String(), w.t.TempDir()
	must(w.t, free.Close())
	server := exec.Command("zoekt-webserver", "-rpc", "-listen", address, "-index", shards)
	must(w.t, server.Start())
	w.t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	w.setenv(fmt.Sprintf("ZOEKT_%d=http://%s", number, address))
	w.setenv(fmt.Sprintf("ZOEKT_INDEX_%d=%s", number, shards))
	w.setenv(fmt.Sprintf("ZOEKT_PID_%d=%d", number, server.Process.Pid))
}
