package daemon

import (
	"runtime/debug"
	"runtime/metrics"
)

const (
	// maxIdleBytes is the most that a daemon allocates between two checks and still counts as idle.
	maxIdleBytes = 1 << 20
	// minTrimBytes is the least allocation since the last trim that is worth a collection.
	minTrimBytes = 16 << 20
)

// trimmer hands freed memory back to the system. Left alone, an idle Go
// process keeps the garbage of its last burst for minutes.
type trimmer struct {
	// atCheck and atTrim are the bytes ever allocated, at the last check and at the last trim.
	atCheck, atTrim uint64
	// peakLoaded is the most workspaces seen since the last trim.
	peakLoaded int
}

func (t *trimmer) trimIfQuiet(loaded int) {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	if t.due(sample[0].Value.Uint64(), loaded) {
		debug.FreeOSMemory()
	}
}

// due reports whether the daemon has gone quiet after a burst, or after unloading a workspace.
func (t *trimmer) due(allocated uint64, loaded int) bool {
	quiet := allocated-t.atCheck < maxIdleBytes
	t.atCheck, t.peakLoaded = allocated, max(t.peakLoaded, loaded)
	if !quiet || allocated-t.atTrim < minTrimBytes && loaded == t.peakLoaded {
		return false
	}
	t.atTrim, t.peakLoaded = allocated, loaded
	return true
}
