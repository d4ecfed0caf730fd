package deps

import (
	"os/exec"
	"strconv"
)

// stopWithChildren makes a cancellation end the scripts that the manager started, too.
func stopWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
