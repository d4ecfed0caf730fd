//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func TestRepliesFollowTheSchema(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../docs/protocol.schema.json")
	must(t, err)
	var schema jsonschema.Schema
	must(t, json.Unmarshal(text, &schema))
	resolved, err := schema.Resolve(nil)
	must(t, err)

	w := newWorld(t)
	w.write("src/a.go", "package a\n\nfunc Retry() {}\n\nfunc B() { Retry() }\n")
	w.write("lib/a.go", "package a\n")
	w.write("dot.png", "\x89PNG\x00")
	w.write("CLAUDE.md", "@src/a.go @gone.md\n")
	w.write(".env", "TOKEN=1\n")
	w.write(".mentionls.toml", "[sets]\ngo = [\"**/*.go\"]\nnone = [\"*.rs\"]\n")
	w.run("mkdir empty && ln -s nowhere broken && git init -q && git add . && git commit -qm First && echo >> lib/a.go")
	w.run("touch one two three four && mkdir web && echo '{\"dependencies\": {\"a\": \"1\"}}' > web/package.json")
	c := w.rpc("--writable --allow-install")
	// Only a page gets tickets.
	s := w.startServing("")
	page := s.dial()
	s.ask(page, "serve/pair", map[string]any{"token": s.token})

	// Empty lists are among the answers, since those are what Go would write as null.
	requests := map[string][]string{
		"complete":        {`{"query": ""}`, `{"query": "a", "limit": 1}`, `{"query": "zzzz"}`, `{"query": "sym:Retry"}`, `{"query": "git:"}`, `{"query": "set:"}`},
		"offer":           {`{"text": "@a", "caret": 2}`, `{"text": "@zzzz", "caret": 5}`, `{"text": "@../../", "caret": 7}`, `{"text": "", "caret": 0}`},
		"place":           {`{"text": "See", "span": {"start": 3, "end": 3}, "insert": "@a.go"}`},
		"trash":           {`{}`},
		"share":           {`{"editor": "Ed", "problems": {"files": [{"path": "a.go", "problems": [{"line": 1, "severity": "error", "message": "No."}]}]}, "selection": {}, "terminal": {"command": "ls"}}`},
		"draft":           {`{"session": "a", "text": "Retry"}`},
		"sources":         {`{}`},
		"shortcuts":       {`{"source": "files"}`, `{"source": "symbols"}`},
		"children":        {`{}`, `{"path": "empty"}`, `{"path": "src/a.go"}`, `{"ref": {"source": "sets", "id": "none"}}`},
		"tree":            {`{}`, `{"limit": 1}`, `{"path": "empty"}`},
		"locate":          {`{"path": "src/a.go"}`, `{"path": ""}`},
		"createDirectory": {`{"parent": "src", "name": "new"}`},
		"resolve":         {`{"reference": "src/a.go:3:2"}`, `{"reference": "a.go"}`, `{"reference": "zzzz"}`},
		"parse":           {`{"text": "@src/a.go#Retry @gone.md"}`, `{"text": ""}`},
		"read":            {`{"path": "src/a.go"}`, `{"path": "dot.png"}`, `{"path": "gone"}`},
		"prepare":         {`{"refs": [{"source": "sets", "id": "go"}]}`, `{"refs": []}`},
		"expand":          {`{"text": "@src/ @.env @git:changes @set:go", "format": "acp"}`, `{"text": ""}`, `{"text": "", "format": "context", "own": [{"path": ".env"}, {"path": "src/a.go", "text": ""}]}`},
		"search":          {`{"query": "Retry"}`, `{"query": "zzzz"}`, `{"query": "a.go", "mode": "files"}`, `{"query": "^package", "mode": "find", "limit": 1}`, `{"query": "Retry", "mode": "refs"}`},
		"record":          {`{"paths": ["src/a.go"], "action": "used"}`},
		"status":          {`{}`, `{"path": "src/a.go"}`},
		"check":           {`{"verbose": true}`, `{"paths": ["gone.md"]}`, `{"text": "@a.go @gone.md"}`, `{"text": ""}`},
		"fix":             {`{}`},
		"imports":         {`{"path": "CLAUDE.md"}`},
		"references":      {`{"path": "src/a.go"}`, `{"path": "two"}`, `{"ref": {"source": "sets", "id": "go"}, "open": [{"text": "@set:go"}]}`},
		"planMove":        {`{"moves": [{"path": "src", "to": "source"}]}`, `{"moves": []}`},
		"move":            {`{"path": "one", "to": "moved"}`},
		"copy":            {`{"path": "two", "to": "copied"}`},
		"delete":          {`{"path": "three"}`},
		"restore":         {encode(c.expect("delete", `{"path": "four"}`))},
		"watch":           {`{}`},
		"scopes":          {`{}`},
		"classify":        {`{}`},
		"dependencies":    {`{}`},
		"install":         {`{"dirs": []}`},
		"mediaTicket":     {`{"path": "dot.png"}`},
	}
	for name, call := range schema.Properties {
		method := strings.TrimPrefix(name, "mention/")
		if call.Properties["result"] != nil && len(requests[method]) == 0 {
			t.Errorf("no request tries %s", name)
		}
		for _, params := range requests[method] {
			var decoded, result map[string]any
			must(t, json.Unmarshal([]byte(params), &decoded))
			if method == "mediaTicket" {
				result, _ = s.ask(page, name, decoded)
			} else {
				result = c.expect(method, params)
			}
			if err := resolved.Validate(map[string]any{name: map[string]any{"params": decoded, "result": result}}); err != nil {
				t.Errorf("%s %s: %v\n%s", method, params, err, encode(result))
			}
		}
	}
}
