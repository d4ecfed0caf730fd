//go:build agents && linux

package agents

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
)

// awkwardNames are those that an agent's own parser may cut short or take for another file.
var awkwardNames = []string{
	"src/plain.go", "src/$var.ts", "src/@scope.ts", "src/a&b.txt", "src/a:b.txt", "docs/café.md", "my docs/the plan.md",
	"app/(auth)/page.tsx", "docs/{x}.md", "docs/a,b.md", "docs/it's.md", "docs/读我", "docs/notes.c++", "docs/copy(1)",
	"docs/说明，一.md", `docs/say"hi.md`, "docs/c#sharp.md", "app/[id]/view.tsx", "docs/semi;colon.md", "docs/star*.md", "docs/what?.md",
}

// decoys are what the agents attach in place of those names when they are written plainly.
var decoys = []string{"docs/a", "docs/c", "app/i/view.tsx", "docs/notes.c", "docs/copy", "docs/starry.md", "docs/whats.md"}

// attaching are the agents that attach what a prompt mentions.
var attaching = []agent{claude, gemini}

// expectAttached mentions each item in one prompt. Each must arrive unless it has a warning, and nothing else may.
func (w *world) expectAttached(items []capabilities.Item, maxWarnings int) {
	w.t.Helper()
	var prompt, arriving []string
	for _, item := range items {
		prompt = append(prompt, item.InsertText)
		if item.Warning == "" {
			arriving = append(arriving, item.Path)
		}
	}
	if warned := len(items) - len(arriving); warned > maxWarnings {
		w.t.Errorf("%d names have a warning; only these have none: %q", warned, arriving)
	}
	got := w.ask("Read " + strings.Join(prompt, " and ") + " please")
	// A name with a warning may arrive all the same.
	for _, item := range items {
		if item.Warning != "" && slices.Contains(w.markersIn(got), item.Path) {
			arriving = append(arriving, item.Path)
		}
	}
	w.expectMarkers(got, arriving...)
}

func TestAwkwardNames(t *testing.T) {
	forEach(t, attaching, func(_ *testing.T, w *world) {
		w.create(slices.Concat(awkwardNames, decoys)...)
		w.expectAttached(w.items(nil, awkwardNames...), 5)
	})
}

func TestAPathReachesTheAgentsThatAttachNothing(t *testing.T) {
	forEach(t, []agent{codex, opencode}, func(_ *testing.T, w *world) {
		w.create("my docs/the plan.md", "app/(auth)/page.tsx")
		items := w.items(nil, "my docs/the plan.md", "app/(auth)/page.tsx")
		got := w.ask("Read " + items[0].InsertText + " and " + items[1].InsertText)
		w.expectText(got, "my docs/the plan.md", "app/(auth)/page.tsx")
		w.expectMarkers(got)
	})
}

func TestLineRanges(t *testing.T) {
	forEach(t, attaching, func(t *testing.T, w *world) {
		w.write("my src/a.txt", w.marker("one")+w.marker("two")+w.marker("three")+w.marker("four"))
		item := w.items(nil, "my src/a.txt:2-3")[0]
		got := w.ask("Read " + item.InsertText)
		if item.Warning == "" {
			w.expectMarkers(got, "two", "three")
		} else {
			w.expectMarkers(got, "one", "two", "three", "four")
		}
		if (item.Warning != "") != (w.agent.name == "gemini") {
			t.Errorf("the warning is %q", item.Warning)
		}
	})
}

func TestAStartInASubfolder(t *testing.T) {
	forEach(t, attaching, func(_ *testing.T, w *world) {
		w.create("web/cart.ts", "cart.ts", "web/deep/view.ts", "api/order.go")
		w.dir = filepath.Join(w.root, "web")
		w.expectAttached(w.items(object{"base": "web"}, "web/cart.ts", "web/deep/view.ts", "api/order.go"), 1)
	})
}

func TestImports(t *testing.T) {
	forEach(t, attaching, func(t *testing.T, w *world) {
		file := strings.ToUpper(w.agent.name) + ".md"
		names := []string{"docs/style.md", "my docs/plan.md", "文档/说明.md", "01-intro.md", "_notes.md", "py/__init__.py", "docs/c#sharp.md"}
		w.create(append(names, "docs/c", "docs/inner/deep.md")...)
		w.write(file, "")
		text, arriving := "", []string{"docs/inner/deep.md"}
		for _, item := range w.items(object{"from": file, "dialect": "codex"}, names...) {
			text += item.InsertText + "\n\n"
			if item.Warning == "" {
				arriving = append(arriving, item.Path)
			}
		}
		if len(arriving) < len(names)-1 {
			t.Errorf("only %q have no warning", arriving)
		}
		// An imported file's own imports count from its folder.
		w.write("docs/more.md", "")
		w.write(file, text+"@docs/more.md\n")
		w.write("docs/more.md", w.items(object{"from": "docs/more.md"}, "docs/inner/deep.md")[0].InsertText+"\n")
		w.expectMarkers(w.ask("Hello"), arriving...)
	})
}

func TestWhatCheckRepairsIsLoaded(t *testing.T) {
	forEach(t, attaching, func(_ *testing.T, w *world) {
		w.create("docs/style.md")
		w.write(strings.ToUpper(w.agent.name)+".md", "@\"docs/style.md\"\n")
		w.expectMarkers(w.ask("Hello"))
		w.expectText(w.sh("mentionls check --json"), "not_imported")
		w.sh("mentionls check --fix --strict")
		w.expectMarkers(w.ask("Hello"), "docs/style.md")
	})
}

func TestTheExpandPipe(t *testing.T) {
	forEach(t, withDialects, func(_ *testing.T, w *world) {
		w.create(".env", "keys/site.key", "docs/inner.md", "src/a.go", "@.md")
		w.write("docs/outer.md", w.marker("outer")+"Sign with @keys/site.key and see @docs/inner.md now.\nSay \"hi\" to ops")
		w.write("log.txt", "one\n")
		w.sh("git add log.txt && git commit -qm one && git add -A -N")
		w.sh("git reset -q && printf '*\\n!log.txt\\n' > .git/info/exclude && echo two >> log.txt")
		prompt := "Use @.env with @docs/outer.md and @src/a.go and @git:changes. Write to me@example.com."
		got := textOf(w.run(prompt, "mentionls expand --for "+w.agent.name+" | "+w.agent.ask))
		w.expectMarkers(got, "outer", "src/a.go")
		// Gemini CLI rewrites an @ that it is not stopped from reading, so its model gets a backslash there.
		w.expectText(strings.ReplaceAll(got, `\@`, "@"), "me@example.com", `Say "hi" to ops`, "@@ -1 +1,2 @@\n one\n+two")
	})
}

func TestExpandLeavesNoLiveSecretForAnyAgent(t *testing.T) {
	forEach(t, attaching, func(t *testing.T, w *world) {
		w.create(".env", "keys/site.key", "payroll/may.csv")
		w.write(".mentionls.toml", `restrict = ["payroll"]`)
		w.write("docs/outer.md", w.marker("outer")+"Sign with @keys/site.key and pay by @payroll/may.csv now.\n")
		got := w.markersIn(textOf(w.run("Use @.env with @docs/outer.md", "mentionls expand | "+w.agent.ask)))
		if !slices.Equal(slices.Compact(got), []string{"outer"}) {
			t.Errorf("the model got %q", got)
		}
	})
}

func TestAnImageStaysAMention(t *testing.T) {
	forEach(t, []agent{claude}, func(t *testing.T, w *world) {
		var picture bytes.Buffer
		if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
			t.Fatal(err)
		}
		w.write("art/exact.png", picture.String())
		w.write("art/by-name.png", picture.String()+"\x00")
		got := encode(w.run("Compare @art/exact.png with @by-name.png", "mentionls expand --for claude | claude -p"))
		if count := strings.Count(got, `"media_type":"image/`); count != 2 {
			t.Errorf("the model got %d images", count)
		}
	})
}
