package sections

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestDriftDoesNotHideARatio(t *testing.T) {
	for _, shape := range []struct{ inputs, passes int }{{324, 2}, {11, 3}, {1, 40}} {
		s, slowness := &series{sides: 2}, 1.0
		for range batches {
			err := s.run(shape.inputs, shape.passes, func(side, input int) (time.Duration, error) {
				// The machine grows about a fifth slower in each batch.
				slowness *= 1 + 0.1/float64(shape.inputs*shape.passes)
				return time.Duration(1e6 * float64(1+input) * slowness * []float64{1.05, 1}[side]), nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		for _, ratio := range s.ratios() {
			if math.Abs(ratio-1.05) > 0.005 {
				t.Errorf("%+v: got the ratio %.3f, want 1.05", shape, ratio)
			}
		}
	}
}

func TestASideThatDoesNotAnswerFails(t *testing.T) {
	s := &series{name: "q", sides: 2}
	err := s.runChecked(4, 1, func(int) bool { return true }, func(side, input int) (bool, time.Duration, error) {
		return side == ours || input < 2, time.Millisecond, nil
	})
	if err == nil || !strings.Contains(err.Error(), "other side: only 2 of 4") {
		t.Errorf("got %v", err)
	}
}
