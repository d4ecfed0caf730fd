package e2e

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// onTerminal returns what a script shows on a terminal.
func (w *world) onTerminal(script string) string {
	w.t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	must(w.t, err)
	defer screen.Close()
	must(w.t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	must(w.t, err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(w.t, err)

	ctx, cancel := context.WithTimeout(w.t.Context(), timeout)
	defer cancel()
	cmd := w.command(ctx, script)
	cmd.Stdout, cmd.Stderr = terminal, terminal
	err = cmd.Start()
	terminal.Close()
	must(w.t, err)
	shown, _ := io.ReadAll(screen) // A terminal's end is an error.
	must(w.t, cmd.Wait())
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

func TestOutputOnATerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("src/a.txt", "one\n😀 needle \x1b[2J\n")
	w.write("src/deep/.env", "")
	w.run("mentionls status --wait")
	for script, want := range map[string]string{
		"mentionls search --mode find needle":            "\x1b[35msrc/a.txt\x1b[0m\n\x1b[32m2\x1b[0m:😀 \x1b[1;31mneedle\x1b[0m \\x1b[2J\n",
		"NO_COLOR=1 mentionls search --mode find needle": "src/a.txt\n2:😀 needle \\x1b[2J\n",
		"NO_COLOR=1 mentionls ls src":                    "src/deep/\nsrc/a.txt\n",
		"NO_COLOR=1 mentionls ls src/deep":               "src/deep/.env  restricted\n",
		"NO_COLOR=1 mentionls resolve a.txt:1-2":         "src/a.txt:1-2\n",
		"mentionls complete a.txt":                       "src/\x1b[1;31ma.txt\x1b[0m\n",
	} {
		if got := w.onTerminal(script); got != want {
			t.Errorf("%s:\n got %q\nwant %q", script, got, want)
		}
	}
	if got := w.onTerminal("echo @src/a.txt | mentionls expand"); strings.Contains(got, "\x1b") || !strings.Contains(got, `needle \x1b[2J`) {
		t.Errorf("expand showed %q", got)
	}
}

func TestAnInterruptEndsACommandThatAwaitsInput(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := w.serve("exec mentionls expand")
	defer c.out.Close()
	// More than a pipe holds, so the command is reading, and handles signals, by the time that this returns.
	_, err := c.in.Write([]byte(strings.Repeat("a", 2<<20)))
	must(t, err)
	must(t, c.cmd.Process.Signal(os.Interrupt))
	defer time.AfterFunc(timeout, func() { _ = c.cmd.Process.Kill() }).Stop()
	if err := c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("it ended with %v", err)
	}
}
