package product

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"strconv"
	"time"

	"github.com/mentionls/mentionls/bench/internal/peers"
)

// Params are a request's parameters.
type Params map[string]any

// Server is a connection to a process of its own. It has one request in flight at a time.
type Server struct {
	// Started is when the process was launched.
	Started time.Time

	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
	framed bool // by LSP's headers, and not by lines
	lastID int
}

// RPC starts `mentionls rpc`.
func (in Install) RPC(ctx context.Context, root string) (*Server, error) {
	return start(in.Command(ctx, "rpc", "--root", root), false)
}

func start(cmd *exec.Cmd, framed bool) (*Server, error) {
	started := time.Now()
	input, output, err := peers.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("starting mentionls: %w", err)
	}
	return &Server{Started: started, cmd: cmd, input: input, output: bufio.NewReaderSize(output, 1<<20), framed: framed}, nil
}

// Process is the process at the other end, which with a daemon is only a relay.
func (s *Server) Process() Process { return Process(s.cmd.Process.Pid) }

// Close ends the input, and waits for the process.
func (s *Server) Close() error {
	err := s.input.Close()
	_, unread := io.Copy(io.Discard, s.output)
	return errors.Join(err, unread, s.cmd.Wait())
}

func (s *Server) encode(message Params) ([]byte, error) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	if s.framed {
		return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body), err
	}
	return append(body, '\n'), err
}

func (s *Server) read() ([]byte, error) {
	if !s.framed {
		return s.output.ReadBytes('\n')
	}
	header, err := textproto.NewReader(s.output).ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil {
		return nil, err
	}
	body := make([]byte, size)
	_, err = io.ReadFull(s.output, body)
	return body, err
}

func (s *Server) notify(method string, params Params) error {
	message, err := s.encode(Params{"method": method, "params": params})
	if err == nil {
		_, err = s.input.Write(message)
	}
	return err
}

// Call returns a request's result, and the time from its write to the reply's last byte.
func Call[R any](s *Server, method string, params Params) (result R, took time.Duration, err error) {
	s.lastID++
	request, err := s.encode(Params{"id": s.lastID, "method": method, "params": params})
	if err != nil {
		return result, 0, err
	}
	sent := time.Now()
	_, err = s.input.Write(request)
	for err == nil {
		var line []byte
		if line, err = s.read(); err != nil {
			break
		}
		took = time.Since(sent)
		var reply struct {
			Method string
			Result R
			Error  *struct{ Message string }
		}
		switch err = json.Unmarshal(line, &reply); {
		case reply.Error != nil:
			err = errors.New(reply.Error.Message)
		case err == nil && reply.Method == "":
			return reply.Result, took, nil
		}
	}
	return result, 0, fmt.Errorf("%s %.200s: %w", method, fmt.Sprint(params), err)
}
