//go:build agents && linux

package agents

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mentionls/mentionls/capabilities"
)

// timeout bounds each command and each wait. It allows for a busy machine.
const timeout = 2 * time.Minute

// world is one agent's scratch home, git repository and mock model.
type world struct {
	t     testing.TB
	agent agent
	model *model
	// url is the mock's address.
	url        string
	home, root string
	// dir is where commands run. It starts as the root.
	dir string
	// env is the whole environment of a command.
	env []string
	// marked holds the name of each file that has a marker, by the marker's number.
	marked []string
}

func newWorld(t testing.TB, a agent) *world {
	// The folder holds sockets, so its path must be shorter than t.TempDir's.
	scratch, err := os.MkdirTemp("/tmp", "agent")
	if err != nil {
		t.Fatal(err)
	}
	w := &world{t: t, agent: a, model: &model{}, home: scratch + "/home", root: scratch + "/project", dir: scratch}
	server := httptest.NewServer(w.model)
	w.url = server.URL
	w.setenv("PATH="+w.home+"/bin:"+bin+":/usr/bin:/bin", "HOME="+w.home, "TMPDIR="+scratch+"/tmp", "TMUX_TMPDIR="+scratch+"/tmp", "MENTIONLS_HOME="+scratch+"/state", "LANG=C.UTF-8",
		// Gemini CLI starts faster once Node.js has kept its compiled code.
		"NODE_COMPILE_CACHE="+filepath.Join(bin, "node-cache"))
	t.Cleanup(func() {
		w.sh(bin + "/mentionls stop")
		server.CloseClientConnections()
		server.Close()
		// An agent's background process may still be writing there.
		_ = os.RemoveAll(scratch)
	})
	w.writeHome(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	w.sh("mkdir tmp && git init --quiet project")
	w.dir = w.root
	a.configure(w)
	return w
}

func (w *world) setenv(variables ...string) { w.env = append(w.env, variables...) }

func (w *world) writeHome(name, content string) { w.writeFile(filepath.Join(w.home, name), content) }

// writeProgram puts a shell script first on the PATH.
func (w *world) writeProgram(name, script string) {
	w.writeHome("bin/"+name, "#!/bin/sh\n"+script+"\n")
	w.sh("chmod +x ~/bin/" + name)
}

// write saves a file of the project.
func (w *world) write(name, content string) { w.writeFile(filepath.Join(w.root, name), content) }

func (w *world) writeFile(path, content string) {
	w.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		w.t.Fatal(err)
	}
}

// marker returns a line that stands for name, and that a request can hold only if that content reached it.
func (w *world) marker(name string) string {
	w.marked = append(w.marked, name)
	return fmt.Sprintf("marker%dend\n", len(w.marked)-1)
}

// create saves files that each hold a marker.
func (w *world) create(names ...string) {
	for _, name := range names {
		w.write(name, w.marker(name))
	}
}

var markerPattern = regexp.MustCompile(`marker(\d+)end`)

// markersIn returns the name of each marker in a text, sorted, and as often as it occurs.
func (w *world) markersIn(text string) []string {
	var names []string
	for _, match := range markerPattern.FindAllStringSubmatch(text, -1) {
		var number int
		_, _ = fmt.Sscan(match[1], &number) // The pattern admits only digits.
		names = append(names, w.marked[number])
	}
	slices.Sort(names)
	return names
}

// expectMarkers fails unless the text holds the markers of these names, once each, and no other.
func (w *world) expectMarkers(text string, names ...string) {
	w.t.Helper()
	lacking, extra := []string{}, w.markersIn(text)
	for _, name := range names {
		if at := slices.Index(extra, name); at >= 0 {
			extra = slices.Delete(extra, at, at+1)
		} else {
			lacking = append(lacking, name)
		}
	}
	if len(lacking)+len(extra) > 0 {
		w.t.Errorf("the model did not get %q, and should not have got %q", lacking, extra)
	}
}

// expectText fails unless the text holds each of the parts.
func (w *world) expectText(text string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.t.Errorf("%q is not in the text, which ends with:\n%s", part, text[max(0, len(text)-3000):])
		}
	}
}

// sh runs a shell command, and returns its standard output.
func (w *world) sh(command string) string {
	w.t.Helper()
	return w.pipe("", command)
}

// pipe runs a shell command on some input, and returns its standard output.
func (w *world) pipe(input, command string) string {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "/bin/bash", "-e", "-o", "pipefail", "-c", command)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.dir, w.env, 5*time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		w.t.Fatalf("%s: %v\n%s\n%s", command, err, &stdout, &stderr)
	}
	return stdout.String()
}

// ask sends the agent a prompt, and returns the text of the last request that the model got.
func (w *world) ask(prompt string) string {
	w.t.Helper()
	return textOf(w.run(prompt, w.agent.ask))
}

// run pipes a prompt into a command that starts the agent, has the model make the calls, and returns its last request.
func (w *world) run(prompt, command string, script ...call) object {
	w.t.Helper()
	w.model.reset(script...)
	output := w.pipe(prompt, command)
	turn := w.model.lastTurn()
	if turn == nil {
		w.t.Fatalf("%s sent the model nothing, and printed:\n%s", command, output)
	}
	return turn
}

// items returns the item that mentionls makes for each path, in the agent's dialect, with more parameters if any.
func (w *world) items(more object, paths ...string) []capabilities.Item {
	w.t.Helper()
	var requests strings.Builder
	for id, path := range paths {
		params := object{"reference": filepath.Join(w.root, path), "dialect": w.agent.name}
		for name, value := range more {
			params[name] = value
		}
		requests.WriteString(encode(object{"jsonrpc": "2.0", "id": id, "method": "mention/resolve", "params": params}) + "\n")
	}
	items := make([]capabilities.Item, len(paths))
	for line := range strings.Lines(w.pipe(requests.String(), "mentionls rpc")) {
		var reply struct {
			ID     int
			Result capabilities.Resolution
		}
		if err := json.Unmarshal([]byte(line), &reply); err != nil || reply.Result.Item == nil {
			w.t.Fatalf("mentionls answered %s", line)
		}
		items[reply.ID] = *reply.Result.Item
	}
	return items
}
