package worker

import (
	"strconv"
	"syscall"
	"testing"
)

func TestABackgroundWorkerHasTheLowestPriority(t *testing.T) {
	p := NewPool(true, ample)
	defer p.Close()
	id, _ := strconv.Atoi(pid(t, p, ""))
	// The system call returns 20 less the niceness.
	if priority, err := syscall.Getpriority(syscall.PRIO_PROCESS, id); err != nil || 20-priority != lowestPriority {
		t.Errorf("niceness %d, %v", 20-priority, err)
	}
}
