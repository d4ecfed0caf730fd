package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// errUndelivered says that a worker was gone before it had read its request.
var errUndelivered = errors.New("the worker had exited")

// process is a running worker.
type process struct {
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
	// spent says that it can take no further request.
	spent bool
	// expiry stops it once it has been idle for long; the Pool's lock guards it.
	expiry *time.Timer
}

func start(mode string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this executable: %w", err)
	}
	cmd := exec.Command(self)
	if runtime.GOOS == "linux" {
		// This is still the running build after an upgrade has replaced the file.
		cmd.Path = "/proc/self/exe"
	}
	// A crash is expected now and then, and must leave no core file.
	cmd.Env = append(os.Environ(), marker+"="+mode, "GOTRACEBACK=none", "GOMAXPROCS=2")
	cmd.SysProcAttr = processAttributes()
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, fmt.Errorf("making a worker's input: %w", err)
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("making a worker's output: %w", err), in.Close())
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	return &process{cmd: cmd, in: in, out: bufio.NewReader(out)}, nil
}

// exchange sends a request and reads its reply. The worker is killed if ctx ends first.
func (p *process) exchange(ctx context.Context, request []byte, budget time.Duration) ([]byte, error) {
	cancelKill := context.AfterFunc(ctx, p.kill)
	defer func() { p.spent = !cancelKill() || p.spent }()
	p.spent = true
	if err := writeFrame(p.in, uint32(budget.Milliseconds()), request); err != nil {
		return nil, fmt.Errorf("%w: %w", errUndelivered, err)
	}
	state, reply, err := readFrame(p.out)
	if err != nil {
		return nil, fmt.Errorf("the worker crashed or passed a limit: %w", err)
	}
	p.spent = state != ready
	return reply, nil
}

// kill fails only for a process that has already exited.
func (p *process) kill() { _ = p.cmd.Process.Kill() }

// stop ends the worker, which has nothing to save, and releases its pipes.
func (p *process) stop() {
	p.kill()
	_ = p.cmd.Wait()
}
