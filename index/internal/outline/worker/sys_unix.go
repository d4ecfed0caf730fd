//go:build unix

package worker

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
)

const lowestPriority = 19

// processAttributes gives a worker its own process group. A terminal's Ctrl-C is
// for the parent, which would take its worker's death for a fault of the file.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// lowerPriority is a courtesy: the work is the same if it fails.
func lowerPriority() { _ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, lowestPriority) }

func usage() (u syscall.Rusage) {
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // fails only for bad arguments
	return u
}

func cpuTime() time.Duration {
	u := usage()
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

func residentBytes() int {
	switch runtime.GOOS {
	case "linux":
		// The peak that getrusage gives includes the parent's memory before the exec.
		var size, pages int
		if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
			_, _ = fmt.Sscan(string(statm), &size, &pages)
		}
		return pages * os.Getpagesize()
	case "darwin":
		return int(usage().Maxrss)
	default:
		return int(usage().Maxrss) << 10
	}
}
