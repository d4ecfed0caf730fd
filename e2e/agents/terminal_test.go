//go:build agents && linux

package agents

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// start runs the agent's interactive program under tmux, and waits until it takes keys.
func (w *world) start() {
	w.t.Helper()
	w.launch()
	w.awaitScreen(w.agent.ready)
}

func (w *world) launch() {
	w.t.Helper()
	w.model.reset()
	w.setenv("TERM=xterm-256color", "EDITOR=nvim", "VISUAL=nvim")
	w.sh("tmux -u new-session -d -x 160 -y 45 " + w.agent.name)
	w.t.Cleanup(w.quit)
}

// quit waits until the agent has ended, since it may write its settings on the way out. Nothing here reaps it.
func (w *world) quit() {
	w.sh(`agent=$(tmux display-message -p '#{pane_pid}') || exit 0
		tmux kill-server
		while tmux list-sessions || grep -qs '^State:\s[^Z]' "/proc/$agent/status"; do sleep 0.05; done`)
}

func (w *world) screen() string { return w.sh("tmux capture-pane -p | uniq") }

func (w *world) await(what string, condition func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(timeout / 3); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("waited in vain for %s; the screen shows:\n%s", what, w.screen())
		}
	}
}

func (w *world) awaitScreen(pattern string) {
	w.t.Helper()
	w.await(pattern, func() bool { return regexp.MustCompile(pattern).MatchString(w.screen()) })
}

// typeText sends one key at a time, since a burst is taken for a paste.
func (w *world) typeText(text string) {
	for _, r := range text {
		w.sh(fmt.Sprintf("tmux send-keys -H %x", r))
		time.Sleep(30 * time.Millisecond)
	}
}

func (w *world) press(keys ...string) {
	for _, key := range keys {
		w.sh("tmux send-keys " + key)
		time.Sleep(100 * time.Millisecond)
	}
}

// enter puts a prompt in the box, sends it, and returns what the model gets. Its last word must open no popup.
func (w *world) enter(prompt string) string {
	w.t.Helper()
	w.fill(prompt)
	return w.submit()
}

func (w *world) fill(prompt string) {
	w.t.Helper()
	w.model.reset()
	w.pipe(prompt, "tmux load-buffer - && tmux paste-buffer -p")
	w.awaitScreen(regexp.QuoteMeta(prompt[strings.LastIndexByte(prompt, ' ')+1:]))
}

// awaitWords waits for some words, which the agent may have wrapped in a frame. It does not mind what stands between them.
func (w *world) awaitWords(words string) {
	w.t.Helper()
	w.awaitScreen("(?s)" + strings.ReplaceAll(regexp.QuoteMeta(words), " ", `\s.*?`))
}

// submit presses Enter until the model gets the prompt. An agent ignores one that comes too soon after other keys.
func (w *world) submit() string {
	w.t.Helper()
	w.await("the prompt to be sent", func() bool {
		w.press("Enter")
		time.Sleep(500 * time.Millisecond)
		return w.model.lastTurn() != nil
	})
	return textOf(w.model.lastTurn())
}

// accept types a query in Neovim, and takes the first row once that shows.
func (w *world) accept(query, row string) {
	w.t.Helper()
	w.typeText(query)
	// Neovim's own completion drops a list whose keys came while it was asked for. A person then asks again.
	w.await(row, func() bool {
		time.Sleep(time.Second)
		shown := regexp.MustCompile(row).MatchString(w.screen())
		if !shown {
			w.press("C-x", "C-o")
		}
		return shown
	})
	w.press("C-n", "C-y")
}

func TestClaudesOwnPickerUsesOurRanking(t *testing.T) {
	forEach(t, []agent{claude}, func(_ *testing.T, w *world) {
		w.create("my src/userService.ts", "src/other.ts")
		w.sh("mentionls init claude")
		w.start()
		// Claude Code's own search does not forgive these swapped letters.
		w.typeText("Read @uesrService")
		w.awaitScreen(`my src/userService\.ts`)
		w.press("Tab")
		w.expectMarkers(w.submit(), "my src/userService.ts")
	})
}

// openEditor starts the agent, and has it open its prompt in Neovim.
func (w *world) openEditor() {
	// The lines that init prints are all of Neovim's config, apart from one that shows when it has connected.
	_, advice, _ := strings.Cut(w.sh("mentionls init nvim"), "\n")
	w.writeHome(".config/nvim/init.lua", advice+`vim.o.statusline = "%{luaeval('#vim.lsp.get_clients()')} connected"`)
	w.start()
	w.press(w.agent.editorKey...)
	w.awaitScreen("1 connected")
}

func (w *world) closeEditor() {
	w.press("Escape")
	w.typeText(":wq")
	w.press("Enter")
	w.await("the prompt to come back", func() bool { return !strings.Contains(w.screen(), "1 connected") })
}

func TestTheEditorKey(t *testing.T) {
	forEach(t, withDialects, func(_ *testing.T, w *world) {
		w.create("web/(shop)/my basket.ts", "basket.ts")
		w.sh("git add . && git commit -qm one")
		w.create("web/fresh.txt")
		w.dir = filepath.Join(w.root, "web")
		w.openEditor()
		w.typeText("iRead ")
		w.accept("@mybask", `my basket\.ts`)
		w.typeText(" and ")
		w.accept("@git:chang", "all that is not committed")
		w.awaitScreen("</attachment>")
		w.closeEditor()
		got := w.submit()
		if w.agent.name == "claude" || w.agent.name == "gemini" {
			w.expectMarkers(got, "web/(shop)/my basket.ts", "web/fresh.txt")
		} else {
			// opencode starts the editor at the top of the repository, wherever it was started itself.
			w.expectText(got, map[string]string{"codex": `"(shop)/my basket.ts"`, "opencode": `"web/(shop)/my basket.ts"`}[w.agent.name])
			w.expectMarkers(got, "web/fresh.txt")
		}
	})
}

func TestTheEditorKeyLeavesAMentionToTheHook(t *testing.T) {
	forEach(t, withDialects, func(t *testing.T, w *world) {
		w.shop()
		w.connect()
		w.openEditor()
		w.typeText("iRead ")
		w.accept("@git:bra", "all that differs")
		w.typeText(" and ")
		w.accept("@sym:Lev", "Levy")
		w.typeText(" now")
		w.awaitScreen("Read @git:branch and .* now")
		if strings.Contains(w.screen(), "<attachment") {
			t.Errorf("the buffer holds an attachment:\n%s", w.screen())
		}
		w.closeEditor()
		w.expectMarkers(w.submit(), "first of the diff", "last of the diff", "Levy")
	})
}
