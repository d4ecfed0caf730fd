package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"
	"testing"
	"time"
)

func (c *client) sendFramed(message map[string]any) {
	message["jsonrpc"] = "2.0"
	body := encode(message)
	_, err := fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	must(c.t, err)
}

// awaitFramed reads LSP messages until one passes a test.
func (c *client) awaitFramed(wanted func(message string) bool) {
	must(c.t, c.out.SetReadDeadline(time.Now().Add(timeout)))
	for {
		header, err := textproto.NewReader(c.lines).ReadMIMEHeader()
		must(c.t, err)
		size, err := strconv.Atoi(header.Get("Content-Length"))
		must(c.t, err)
		body := make([]byte, size)
		_, err = io.ReadFull(c.lines, body)
		must(c.t, err)
		if json.Valid(body) && wanted(string(body)) {
			return
		}
	}
}

func TestAnIdleEditorStartsNoGitForAnUnrelatedChange(t *testing.T) {
	t.Parallel()
	eachMode(t, func(t *testing.T, w *world) {
		const rounds = 4
		w.run(`git init -q && echo first > renamed.md && echo second file > moved.md && echo > tracked.log && git add . && git commit -qm One
			git mv renamed.md new.md && git commit -qm Two && mv moved.md elsewhere.md
			mkdir ../bin && printf '#!/bin/sh\necho "$*" >> %s/../calls\nexec %s "$@"\n' "$PWD" "$(type -p git)" > ../bin/git && chmod +x ../bin/git`)
		// Each link needs another answer from git. The mentions show when the document has been checked again.
		text := "[a](renamed.md) [b](moved.md) [c](never.md)\n"
		for round := range rounds {
			text += fmt.Sprintf("@round/%d.txt\n", round)
		}
		editor := w.serve(`PATH=$(dirname "$PWD")/bin:$PATH exec mentionls`)
		root := "file://" + w.root
		editor.sendFramed(map[string]any{"id": 1, "method": "initialize", "params": map[string]any{"rootUri": root}})
		editor.sendFramed(map[string]any{"id": "ready", "method": "mention/children", "params": map[string]any{"wait": true}})
		editor.awaitFramed(func(message string) bool { return strings.Contains(message, `"id":"ready"`) })
		editor.sendFramed(map[string]any{"method": "textDocument/didOpen", "params": map[string]any{"textDocument": map[string]any{"uri": root + "/README.md", "text": text}}})
		isChecked := func(missing int) func(string) bool {
			return func(message string) bool {
				return strings.Contains(message, "try new.md") && strings.Contains(message, "has moved") && strings.Contains(message, "never.md") && strings.Count(message, `"code":"missing"`) == missing
			}
		}
		editor.awaitFramed(isChecked(rounds))
		if before := w.run("cat ../calls && : > ../calls"); !strings.Contains(before, "check-ignore") {
			t.Fatalf("the first check ran only these:\n%s", before)
		}
		for round := range rounds {
			w.run(fmt.Sprintf("mkdir -p round && for log in tracked.log untracked.log; do seq 20 >> $log; done && touch round/%d.txt", round))
			editor.awaitFramed(isChecked(rounds - round - 1))
		}
		if calls := w.run("cat ../calls"); calls != "" {
			t.Errorf("git was started:\n%s", calls)
		}
	})
}
