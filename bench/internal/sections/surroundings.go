package sections

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
)

// muchUsed are names that Linux calls about a thousand times each.
var muchUsed = []string{
	"devm_request_irq", "from_timer", "intel_de_read", "mutex_destroy", "of_property_read_bool",
	"pci_write_config_dword", "ql_log", "schedule_delayed_work", "wait_for_completion_timeout",
}

//go:embed sharing.lua
var sharingScript []byte

func surroundings(t *trial) error {
	tree, err := t.linux()
	if err != nil {
		return err
	}
	names, folders := sized(t, muchUsed, []string{"mutex_lock"}), foldersOfSize(tree, sized(t, 900, 100), sized(t, 1300, 200))
	t.Say("Each mention is expanded once, with the default budget, so that no count of its tokens is remembered.")
	var refs, mapped, grepped, tagged times
	s, err := t.inProcess(t.install("linux"), tree)
	if err == nil {
		// The first expansion loads the tokenizer.
		_, err = expand(s, tree.Paths[:1])
	}
	// The peers go first, so that the files are in the cache for mentionls as they are for all but their first run.
	if err == nil {
		grepped, err = repeat(len(names), func(i int) (time.Duration, error) {
			return timeRun(peers.Ripgrep(t.ctx, tree.Root, "--word-regexp", "--context=5", names[i], "."))
		})
	}
	if err == nil {
		tagged, err = repeat(len(folders), func(i int) (time.Duration, error) {
			return timeRun(exec.CommandContext(t.ctx, "ctags", "--options=NONE", "--recurse", "--fields=+S", "-f", os.DevNull, filepath.Join(tree.Root, folders[i])))
		})
	}
	if err == nil {
		refs, err = repeat(len(names), func(i int) (time.Duration, error) { return expandHolding(s, "@refs:"+names[i], "Uses of "+names[i]) })
	}
	if err == nil {
		mapped, err = repeat(len(folders), func(i int) (time.Duration, error) { return expandHolding(s, "@"+folders[i]+"/", "chief definitions") })
	}
	if err != nil {
		return err
	}
	withSlowest := func(sample times) string {
		return report.Time(sample.median()) + " (at most " + report.Time(sample.at(100)) + ")"
	}
	t.Row(fmt.Sprintf("`@refs:` of %d names with about 1,000 uses", len(names)), withSlowest(refs), "ripgrep, with 5 lines around: "+withSlowest(grepped))
	t.Row(fmt.Sprintf("The map of %d folders of about 1,000 files", len(folders)), withSlowest(mapped), "Universal Ctags: "+withSlowest(tagged))
	return t.sharing()
}

func timeRun(cmd *exec.Cmd) (time.Duration, error) {
	_, took, err := peers.Run(cmd)
	return took, err
}

// foldersOfSize lists the folders that have so many files at any depth.
func foldersOfSize(tree trees.Tree, least, most int) []string {
	counts := map[string]int{}
	for _, file := range tree.Paths {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			counts[dir]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < least || count > most })
	return slices.Sorted(maps.Keys(counts))
}

func expandHolding(s *product.Server, mention, wanted string) (time.Duration, error) {
	result, took, err := product.Call[capabilities.ExpandResult](s, "mention/expand", product.Params{"text": "Why is the device slow to start? " + mention})
	if err == nil && !strings.Contains(result.Text, wanted) {
		err = fmt.Errorf("%s expands to %.300q", mention, result.Text)
	}
	return took, err
}

// sharing has Neovim work with the plugin and without it, and counts the processor's time.
func (t *trial) sharing() error {
	in, dir := t.install("sharing").WithDaemon(), filepath.Join(t.Work, "checkouts", "sharing")
	t.cleanup(func() error { return errors.Join(t.empty(in), os.RemoveAll(dir)) })
	plugin, err := filepath.Abs(filepath.Join("editors", "nvim"))
	err = errors.Join(err, os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, ".mentionls.toml"), nil, 0o600), os.WriteFile(filepath.Join(dir, "sharing.lua"), sharingScript, 0o600))
	if err != nil {
		return err
	}
	var costs [2][2]time.Duration
	for side, args := range [][]string{{plugin, in.Binary}, nil} {
		cmd := exec.CommandContext(t.ctx, "nvim", append([]string{"--clean", "-n", "-l", "sharing.lua"}, args...)...)
		cmd.Dir, cmd.Env = dir, in.Command(t.ctx).Env
		output, _, err := peers.Run(cmd)
		if _, unread := fmt.Sscan(output, &costs[side][0], &costs[side][1]); err != nil || unread != nil {
			return fmt.Errorf("timing Neovim: %w", errors.Join(err, unread))
		}
	}
	for i, what := range []string{"a move of the cursor", "1,000 new diagnostics in 1,000 unsaved lines"} {
		t.Row("Neovim's processor time for "+what, report.Time(costs[0][i]), "without the plugin: "+report.Time(costs[1][i]))
	}
	return nil
}
