//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// tools is a connection to `mentionls mcp`. It returns a call's structured output, with its text and whether it failed.
type tools func(name, arguments string) map[string]any

func (w *world) mcpPeer(args string) *mcp.ClientSession {
	transport := &mcp.CommandTransport{Command: w.command(context.Background(), "exec mentionls mcp "+args)}
	peer, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(w.t.Context(), transport, nil)
	must(w.t, err)
	w.t.Cleanup(func() { must(w.t, peer.Close()) })
	return peer
}

func (w *world) mcp(args string) tools {
	peer := w.mcpPeer(args)
	return func(name, arguments string) map[string]any {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		result, err := peer.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		must(w.t, err)
		images := []any{}
		for _, content := range result.Content[1:] {
			image := content.(*mcp.ImageContent)
			images = append(images, fmt.Sprint(image.MIMEType, " ", len(image.Data)))
		}
		return map[string]any{"images": images, "out": result.StructuredContent, "text": result.Content[0].(*mcp.TextContent).Text, "failed": result.IsError}
	}
}

func TestMCPTools(t *testing.T) {
	eachMode(t, func(t *testing.T, w *world) {
		w.write("src/retry.py", "import time\n\ndef backoff():\n    return 2\n")
		w.write("src/util.py", "from retry import backoff\n")
		w.write("lib/util.py", "")
		w.write("two\nlines.md", "")
		w.write("dot.png", "\x89PNG\r\n\x1a\n\x00"+strings.Repeat("pixel ", 200_000))
		w.write("blob.bin", "\x00\x01")
		w.write(".env", "TOKEN=sesame\n")
		w.write(".mentionls.toml", "dialect = \"codex\"\n[sets]\nutils = [\"**/util.py\"]\n")
		w.write("../other/guide/intro.md", "Welcome.\n")
		w.write("../private.txt", "sesame\n")
		w.run("git init -q && git add . && git commit -qm First && echo 'x = 1' > lib/util.py")
		call := w.mcp("--root . --root ../other")
		guide := w.parent + "/other/guide"

		for _, c := range [][]string{
			{"find_files", `{"query": "rerty", "types": []}`, `text = "src/retry.py  (matched by typo)"`, `out.entries.0.kind = "file"`},
			{"find_files", `{"query": "util.py", "limit": 1}`, `out.cursor present`, `text has ["after="]`},
			{"find_files", `{"query": "intro"}`, `text = ` + encode(guide+"/intro.md")},
			{"find_files", `{"query": "two"}`, `text starts "\"two\\nlines.md\""`},
			{"find_files", `{"query": "@set:ut"}`, `out.entries.*.path = ["@set:utils"]`},
			{"find_files", `{"query": "zzzzz"}`, `text = "Nothing found."`, `out.entries = []`},
			{"find_files", `{"query": "a", "limit": 0}`, `failed = true`, `text starts "invalid_params: "`},
			{"find_files", `{"query": "a", "type": ["code"]}`, `failed = true`},
			{"search", `{"query": "return", "mode": "find"}`, `text starts "Matching lines: 1, files: 1\nsrc/retry.py\n  4: return 2"`},
			{"search", `{"query": "backoff", "mode": "def"}`, `out.groups.*.path = ["src/retry.py"]`},
			{"search", `{"query": "sesame"}`, `out.groups = []`},
			{"list", `{}`, `text starts "lib/\nsrc/\n.env  (restricted)\n"`},
			{"list", `{"path": "src/retry.py"}`, `text = "src/retry.py:3-4  function backoff"`},
			{"list", `{"path": "@set:utils"}`, `text = "lib/util.py  (modified)\nsrc/util.py"`},
			{"list", `{"path": ` + encode(guide) + `}`, `text = ` + encode(guide+"/intro.md")},
			{"resolve", `{"reference": "/ci/build/src/retry.py:4"}`, `text = "resolved: src/retry.py:4"`, `out.exact absent`},
			{"resolve", `{"reference": "util.py"}`, `text = "ambiguous; candidates:\nlib/util.py\nsrc/util.py"`},
			{"read", `{"path": "src/retry.py#backoff"}`, `text = "src/retry.py (41 bytes)\n\n3\tdef backoff():\n4\t    return 2\n"`},
			{"read", `{"path": "src/retry.py", "endLine": 1}`, `out.content = "import time\n"`, `out.next absent`},
			{"read", `{"path": "retry.py", "startLine": 4}`, `out.content = "    return 2\n"`, `text has ["taken to mean src/retry.py"]`},
			{"read", `{"path": "@sym:backoff"}`, `out.content = "def backoff():\n    return 2\n"`},
			{"read", `{"path": "@git:changes"}`, `out.content has ["+x = 1"]`},
			{"read", `{"path": ` + encode(guide+"/intro.md") + `}`, `out.content = "Welcome.\n"`},
			{"read", `{"path": "dot.png"}`, `out.content = ""`, `images = ["image/png 1200009"]`},
			{"read", `{"path": "blob.bin"}`, `out.content = ""`, `text has ["binary"]`, `images = []`},
			{"read", `{"path": "util.py"}`, `failed = true`, `text has ["ambiguous", "lib/util.py"]`},
			{"read", `{"path": ".env"}`, `text starts "restricted: "`, `reply lacks ["sesame"]`},
			{"read", `{"path": "../private.txt"}`, `text starts "outside_workspace: "`, `reply lacks ["sesame"]`},
			{"expand", `{"text": "See @src/retry.py#L4 and @.env"}`, `out.receipts.*.status = ["full", "restricted"]`, `text has [".env: restricted", "return 2"]`},
		} {
			result := call(c[0], c[1])
			for _, expectation := range c[2:] {
				if err := check(result, expectation); err != nil {
					t.Errorf("%s %s: %v", c[0], c[1], err)
				}
			}
		}
	})
}

func TestMCPReadsALongFileInParts(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	whole := strings.Repeat("é line\n", 20_000)
	w.write("long.txt", whole)
	call := w.mcp("")
	var joined strings.Builder
	parts := 0
	for from := `"startLine": 1`; from != ""; parts++ {
		out := call("read", `{"path": "long.txt", `+from+`}`)["out"].(map[string]any)
		joined.WriteString(out["content"].(string))
		from = ""
		if out["next"] != nil {
			from = fmt.Sprintf(`"offset": %.0f`, out["next"])
		}
	}
	if joined.String() != whole || parts < 2 {
		t.Errorf("%d parts hold %d bytes of %d", parts, joined.Len(), len(whole))
	}
}

func TestMCPNumbersALongFileToItsEnd(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var whole, want, got strings.Builder
	for n := 1; n <= 9000; n++ {
		fmt.Fprintf(&whole, "this is line %d\n", n)
		fmt.Fprintf(&want, "%d\tthis is line %[1]d\n", n)
	}
	w.write("long.txt", whole.String())
	call := w.mcp("")
	for next, more := "0", true; more; {
		head, body, _ := strings.Cut(call("read", `{"path": "long.txt", "startLine": `+next+`}`)["text"].(string), "\n\n")
		got.WriteString(body)
		_, next, more = strings.Cut(head, "startLine=")
	}
	if got.String() != want.String() {
		t.Errorf("the parts hold %d bytes, want %d", got.Len(), want.Len())
	}
}

func TestMCPResultsAreSmallEnoughForClaudeCode(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("short.txt", strings.Repeat("a\n", 90_000))
	w.write("wide.txt", strings.Repeat("internationalization responsibilities\n", 9000))
	call := w.mcp("")
	for tool, arguments := range map[string]string{"read": `{"path": "short.txt"}`, "expand": `{"text": "@wide.txt"}`} {
		if size := len(call(tool, arguments)["text"].(string)); size < 30_000 || size > 42_000 {
			t.Errorf("%s gives %d bytes", tool, size)
		}
	}
}

func TestMCPSearchPagesAreShort(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 10 {
		w.write(fmt.Sprintf("f%d.txt", i), strings.Repeat("needle "+strings.Repeat("hay ", 60)+"\n", 100))
	}
	result := w.mcp("")("search", `{"query": "needle", "mode": "find"}`)
	if text := result["text"].(string); len(text) > 20_000 || strings.Count(text, ".txt\n  1: needle") != 10 {
		t.Errorf("the page has %d bytes:\n%.2000s", len(text), text)
	}
	must(t, check(result, `out.groups.0.capped = true`))
	must(t, check(result, `out.total = 1000`))
}

func TestMCPListsWhatAnAgentMayMention(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "first\n")
	w.write(".mentionls.toml", "[sets]\n\"my notes\" = [\"*.txt\"]\n")
	w.run("git init -q && git add . && git commit -qm First && echo second > a.txt")
	peer := w.mcpPeer("")
	listed, err := peer.ListResources(t.Context(), nil)
	must(t, err)
	texts := map[string]string{}
	for _, resource := range listed.Resources {
		read, err := peer.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource.URI})
		must(t, err)
		if read.CacheScope != "private" || listed.CacheScope != "private" {
			t.Errorf("%s may be kept in a %s cache", resource.URI, read.CacheScope)
		}
		texts[resource.URI] = read.Contents[0].Text
	}
	if !strings.Contains(texts["mention://git/changes"], "+second") || !strings.Contains(texts["mention://sets/my%20notes"], "second") {
		t.Errorf("the resources are %q", texts)
	}
}
