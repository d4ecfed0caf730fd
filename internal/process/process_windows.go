package process

import (
	"errors"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// StopWithChildren sets cmd.Cancel to end the command and all that it has started.
func StopWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		var err error
		// The handle is there only until the process is waited for, and keeps its id from going to another.
		held := cmd.Process.WithHandle(func(uintptr) { err = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() })
		if held == nil && err == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
}

// Detach gives cmd a hidden console of its own, which the git processes that it starts then share.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// IsRunning reports whether a process exists. Another user's cannot be opened, but exists.
func IsRunning(pid int) bool {
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	event, _ := windows.WaitForSingleObject(handle, 0)
	return event != windows.WAIT_OBJECT_0
}
