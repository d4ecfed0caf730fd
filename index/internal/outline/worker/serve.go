// Package worker runs untrustworthy work in child processes, so that a crash, a
// loop or a leak costs one request and never the server.
//
// A child is this same executable, started with a marker in its environment.
// It must reach Serve before it does anything else.
package worker

import (
	"bufio"
	"os"
	"runtime"
	"time"
)

const (
	marker                 = "MENTIONLS_PARSER_WORKER"
	foreground, background = "foreground", "background"

	// maxResident is the memory at which a worker gives up on a request.
	maxResident = 512 << 20
	// retireResident is the memory at which a worker exits after its reply:
	// the C allocator keeps what one large request made it take.
	retireResident = 160 << 20
	watchInterval  = 20 * time.Millisecond
)

// IsChild reports whether a Pool started this process.
func IsChild() bool {
	mode := os.Getenv(marker)
	return mode == foreground || mode == background
}

// Serve answers the requests on standard input until it closes, and ends the process.
func Serve(handle func(request []byte) (reply []byte)) {
	// On Linux a priority belongs to a thread.
	runtime.LockOSThread()
	if os.Getenv(marker) == background {
		lowerPriority()
	}
	in := bufio.NewReader(os.Stdin)
	for {
		milliseconds, request, err := readFrame(in)
		if err != nil {
			os.Exit(0)
		}
		stop := watch(time.Duration(milliseconds) * time.Millisecond)
		reply := handle(request)
		stop()
		state := uint32(ready)
		if residentBytes() > retireResident {
			state = retiring
		}
		if writeFrame(os.Stdout, state, reply) != nil || state == retiring {
			os.Exit(0)
		}
	}
}

// watch ends the process if it spends more than budget or grows too large
// before stop is called. It counts CPU time, so that a busy machine does not
// change the answers, and it works on when the parent has died.
func watch(budget time.Duration) (stop func()) {
	limit := cpuTime() + budget
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				if cpuTime() > limit || residentBytes() > maxResident {
					os.Exit(1)
				}
			}
		}
	}()
	return func() { close(done); <-stopped }
}
