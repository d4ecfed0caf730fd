package peers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"time"
)

// Fff is a Node process in which fff holds one tree.
type Fff struct {
	cmd     *exec.Cmd
	input   io.WriteCloser
	answers *json.Decoder
}

// FffAnswer is what fff found, among how many files, and how long its call took.
type FffAnswer struct {
	Paths []string      `json:"paths"`
	Files int           `json:"files"`
	Took  time.Duration `json:"nanoseconds"`
}

// StartFff runs the driver that is installed in dir, and returns once root is scanned.
// It fails if fff holds fewer files than least.
func StartFff(ctx context.Context, dir, root string, least int) (*Fff, error) {
	cmd := exec.CommandContext(ctx, "node", filepath.Join(dir, "serve.js"), root)
	input, output, err := Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("starting fff: %w", err)
	}
	f := &Fff{cmd, input, json.NewDecoder(output)}
	answer, err := f.Find("a", 1)
	if err == nil && answer.Files < least {
		err = fmt.Errorf("fff holds %d files of %s, and should hold %d", answer.Files, root, least)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Find returns the best paths.
func (f *Fff) Find(query string, limit int) (answer FffAnswer, err error) {
	if err = json.NewEncoder(f.input).Encode(map[string]any{"query": query, "limit": limit}); err == nil {
		err = f.answers.Decode(&answer)
	}
	if err != nil {
		return answer, fmt.Errorf("asking fff for %q: %w", query, err)
	}
	return answer, nil
}

// Close ends the process.
func (f *Fff) Close() error { return errors.Join(f.input.Close(), f.cmd.Wait()) }
