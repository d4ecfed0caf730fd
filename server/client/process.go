package client

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/mentionls/mentionls/internal/process"
)

// exitTimeout is how long a server has to exit once its input is closed.
const exitTimeout = 2 * time.Second

// child is a server's standard input and output.
type child struct {
	io.Reader
	io.WriteCloser
	cmd    *exec.Cmd
	kill   context.CancelFunc
	stderr process.Tail
}

func startProcess(program string, args []string) (*child, error) {
	ctx, kill := context.WithCancel(context.Background())
	p := &child{cmd: exec.CommandContext(ctx, program, args...), kill: kill}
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
func (p *child) Close() error {
	defer p.kill()
	defer time.AfterFunc(exitTimeout, p.kill).Stop()
	p.WriteCloser.Close()
	if err := p.cmd.Wait(); err != nil {
		return fmt.Errorf("%s: %w: %s", p.cmd.Path, err, &p.stderr)
	}
	return nil
}
