//go:build unix

package deps

import (
	"os/exec"
	"syscall"
)

// stopWithChildren makes a cancellation end the scripts that the manager started, too.
// The manager gets a session of its own, which also keeps it from asking on the user's terminal.
func stopWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
