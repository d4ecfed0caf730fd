// Package cores spreads work over the cores, and says how many goroutines are worth running on it.
package cores

import "runtime"

// Read before main runs, since main adds a processor that no core backs.
var count = min(runtime.NumCPU(), runtime.GOMAXPROCS(0))

// Count follows the GOMAXPROCS variable and a container's CPU limit, as they were when the process started.
func Count() int { return count }
