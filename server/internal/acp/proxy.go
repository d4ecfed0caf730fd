// Package acp stands between a client and an agent that speak the Agent Client Protocol, which has one JSON-RPC message on
// each line. Every line passes as it is and in its order, except for a prompt, which prompt.go rewrites.
package acp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/process"
	"github.com/mentionls/mentionls/server/internal/promptbox"
)

// Variable is set for the agent, so that its own prompt hook adds nothing a second time.
const Variable = "MENTIONLS_ACP"

// grace is how long an agent may take to end once it has been asked to, and how long its children may keep its output open.
const grace = 3 * time.Second

// proxy knows what the messages so far have said of the agent and its sessions.
type proxy struct {
	box promptbox.Box

	// writing keeps two lines to the client apart.
	writing sync.Mutex
	client  io.Writer

	mu    sync.Mutex
	agent agents.ACPAgent
	// takesResources says that the agent has the embeddedContext capability.
	takesResources bool
	// awaited holds the folder of each request whose response matters, by its id. That of initialize is "".
	awaited map[string]string
	// folders holds each session's folder.
	folders map[string]string
}

// Run starts the agent, passes the messages on until it has ended, and returns its exit code.
func Run(ctx context.Context, box promptbox.Box, command []string, in io.Reader, out, errOut io.Writer) (int, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p := &proxy{box: box, client: out, awaited: map[string]string{}, folders: map[string]string{}}
	fromAgent, agentOut := io.Pipe()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), Variable+"=1"), agentOut, errOut, grace
	// Where there is no such signal, or the agent ignores it, it is killed after the grace.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	process.EndWithThis(cmd)
	toAgent, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return 0, fmt.Errorf("cannot start the agent: %w", err)
	}
	// Nothing can stop a read of standard input, so this goroutine is left to end with the process.
	go func() {
		_ = eachLine(in, func(line []byte) error { return write(toAgent, p.fromClient(line)) }) // Either side has gone.
		_ = toAgent.Close()
	}()
	var passing sync.WaitGroup
	passing.Go(func() {
		if eachLine(fromAgent, func(line []byte) error { return p.tellClient(p.fromAgent(line)) }) != nil {
			stop()
			_ = fromAgent.Close()
		}
	})
	err = cmd.Wait()
	_ = agentOut.Close()
	passing.Wait()
	if code := cmd.ProcessState.ExitCode(); code >= 0 {
		return code, nil
	}
	return 0, fmt.Errorf("the agent was ended: %w", err)
}

// eachLine hands over lines of any length with their line ends. It returns nil at the end of the input.
func eachLine(in io.Reader, handle func(line []byte) error) error {
	for lines := bufio.NewReader(in); ; {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			if err := handle(line); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func write(to io.Writer, line []byte) error {
	_, err := to.Write(line)
	return err
}

func (p *proxy) tellClient(line []byte) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	return write(p.client, line)
}

// message is what the proxy reads of any message.
type message struct {
	ID     json.RawMessage
	Method string
	Params struct{ Cwd, SessionID string }
	Result struct {
		SessionID         string
		AgentInfo         struct{ Name string }
		AgentCapabilities struct {
			PromptCapabilities struct{ EmbeddedContext bool }
		}
	}
}

// read returns as much of a line as has the known form.
func read(line []byte) (m message) {
	_ = json.Unmarshal(line, &m)
	return m
}

// key is the same for each spelling of an id.
func (m message) key() string {
	var id any
	_ = json.Unmarshal(m.ID, &id) // A notification has none.
	return fmt.Sprintf("%T %[1]v", id)
}

func (p *proxy) fromClient(line []byte) []byte {
	m := read(line)
	if m.Method == "session/prompt" {
		return p.rewrite(line, m.Params.SessionID)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// A session that is new or forked learns its id from the response. One that is loaded or resumed has it here.
	if m.Method == "initialize" || m.Params.Cwd != "" {
		p.awaited[m.key()] = m.Params.Cwd
	}
	if m.Params.Cwd != "" && m.Params.SessionID != "" && m.Method != "session/fork" {
		p.folders[m.Params.SessionID] = m.Params.Cwd
	}
	return line
}

func (p *proxy) fromAgent(line []byte) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.awaited) == 0 {
		return line
	}
	m := read(line)
	folder, isAwaited := p.awaited[m.key()]
	if m.Method != "" || !isAwaited {
		return line
	}
	delete(p.awaited, m.key())
	if folder == "" {
		p.agent, p.takesResources = agents.OfACP(m.Result.AgentInfo.Name), m.Result.AgentCapabilities.PromptCapabilities.EmbeddedContext
	} else if m.Result.SessionID != "" {
		p.folders[m.Result.SessionID] = folder
	}
	return line
}
