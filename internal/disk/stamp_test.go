package disk

import (
	"testing"
	"time"
)

func TestUntilNextTick(t *testing.T) {
	now := time.Unix(100, 500_000_000)
	for age, want := range map[time.Duration]time.Duration{
		time.Millisecond: 15 * time.Millisecond, 20 * time.Millisecond: 0, -time.Hour - 1: 0,
		500 * time.Millisecond: 1500 * time.Millisecond, // a whole second, so perhaps rounded
	} {
		if got := (Stamp{Changed: now.Add(-age).UnixNano()}).UntilNextTick(now); got != want {
			t.Errorf("at age %v: got %v, want %v", age, got, want)
		}
	}
}
