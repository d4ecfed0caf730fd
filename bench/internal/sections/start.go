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

// timeProcess returns the median life of a command that must print the answer.
func timeProcess(command func() (*exec.Cmd, error)) (time.Duration, error) {
	sample, err := repeat(9, func(int) (time.Duration, error) {
		cmd, err := command()
		if err != nil {
			return 0, err
		}
		output, took, err := peers.Run(cmd)
		if err == nil && !slices.Contains(peers.Lines(output), startAnswer) {
			err = fmt.Errorf("%s did not print %s", cmd, startAnswer)
		}
		return took, err
	})
	return sample.median(), err
}

func newProcesses(t *trial) error {
	t.Method = "Whole processes on the Linux tree, from launch to exit, the median of nine. Each is asked for `" + startQuery + "` and must print\n`" +
		startAnswer + "`. Cold means that mentionls has nothing stored and no daemon; the system's file cache is warm for all."
	tree, err := t.linux()
	if err != nil {
		return err
	}
	if err := t.scoped(func() error { return t.coldStart(tree) }); err != nil {
		return err
	}
	in := t.install("linux").WithDaemon()
	if _, _, err := t.warm(in, tree); err != nil {
		return err
	}
	released := t.release("linux").WithDaemon()
	if _, _, err := t.warm(released, tree); err != nil {
		return err
	}
	warm, errWarm := timeProcess(func() (*exec.Cmd, error) { return t.completeCommand(in, tree), nil })
	suggestIn := func(in product.Install) (time.Duration, error) {
		return timeProcess(func() (*exec.Cmd, error) {
			cmd := in.Command(t.ctx, "suggest")
			cmd.Stdin, cmd.Env = strings.NewReader(`{"query": "`+startQuery+`"}`), append(cmd.Env, "CLAUDE_PROJECT_DIR="+tree.Root)
			return cmd, nil
		})
	}
	suggest, errSuggest := suggestIn(in)
	before, errBefore := suggestIn(released)
	piped, errPiped := timeProcess(func() (*exec.Cmd, error) { return peers.Pipeline(t.ctx, tree.Root, startQuery), nil })
	t.Under("`mentionls complete` with a warm daemon", warm, 30*time.Millisecond)
	t.Faster("`mentionls suggest` with a warm daemon", suggest, report.Bar{Name: "`rg --files | fzf --filter`", Took: piped}, 5)
	t.Within("`mentionls suggest` with a warm daemon", suggest, report.Bar{Name: releaseName, Took: before}, 0.5)
	t.Plot("A suggestion, as a whole process", suggest, report.Bar{Name: "rg | fzf", Took: piped})
	return errors.Join(errWarm, errSuggest, errBefore, errPiped)
}

func (t *trial) completeCommand(in product.Install, tree trees.Tree) *exec.Cmd {
	return in.Command(t.ctx, "complete", "--root", tree.Root, startQuery)
}

func (t *trial) coldStart(tree trees.Tree) error {
	t.cleanup(func() error { return t.install("cold").Stop(t.ctx) })
	cold := func(daemon bool) (time.Duration, error) {
		return timeProcess(func() (*exec.Cmd, error) {
			in, err := t.emptyInstall("cold")
			in.Daemon = daemon
			return t.completeCommand(in, tree), err
		})
	}
	listing, errListing := timeProcess(func() (*exec.Cmd, error) { return peers.Ripgrep(t.ctx, tree.Root, "--files"), nil })
	alone, errAlone := cold(false)
	starting, errStarting := cold(true)
	ripgrep := report.Bar{Name: "`rg --files`", Took: listing}
	t.Within("A cold `mentionls complete`, with no daemon", alone, ripgrep, 2)
	t.Within("A cold `mentionls complete` that starts the daemon", starting, ripgrep, 2)
	t.Plot("A cold start, daemon included", starting, report.Bar{Name: "rg --files", Took: listing})
	return errors.Join(errListing, errAlone, errStarting)
}
