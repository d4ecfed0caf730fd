package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The garbage that may gather between two collections is about headroom bytes,
// within these percentages of the live heap.
const (
	headroom               = 32 << 20
	minPercent, maxPercent = 30, 400
)

// tuneRuntime changes those of Go's defaults that the environment does not set.
func tuneRuntime() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
	if os.Getenv("GOMAXPROCS") == "" {
		// A goroutine that waits on standard input keeps its processor for up to 10 ms,
		// which is just when a keystroke wants every core. The spare one is for it.
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	}
}

// pace replaces Go's rule of letting the heap double. A large heap here is mostly
// tables without pointers, which cost little to collect and much to double.
func pace(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*headroom/(live[0].Value.Uint64()+1), minPercent), maxPercent)))
	// The next collection frees this, and so calls pace again. A smaller object might share a block with a live one.
	runtime.AddCleanup(new([32]byte), pace, struct{}{})
}
