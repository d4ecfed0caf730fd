//go:build !linux

package process

import "os/exec"

// EndWithThis does nothing on this system. The command only sees its input end.
func EndWithThis(*exec.Cmd) {}
