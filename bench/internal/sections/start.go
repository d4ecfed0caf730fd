package sections

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

const startQuery, startAnswer = "sched/fair", "kernel/sched/fair.c"

// timeProcess returns how long a command lasts, which must print the answer.
func timeProcess(cmd *exec.Cmd) (time.Duration, error) {
	output, took, err := peers.Run(cmd)
	if err == nil && !slices.Contains(peers.Lines(output), startAnswer) {
		err = fmt.Errorf("%s did not print %s", cmd, startAnswer)
	}
	return took, err
}

func newProcesses(t *trial) error {
	t.Say("From launch to exit, asked for `%s`. Cold means that nothing is stored and no daemon runs.", startQuery)
	tree, err := t.linux()
	if err != nil {
		return err
	}
	alone, starting := t.series("A cold `complete`, with no daemon"), t.series("A cold `complete` that starts the daemon")
	for range sized(t, batches, 2) {
		if err := errors.Join(t.startCold(alone, tree, false), t.startCold(starting, tree, true)); err != nil {
			return err
		}
	}
	complete, suggest := t.series("`complete`, with a warm daemon"), t.series("`suggest`, with a warm daemon")
	installs := t.installs("linux")
	err = inBatches(t, "linux", tree, t.throughDaemon, func(int, []*product.Server) error {
		runs := 40
		errComplete := complete.run(1, runs, func(side, _ int) (time.Duration, error) {
			return timeProcess(t.completeCommand(installs[side].WithDaemon(), tree))
		})
		return errors.Join(errComplete, suggest.run(1, runs, func(side, _ int) (time.Duration, error) {
			cmd := installs[side].WithDaemon().Command(t.ctx, "suggest")
			cmd.Stdin, cmd.Env = strings.NewReader(`{"query": "`+startQuery+`"}`), append(cmd.Env, "CLAUDE_PROJECT_DIR="+tree.Root)
			return timeProcess(cmd)
		}))
	})
	if err != nil || t.Beside != "" {
		return err
	}
	listing, errListing := repeat(9, func(int) (time.Duration, error) { return timeProcess(peers.Ripgrep(t.ctx, tree.Root, "--files")) })
	piped, errPiped := repeat(9, func(int) (time.Duration, error) { return timeProcess(peers.Pipeline(t.ctx, tree.Root, startQuery)) })
	t.Row(alone.name, alone.median(), "`rg --files`: "+report.Time(listing.median()))
	t.Row(starting.name, starting.median())
	t.Row(complete.name, complete.median())
	t.Row(suggest.name, suggest.median(), "`rg --files | fzf --filter`: "+report.Time(piped.median()))
	return errors.Join(errListing, errPiped)
}

func (t *trial) completeCommand(in product.Install, tree trees.Tree) *exec.Cmd {
	return in.Command(t.ctx, "complete", "--root", tree.Root, startQuery)
}

func (t *trial) startCold(started *series, tree trees.Tree, daemon bool) error {
	installs := t.installs("cold")
	return started.run(1, 10, func(side, _ int) (time.Duration, error) {
		in := installs[side]
		in.Daemon = daemon
		if err := t.empty(in); err != nil {
			return 0, err
		}
		took, err := timeProcess(t.completeCommand(in, tree))
		// A daemon that went on indexing would slow the next command.
		return took, errors.Join(err, in.Stop(t.ctx))
	})
}
