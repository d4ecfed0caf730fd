//go:build unix

package process

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// StopWithChildren sets cmd.Cancel to end the command and all that it has started.
// The command gets a session of its own, which also keeps it from asking on the user's terminal.
func StopWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); !errors.Is(err, syscall.ESRCH) {
			return err
		}
		return os.ErrProcessDone
	}
}

// Detach gives cmd a session of its own, out of reach of the terminal's signals.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// What this process inherited would pass on too, and cmd would hold a script's pipe or lock open.
	descriptors, _ := os.ReadDir("/dev/fd")
	for _, descriptor := range descriptors {
		if fd, err := strconv.Atoi(descriptor.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

// IsRunning reports whether a process exists, even as another user's. On Linux, one that
// only awaits its reaping does not count: in a container, that may never come.
func IsRunning(pid int) bool {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	ended := bytes.Contains(status, []byte("\nState:\tZ")) && bytes.Contains(status, []byte("\nThreads:\t1\n"))
	return !ended && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
