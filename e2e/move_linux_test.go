package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// TestAKillInAMoveAcrossFileSystemsLosesNothing kills the server at ever later moments, until the move is through.
func TestAKillInAMoveAcrossFileSystemsLosesNothing(t *testing.T) {
	t.Parallel()
	const files = 200
	w := newWorld(t)
	w.setenv("MENTIONLS_NO_DAEMON=1")
	other, err := os.MkdirTemp("/dev/shm", "mentionls")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(other) })
	if w.run("stat -c %d . "+other+" | uniq | wc -l | tr -d '\\n'") != "2" {
		t.Fatal("/dev/shm must be another file system than the temporary folder")
	}
	content := strings.Repeat("data\n", 20_000)
	for i := range files {
		w.write(fmt.Sprintf("folder/%d.txt", i), content)
	}
	isWhole := func(dir string) bool {
		for i := range files {
			if data, _ := os.ReadFile(fmt.Sprintf("%s/folder/%d.txt", dir, i)); string(data) != content {
				return false
			}
		}
		return true
	}
	request := encode(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "mention/move", "params": map[string]any{"path": "folder", "to": other + "/folder"}})
	interrupted := 0
	for pause := time.Millisecond; !isWhole(other); pause += pause / 4 {
		if pause > timeout {
			t.Fatal("the move never finished")
		}
		cmd := w.command(t.Context(), "exec mentionls rpc --writable --root . --root "+other)
		cmd.Stdin = strings.NewReader(request + "\n")
		must(t, cmd.Start())
		time.Sleep(pause)
		_, _ = cmd.Process.Kill(), cmd.Wait() // It may have ended by itself.
		if !isWhole(w.root) && !isWhole(other) {
			t.Fatalf("after a kill at %s, neither place has every file", pause)
		}
		if begun, _ := os.ReadDir(other); len(begun) > 0 && !isWhole(other) {
			interrupted++
		}
	}
	t.Logf("%d kills left a copy unfinished", interrupted)
}
