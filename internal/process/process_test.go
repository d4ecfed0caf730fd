package process

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestATailKeepsItsLastWholeLines(t *testing.T) {
	const line, most = "a line of the output\n", 4 << 10
	output := strings.Repeat(line, 1000) + "the end\n\n"
	for _, size := range []int{1, 7, most, len(output)} {
		var log Tail
		for chunk := range slices.Chunk([]byte(output), size) {
			_, _ = log.Write(chunk)
		}
		got := log.String()
		if len(got) > most || len(got) < most-2*len(line) || !strings.HasPrefix(got, line) || log.LastLine() != "the end" {
			t.Errorf("in writes of %d bytes: kept %d, from %.30q to %q", size, len(got), got, log.LastLine())
		}
	}
}

func TestAProcessRunsUntilItEnds(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	if !IsRunning(os.Getpid()) || IsRunning(cmd.Process.Pid) {
		t.Errorf("this process runs: %t; one that has ended runs: %t", IsRunning(os.Getpid()), IsRunning(cmd.Process.Pid))
	}
}
