//go:build agents && linux

package agents

import (
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// token has the shape of a GitHub token, and is none.
const token = "ghp_" + "Zq8Lm2Vx7Kd4Ws9Tb3Nc6Hf1Jr5Yp0Ga8Ue2"

// tricky is code that an agent might escape, or take for a mention.
const tricky = `if a < b && c > d { print("&lt; @src/other.go") }`

// shop makes a project whose branch has changed one file.
func (w *world) shop() {
	w.write("src/pay.go", "package src\n\nfunc Charge() {\n\t// "+w.marker("Charge")+"}\n\nfunc Refund() {\n\t// "+w.marker("Refund")+"}\n")
	w.write("src/tax.go", "package src\n\nfunc Levy() {\n\t// "+w.marker("Levy")+"}\n\nfunc Waive() {\n\t// "+w.marker("Waive")+"}\n")
	w.write("src/deploy.py", "# "+w.marker("deploy")+"TOKEN = '"+token+"'\n")
	w.create("src/other.go", "notes.txt", "docs/a.md", "docs/b.md", "src/envoy.go", ".env", "keys/site.key")
	w.sh("git add . && git commit -qm one && git branch -M main && git checkout -qb work")
	var long strings.Builder
	for line := range 700 {
		fmt.Fprintf(&long, "// This is line %d of a long change.\n", line)
	}
	w.write("src/fresh.go", "// "+w.marker("first of the diff")+tricky+"\n"+long.String()+"// "+w.marker("last of the diff"))
}

// asked returns a request's text as the model is told to read it.
func (w *world) asked(got string) string {
	if w.is(gemini) {
		w.expectText(got, "escaped as in HTML")
		return html.UnescapeString(got)
	}
	return got
}

const everyKind = "Review @git:branch with @sym:Levy and @src/pay.go#Refund and @docs/*.md and @notes.txt but not @src/gone.go thanks"

func (w *world) expectEveryKind(got string) {
	w.t.Helper()
	arriving := []string{"first of the diff", "last of the diff", "Levy", "Refund", "docs/a.md", "docs/b.md", "notes.txt"}
	if w.is(plainClaude) {
		// A plain hook cannot keep Claude Code from attaching the whole file.
		arriving = append(arriving, "Charge")
	}
	w.expectMarkers(got, arriving...)
	w.expectText(w.asked(got), "+"+tricky+"\n", "Review @git:branch with @sym:Levy and @src/pay.go#Refund")
}

func TestEveryKindOfMentionArrivesOnceWithoutATerminal(t *testing.T) {
	forEach(t, allBoxes, func(t *testing.T, w *world) {
		w.shop()
		w.connect()
		w.expectEveryKind(w.ask(everyKind))
		if got := w.sh("mentionls complete --limit 3 '' | sort"); got != "notes.txt\nsrc/pay.go\nsrc/tax.go\n" {
			t.Errorf("the files that count as used are %q", got)
		}

		filled := textOf(w.run("Review @git:branch and @sym:Levy", "mentionls expand | "+w.agent.ask))
		want := []string{"first of the diff", "last of the diff", "Levy"}
		if w.is(attaching...) || w.is(plainClaude) {
			// Without --for, an attachment's text is live for these.
			want = append(want, "src/other.go")
		}
		w.expectMarkers(filled, want...)

		w.sh("mentionls init --remove " + w.agent.name)
		w.expectMarkers(w.ask("Review @git:branch and @sym:Levy"))
	})
}

func TestSurroundingsAndNeovimsProblemsArrive(t *testing.T) {
	plugin, err := filepath.Abs("../../editors/nvim")
	if err != nil {
		t.Fatal(err)
	}
	forEach(t, allBoxes, func(_ *testing.T, w *world) {
		w.write("till/a.go", "package till\n\nfunc Open() {\n\t// "+w.marker("as it was")+"}\n")
		w.sh("git add . && git commit -qm one")
		w.write("till/a.go", "package till\n\nfunc Open() {}\n")
		w.write("main.go", "package main\n\nfunc main() {\n\ttill.Open() // "+w.marker("use")+"}\n")
		w.write("mapped/b.go", "package mapped\n\nfunc "+strings.TrimSpace(w.marker("signature"))+"() {}\n")
		w.writeHome("editor.lua", fmt.Sprintf(`vim.opt.runtimepath:append(%q) vim.cmd.runtime('plugin/mentionls.lua') vim.lsp.enable('mentionls')
			vim.cmd.edit('till/a.go') vim.diagnostic.set(vim.api.nvim_create_namespace('test'), 0, {{lnum = 2, col = 0, message = %q}})
			vim.wait(120000, function() return vim.uv.fs_stat(vim.env.HOME .. '/done') ~= nil end)`, plugin, w.marker("problem")))
		w.connect()
		w.sh("nvim --clean -n -l ~/editor.lua >/dev/null 2>&1 &")
		defer w.writeHome("done", "")
		w.await("Neovim's problems", func() bool {
			return strings.Contains(w.sh("echo @editor:problems | mentionls expand 2>&1"), "Neovim: 1")
		})
		got := w.ask("Fix @editor:problems with @refs:Open and @git:HEAD:till/a.go#Open and @mapped/ thanks")
		want := []string{"use", "as it was", "signature"}
		if w.is(plainClaude) {
			// Here it runs with mounts of its own, as in a sandbox, and so has another daemon.
			w.expectText(got, "no editor has this project open")
		} else {
			want = append(want, "problem")
		}
		w.expectMarkers(got, want...)
	})
}

func TestADependencyArrives(t *testing.T) {
	forEach(t, allBoxes, func(_ *testing.T, w *world) {
		w.write(".gitignore", "node_modules\n")
		w.write("package.json", `{"dependencies": {"@post/age": "1"}}`)
		w.write("node_modules/@post/age/package.json", `{"version": "1.2.0"}`)
		w.write("node_modules/@post/age/.env", w.marker("secret"))
		w.write("node_modules/@post/age/rate.js", "function frank() {\n  // "+w.marker("frank")+"}\n\nfunction other() {\n  // "+w.marker("other")+"}\n")
		w.connect()
		got := w.ask("Call @dep:@post/age#frank and not @dep:@post/age/.env thanks")
		w.expectMarkers(got, "frank")
		w.expectText(got, "1.2.0")
	})
}

func TestTheBoxShowsAReceiptAndKeepsSecrets(t *testing.T) {
	forEach(t, allBoxes, func(t *testing.T, w *world) {
		w.shop()
		w.connect()
		w.start()
		if got := w.enter("Write to me@example.com about @alice please"); strings.Contains(got, "the user's prompt mentions") || strings.Contains(w.screen(), "mentionls:") {
			t.Errorf("a prompt with nothing for us was touched; the screen shows:\n%s", w.screen())
		}
		w.awaitScreen(`Done\.`)
		w.expectEveryKind(w.enter(everyKind))
		w.awaitWords("mentionls: attached git:branch, sym:Levy")
		w.awaitWords("found: src/gone.go")

		got := w.enter("Fix @src/deploy.py now")
		if w.is(plainClaude, gemini) {
			w.awaitWords("sends secrets unmasked in src/deploy.py")
		} else {
			w.awaitWords("masked secrets in src/deploy.py")
			if strings.Contains(got, token) {
				t.Error("the token was not masked")
			}
		}
		if count := strings.Count(strings.Join(w.markersIn(got), " "), "deploy"); count != 1 {
			t.Errorf("the file with the token arrived %d times", count)
		}

		w.fill("Compare @keys/site.key with @sym:Waive soon")
		if w.is(plainClaude, gemini) {
			w.await("the prompt to be stopped", func() bool { w.press("Enter"); return strings.Contains(w.screen(), "stopped this prompt") })
			w.awaitWords("withheld by the built-in rule")
			w.awaitWords("allow in")
			w.press("C-u")
			got = w.enter("Go on with @sym:Waive then")
		} else {
			got = w.submit()
			w.awaitWords("withheld keys/site.key")
		}
		if names := strings.Join(w.markersIn(got), " "); strings.Contains(names, "site.key") || !strings.Contains(names, "Waive") {
			t.Errorf("the model got %s", names)
		}
	})
}

func TestARestrictedFileNeverArrivesHoweverItIsNamed(t *testing.T) {
	forEach(t, allBoxes, func(_ *testing.T, w *world) {
		w.create(".env", "pay roll/may.csv", "web/view.ts")
		w.write(".mentionls.toml", `restrict = ["pay roll"]`)
		w.writeHome(".ssh/id_rsa", w.marker("key"))
		w.sh("ln -s '../pay roll/may.csv' web/settings.txt")
		w.connect()
		w.dir = filepath.Join(w.root, "web")
		commands := []string{w.agent.ask, w.agent.ask, w.agent.ask}
		prompts := []string{"Read @../.env#L1 and @~/.ssh/id_rsa", "Read @settings.txt and @" + w.root + "/.env", `Read @"../pay roll/may.csv" and @../pay\ roll/may.csv`}
		switch {
		case w.is(gemini):
			// It searches for a piece of a name.
			w.dir = w.root
			prompts = []string{"Read @may", "Read @web/settings.txt", `Read @pay\ roll/may.csv:1`}
		case w.is(opencode):
			commands[0], prompts[0] = "opencode run -f ../.env -f ~/.ssh/id_rsa", "Read those"
		case w.is(pi):
			commands[0], prompts[0] = "pi -p @../.env @~/.ssh/id_rsa", "Read those"
		}
		for i, prompt := range prompts {
			w.model.reset()
			output := w.pipe(prompt, commands[i]+" 2>&1 || true")
			w.expectMarkers(textOf(w.model.lastTurn()))
			if w.is(plainClaude, gemini) {
				w.expectText(output, "stopped this prompt")
			} else {
				w.expectText(textOf(w.model.lastTurn()), `status="restricted"`)
			}
		}
	})
}

func TestAVeryLargeMentionIsCutByUsAndNotByTheAgent(t *testing.T) {
	forEach(t, allBoxes, func(t *testing.T, w *world) {
		for _, name := range []string{"logs/a.txt", "logs/b.txt"} {
			w.write(name, w.marker(name)+strings.Repeat("Some <b>ordinary</b> words, on and on, for a long while.\n", 20_000))
		}
		w.connect()
		plain, got := w.ask("Hello"), w.ask("Read @logs/*.txt")
		w.expectMarkers(got, "logs/a.txt", "logs/b.txt")
		if closed := strings.Count(w.asked(got), "</attachment>"); closed != 2 {
			t.Errorf("%d attachments arrived to their end", closed)
		}
		if added := len(got) - len(plain); added < 30_000 || added > 32_000*5 {
			t.Errorf("%d bytes were added", added)
		}
	})
}

func TestAPromptSurvivesAProgramThatFails(t *testing.T) {
	forEach(t, allBoxes, func(_ *testing.T, w *world) {
		w.create("notes.txt")
		w.sh("mkdir ~/opt && cp " + bin + "/mentionls ~/opt/ && ~/opt/mentionls init " + w.agent.name)
		w.trustHook()
		w.start()
		for i, failure := range []string{"echo 'panic: oops' >&2; exit 2", "", "exec sleep 60"} {
			w.sh("rm -f ~/opt/mentionls")
			if failure != "" {
				w.writeHome("opt/mentionls", "#!/bin/sh\n"+failure+"\n")
				w.sh("chmod +x ~/opt/mentionls")
			}
			prompt := fmt.Sprint("Read @git:changes for time", i)
			w.expectText(w.enter(prompt), prompt)
			told := "did not run"
			// An agent that ends a plain hook says so in its own words.
			if strings.Contains(failure, "sleep") && w.is(plainClaude, codex, gemini) {
				told = "timed out|failed"
			}
			w.awaitScreen(fmt.Sprintf(`(?s)(%[2]s).*time%[1]d|time%[1]d.*(%[2]s)`, i, told))
		}
		w.quit()

		w.sh("rm ~/opt/mentionls")
		w.expectText(w.sh("mentionls status"), "gets no mentions at Enter", "needs mentionls init")
		w.connect()
		w.expectMarkers(w.ask("Read @git:changes"), "notes.txt")
		if settings := w.settings(); strings.Contains(settings, "opt/mentionls") {
			w.t.Errorf("the old path is left in:\n%s", settings)
		}
	})
}

// firstRow waits until the first of the popup's rows that names a file has that name.
func (w *world) firstRow(name string) {
	w.t.Helper()
	row := regexp.MustCompile(`(?m)^\s*[+→] (?:\S*/)?(\w+\.go)`)
	w.await(name+" to come first", func() bool {
		match := row.FindStringSubmatch(w.screen())
		return match != nil && match[1] == name
	})
}

func TestThePopupIsRankedByTheDraftAndTheConversation(t *testing.T) {
	forEach(t, []agent{claude, plainClaude, pi}, func(t *testing.T, w *world) {
		w.shop()
		w.write("lib/one.go", "package lib\n\n// Shipments are weighed, and their parcels get labels.\n")
		w.write("lib/two.go", "package lib\n\n// Coupons expire at midnight, and vouchers never do.\n")
		w.write("lib/three.go", "package lib\n\n// Invoices are numbered without gaps.\n")
		w.sh("git add . && git commit -qm two && mentionls status --wait")
		w.connect()
		w.start()
		w.enter("Why do the invoices have gaps today")
		w.awaitScreen(`Done\.`)
		w.typeText("@")
		w.firstRow("three.go")
		w.press("BSpace")
		if !w.is(plainClaude) {
			w.typeText("Coupons expire too soon zebra @")
			w.firstRow("two.go")
			if found := w.sh("grep -rl zebra $MENTIONLS_HOME || true"); found != "" {
				t.Errorf("the draft is stored in %s", found)
			}
			w.press("BSpace")
		}
		w.typeText("@sym:Waiv")
		w.awaitScreen(`(?m)^\s*[+→] .*Waive`)
		w.press("Tab")
		w.typeText(" @git:bra")
		w.awaitScreen(`(?m)^\s*[+→] (git:)?branch`)
		w.press("Tab")
		w.model.reset()
		w.expectMarkers(w.submit(), "Waive", "first of the diff", "last of the diff")

		w.typeText("@env")
		w.firstRow("envoy.go")
		if regexp.MustCompile(`(?m)^\s*[+→ ] \.env`).MatchString(w.screen()) {
			t.Errorf("the popup offers .env:\n%s", w.screen())
		}
	})
}

func TestWhatOpencodesOwnPopupAttachesIsJudged(t *testing.T) {
	forEach(t, []agent{opencode}, func(t *testing.T, w *world) {
		w.shop()
		w.create("my docs/the plan.md")
		w.connect()
		w.start()
		for _, name := range []string{"theplan", "deploy"} {
			w.typeText("@" + name)
			w.awaitScreen(`the plan\.md\s+┃|src/deploy\.py\s+┃`)
			w.press("Tab")
		}
		got := w.submit()
		w.expectMarkers(got, "my docs/the plan.md", "deploy")
		if strings.Contains(got, token) || strings.Contains(got, `status="missing"`) {
			t.Errorf("the model got:\n%s", got[len(got)-2000:])
		}
	})
}

func TestTheMentionsInAClaudeCommandAreJudged(t *testing.T) {
	forEach(t, []agent{claude}, func(t *testing.T, w *world) {
		w.shop()
		w.write(".claude/commands/look.md", "Look at @.env and @src/deploy.py and @src/tax.go#Levy and $ARGUMENTS\n")
		w.connect()
		got := w.ask("/look @src/pay.go#Refund and @notes.txt")
		w.expectMarkers(got, "deploy", "Levy", "Refund", "notes.txt")
		if strings.Contains(got, token) {
			t.Error("the token was not masked")
		}
		if report := w.sh("claude plugin validate ~/.claude/skills/mentionls"); strings.Contains(report, "error TS") || !strings.Contains(report, "Validation passed") {
			t.Errorf("the module does not fit Claude Code's own types:\n%s", report)
		}
	})
}

func TestAPromptSentDuringATurnGetsTheSame(t *testing.T) {
	forEach(t, []agent{claude, pi}, func(t *testing.T, w *world) {
		w.shop()
		w.write(".claude/settings.json", `{"permissions": {"allow": ["Bash"], "defaultMode": "default"}}`)
		w.sh("git add . && git commit -qm two")
		w.connect()
		w.start()
		w.fill("Wait a while")
		w.model.reset(call{name: map[string]string{"claude": "Bash", "pi": "bash"}[w.agent.name], arguments: object{"command": "until test -e ~/go; do sleep 0.1; done"}})
		w.submit()
		w.typeText("Then @sym:Levy and @src/pay.go#Refund and @.env and @src/deploy.py and @notes.txt too")
		w.await("the receipt", func() bool { w.press("Enter"); return strings.Contains(w.screen(), "withheld .env") })
		w.sh("touch ~/go")
		w.await("the second prompt", func() bool { return strings.Contains(textOf(w.model.lastTurn()), "Then @sym:Levy") })
		got := textOf(w.model.lastTurn())
		w.expectMarkers(got, "Levy", "Refund", "deploy", "notes.txt")
		if strings.Contains(got, token) {
			t.Error("the token was not masked")
		}

		// The same mention in the next turn arrives once again.
		w.awaitScreen(`Done\.`)
		w.write("notes.txt", w.marker("new notes"))
		w.expectMarkers(w.enter("Read @notes.txt again"), "Levy", "Refund", "deploy", "notes.txt", "new notes")
	})
}

func TestAPromptThatWaitsForTheTurnsEndArrivesOnce(t *testing.T) {
	forEach(t, []agent{claude}, func(_ *testing.T, w *world) {
		w.shop()
		w.write(".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "until test -e ~/go; do sleep 0.1; done"}]}]}}`)
		w.connect()
		w.start()
		w.enter("Wait a while")
		w.fill("Then @notes.txt and @.env too")
		w.await("the receipt", func() bool { w.press("Enter"); return strings.Contains(w.screen(), "withheld .env") })
		w.sh("touch ~/go")
		w.await("the second prompt", func() bool { return w.model.lastTurn() != nil })
		w.expectMarkers(textOf(w.model.lastTurn()), "notes.txt")
	})
}

func TestEveryAwkwardNameArrivesWithTheHook(t *testing.T) {
	forEach(t, []agent{claude, codex, opencode, pi, copilot}, func(_ *testing.T, w *world) {
		w.create(slices.Concat(awkwardNames, decoys)...)
		w.connect()
		var more object
		if w.is(pi, copilot) {
			more = object{"dialect": "claude"}
		}
		prompt := "Read"
		for _, item := range w.items(more, awkwardNames...) {
			prompt += " " + item.InsertText + " and"
		}
		w.expectMarkers(w.ask(prompt+" no more"), awkwardNames...)
	})
}
