//go:build agents && linux

package agents

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkTheBox times each agent's own box as a user meets it, without mentionls and with it. The figures are medians.
// A key's time runs until the screen shows it, and that of Enter until the model has the request.
func BenchmarkTheBox(b *testing.B) {
	for _, a := range allBoxes {
		for _, side := range []string{"without", "with"} {
			b.Run(a.name+a.variant+"/"+side, func(b *testing.B) {
				w := newWorld(b, a)
				w.shop()
				if side == "with" {
					w.connect()
					w.sh("mentionls status --wait")
				}
				w.start()
				w.enter("Warm up")
				taken := map[string][]time.Duration{}
				send := func(name, prompt string) {
					time.Sleep(300 * time.Millisecond)
					typed := fmt.Sprintf("key%dq", len(taken["key"]))
					w.fill(prompt + " " + typed)
					taken["key"] = append(taken["key"], w.timeKey("a", func() bool { return strings.Contains(w.screen(), typed+"a") }))
					taken[name] = append(taken[name], w.timeKey("Enter", func() bool { return w.model.lastTurn() != nil }))
				}
				for b.Loop() {
					send("enter", "Say hello")
				}
				// These come last, because their attachments make every later request larger.
				for range taken["enter"] {
					send("enter+mentions", "Review @git:branch and @sym:Levy")
				}
				b.ReportMetric(0, "ns/op")
				for name, times := range taken {
					slices.Sort(times)
					b.ReportMetric(float64(times[len(times)/2].Microseconds())/1000, name+"-ms")
				}
			})
		}
	}
}

// timeKey presses a key after a pause, and returns how long its effect takes.
func (w *world) timeKey(key string, done func() bool) time.Duration {
	time.Sleep(300 * time.Millisecond)
	start := time.Now()
	w.sh("tmux send-keys " + key)
	for !done() {
		if time.Since(start) > timeout {
			w.t.Fatalf("%s had no effect; the screen shows:\n%s", key, w.screen())
		}
		time.Sleep(time.Millisecond)
	}
	return time.Since(start)
}
