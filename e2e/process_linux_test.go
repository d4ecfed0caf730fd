package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// holder returns the process that holds the client's index.
func (c *client) holder() int {
	c.t.Helper()
	return int(c.expect("status", `{"wait": false}`)["pid"].(float64))
}

// kill ends the server without warning.
func (c *client) kill() {
	must(c.t, c.cmd.Process.Kill())
	_ = c.cmd.Wait() // It reports the signal.
	c.out.Close()
}

// daemons finds this world's running daemons by their command and their home.
func (w *world) daemons() []int {
	var pids []int
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if command, _ := os.ReadFile(process + "/cmdline"); !bytes.HasSuffix(command, []byte("mentionls\x00daemon\x00")) {
			continue
		}
		environment, _ := os.ReadFile(process + "/environ")
		pid, _ := strconv.Atoi(filepath.Base(process))
		// Between its fork and its exec, a daemon's child looks like the daemon, but leads no session.
		if bytes.Contains(environment, []byte("HOME="+w.parent+"/")) && statField(pid, sessionField) == strconv.Itoa(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Fields of /proc/PID/stat, counted from the one after the command's name.
const (
	stateField   = 0
	sessionField = 3
)

func statField(pid, field int) string {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return ""
	}
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))[field]
}

func alive(pid int) bool {
	state := statField(pid, stateField)
	return state != "" && state != "Z"
}

// holdings counts a process's open descriptors and its inotify watches.
func holdings(pid int) (descriptors, watches int) {
	infos, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
	for _, info := range infos {
		content, _ := os.ReadFile(info)
		watches += bytes.Count(content, []byte("inotify wd:"))
	}
	return len(infos), watches
}

// await waits until unmet returns nil.
func await(t *testing.T, unmet func() error) {
	t.Helper()
	ticker := time.NewTicker(5 * time.Millisecond)
	defer ticker.Stop()
	deadline := time.After(timeout)
	for err := unmet(); err != nil; err = unmet() {
		select {
		case <-ticker.C:
		case <-deadline:
			t.Fatal(err)
		}
	}
}

func awaitEnd(t *testing.T, pid int) {
	t.Helper()
	await(t, func() error {
		if alive(pid) {
			return fmt.Errorf("process %d still runs", pid)
		}
		return nil
	})
}

// populate fills the workspace with Go files whose names, symbols and words can be told from their numbers.
func (w *world) populate(files int) {
	for i := range files {
		w.write(sourcePath(i), fmt.Sprintf("package part\n\n// Handle%d guards marker%dend.\nfunc Handle%d() {\n%s}\n",
			i, i, i, strings.Repeat(fmt.Sprintf("\tstep(%d, \"some ordinary words\")\n", i), 20)))
	}
	w.write("docs/guide.md", "Bring an umbrella.\n")
}

func sourcePath(i int) string { return fmt.Sprintf("part%d/unit%d.go", i%40, i) }

// expectAnswers asks about one populated file, in each of the ways that need no finished index.
func (c *client) expectAnswers(i int) {
	c.t.Helper()
	only := `groups.*.path = ["` + sourcePath(i) + `"]`
	c.expect("complete", fmt.Sprintf(`{"query": "unit%d.go"}`, i), `items.0.path = "`+sourcePath(i)+`"`)
	c.expect("search", fmt.Sprintf(`{"query": "marker%dend", "mode": "find"}`, i), only)
	c.expect("search", fmt.Sprintf(`{"query": "Handle%d", "mode": "def"}`, i), only)
}

// expectIndexed waits for the content index, and asks what only that can answer.
func (c *client) expectIndexed() {
	c.t.Helper()
	c.expect("status", `{}`, `roots.0.content.state = "fresh"`)
	c.expect("search", `{"query": "bringing umbrellas"}`, `groups.0.path = "docs/guide.md"`)
}
