package process

import (
	"os/exec"
	"syscall"
)

// EndWithThis has the system ask a command to end when this process does, even if that is killed.
func EndWithThis(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} }
