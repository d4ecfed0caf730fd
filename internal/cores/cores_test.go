package cores

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
)

func TestASpareProcessorIsNotCounted(t *testing.T) {
	if os.Getenv("GOMAXPROCS") != "1" {
		again := exec.Command(os.Args[0], "-test.run", t.Name())
		again.Env = append(os.Environ(), "GOMAXPROCS=1")
		if output, err := again.CombinedOutput(); err != nil {
			t.Errorf("on one processor: %v\n%s", err, output)
		}
		return
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	if got := Count(); got != 1 {
		t.Errorf("Count() = %d, want 1", got)
	}
}
