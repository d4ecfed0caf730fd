package client

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// exitTimeout is how long a server has to exit once its input is closed.
const exitTimeout = 2 * time.Second

// process is a server's standard input and output.
type process struct {
	io.Reader
	io.WriteCloser
	cmd    *exec.Cmd
	kill   context.CancelFunc
	stderr head
}

func startProcess(program string, args []string) (*process, error) {
	ctx, kill := context.WithCancel(context.Background())
	p := &process{cmd: exec.CommandContext(ctx, program, args...), kill: kill}
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, exitTimeout
	var err error
	if p.WriteCloser, err = p.cmd.StdinPipe(); err == nil {
		if p.Reader, err = p.cmd.StdoutPipe(); err == nil {
			err = p.cmd.Start()
		}
	}
	if err != nil {
		kill()
		return nil, err
	}
	return p, nil
}

// Close ends the server's input, waits for it to exit, and reports a failure in the server's own words.
func (p *process) Close() error {
	defer p.kill()
	defer time.AfterFunc(exitTimeout, p.kill).Stop()
	p.WriteCloser.Close()
	if err := p.cmd.Wait(); err != nil {
		return fmt.Errorf("%s: %w: %s", p.cmd.Path, err, bytes.TrimSpace(p.stderr))
	}
	return nil
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const maxKept = 2048
	*h = append(*h, p[:min(len(p), maxKept-len(*h))]...)
	return len(p), nil
}
