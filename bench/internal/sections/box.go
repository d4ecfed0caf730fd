package sections

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

const (
	boxSymbol, boxFile = "SettleTheLedger", "ledger/settle.go"
	plainPrompt        = "Why does the second payment fail when the first one is still pending?"
)

// box runs what an agent runs, in a repository with a warm daemon.
type box struct {
	*trial
	install product.Install
	tree    trees.Tree
}

func promptBox(t *trial) error {
	tree, err := t.committed("branch", "golang", sized(t, 2, 100))
	if err != nil {
		return err
	}
	b := box{t, t.install("box").WithDaemon(), tree}
	if err := b.changeBranch(); err != nil {
		return err
	}
	if _, err := t.throughDaemon(b.install, tree); err != nil {
		return err
	}
	t.Say("From the launch of an agent's hooks to their exit, in a repository of %d files whose branch has a diff of 30 kB. The daemon is warm, and each draft is new.", len(tree.Paths))
	diff, err := repeat(21, func(int) (time.Duration, error) { return b.time(boxFile, b.git("diff", "work~1", "--")) })
	if err != nil {
		return err
	}
	for _, agent := range []struct {
		label string
		parts int
		args  []string
	}{{"one hook", 1, []string{"hook", "codex"}}, {"Claude Code's four plain hooks", 4, []string{"hook", "claude"}}} {
		none, errNone := b.enter(agent.args, agent.parts, plainPrompt, "")
		some, errSome := b.enter(agent.args, agent.parts, "Review @git:branch and @sym:"+boxSymbol, boxSymbol)
		if err := errors.Join(errNone, errSome); err != nil {
			return err
		}
		t.Row("Enter with no mention, "+agent.label, none.String())
		t.Row("Enter with the diff and a symbol, "+agent.label, some.String(), "`git diff`: "+report.Time(diff.median()))
	}
	return b.popups()
}

// changeBranch puts the tree on a branch with one commit of its own, unless an earlier run has.
func (b box) changeBranch() error {
	if b.git("rev-parse", "--verify", "work").Run() == nil {
		return nil
	}
	text := "package ledger\n\nfunc " + boxSymbol + "() {}\n"
	for line := 0; len(text) < 30_000; line++ {
		text += fmt.Sprintf("\nfunc step%d(balance int) int { return balance*%d + len(\"entry\") }\n", line, line)
	}
	file := filepath.Join(b.tree.Root, boxFile)
	return firstError(
		func() error { return os.MkdirAll(filepath.Dir(file), 0o755) },
		func() error { return os.WriteFile(file, []byte(text), 0o644) },
		b.git("branch", "-M", "main").Run, b.git("checkout", "-b", "work").Run, b.git("add", boxFile).Run,
		b.git("-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-m", "Settle the ledger").Run)
}

func (b box) git(args ...string) *exec.Cmd {
	return exec.CommandContext(b.ctx, "git", append([]string{"-C", b.tree.Root}, args...)...)
}

func (b box) command(event product.Params, args ...string) *exec.Cmd {
	event["cwd"] = b.tree.Root
	input, _ := json.Marshal(event) // It holds only strings.
	cmd := b.install.Command(b.ctx, args...)
	cmd.Stdin, cmd.Env = strings.NewReader(string(input)), append(cmd.Env, "CLAUDE_PROJECT_DIR="+b.tree.Root)
	return cmd
}

// time runs some commands at once. The first must print the wanted text.
func (box) time(wanted string, commands ...*exec.Cmd) (time.Duration, error) {
	var running errgroup.Group
	start := time.Now()
	for i, cmd := range commands {
		running.Go(func() error {
			output, _, err := peers.Run(cmd)
			if err == nil && i == 0 && !strings.Contains(output, wanted) {
				err = fmt.Errorf("%s did not print %s", cmd, wanted)
			}
			return err
		})
	}
	err := running.Wait()
	return time.Since(start), err
}

func (b box) enter(args []string, parts int, prompt, wanted string) (times, error) {
	return repeat(sized(b.trial, 61, 3), func(int) (time.Duration, error) {
		var hooks []*exec.Cmd
		for part := range parts {
			hooks = append(hooks, b.command(product.Params{"prompt": prompt}, append(args, "--part", fmt.Sprint(part+1))...))
		}
		return b.time(wanted, hooks...)
	})
}

func (b box) popups() error {
	draft := func(run int) string {
		return fmt.Sprintf("Settle the ledger before payment %d goes out, starting with ", run)
	}
	claude, errClaude := repeat(sized(b.trial, 61, 3), func(run int) (time.Duration, error) {
		storing, errDraft := b.time("{}", b.command(product.Params{"event": "draft", "session": "bench", "text": draft(run)}, "hook", "claude"))
		listing, err := b.time(boxFile, b.command(product.Params{"query": "", "session_id": "bench"}, "suggest"))
		return storing + listing, errors.Join(errDraft, err)
	})
	pi, errPi := repeat(sized(b.trial, 61, 3), func(run int) (time.Duration, error) {
		return b.time(boxFile, b.command(product.Params{"event": "complete", "draft": draft(-run - 1)}, "hook", "pi"))
	})
	later, errLater := repeat(sized(b.trial, 61, 3), func(run int) (time.Duration, error) {
		return b.time(boxFile, b.command(product.Params{"query": "settle.go"[:4+run%5], "session_id": "bench"}, "suggest"))
	})
	if err := errors.Join(errClaude, errPi, errLater); err != nil {
		return err
	}
	b.Row("The first list in Claude Code, with the draft's delivery", claude.String())
	b.Row("A later key in Claude Code", later.String())
	b.Row("The first list in pi", pi.String())
	return nil
}
