package sections

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/tokens"
)

// failingPrograms is a project whose programs fail, and the commands that run them.
//
//go:embed failing.txtar
var failingPrograms []byte

func attach(t *trial) error {
	var shares []float64
	err := t.inEach(t.Clones, func(tree clones.Clone) error {
		more, err := t.budgetShares(tree)
		shares = append(shares, more...)
		return err
	})
	if err != nil {
		return err
	}
	slices.Sort(shares)
	t.Say("Over %d prompts that do not fit, `expand` uses %.1f%% to %.1f%% of its budget, with a median of %.1f%%.", len(shares), shares[0], shares[len(shares)-1], shares[len(shares)/2])
	return t.traces()
}

// budgetShares mentions 1, 3, 6 and 30 drawn files of over 20 kB, a glob and the last 50 commits, with budgets of 2,000, 8,000 and 32,000 tokens.
// For each prompt that does not fit, all that was added is counted again with the tokenizer.
func (t *trial) budgetShares(tree clones.Clone) (shares []float64, err error) {
	s, err := t.connectEmpty(t.install("attach"), tree.Dir)
	if err != nil {
		return nil, err
	}
	files, err := tree.Files(t.ctx)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		data, err := os.ReadFile(filepath.Join(tree.Dir, file))
		return err != nil || len(data) < 20_000 || bytes.IndexByte(data, 0) >= 0 || strings.Contains(file, " ")
	})
	if len(files) == 0 {
		return nil, errors.New("it has no large text file")
	}
	prompts := []string{"Review @git:HEAD~50..HEAD", "Look at @**/*" + path.Ext(files[len(files)/2])}
	for _, count := range []int{1, 3, 6, 30} {
		prompts = append(prompts, "Explain @"+strings.Join(trees.Sample(files, min(count, len(files)), uint64(count)), " and @"))
	}
	for _, prompt := range prompts {
		for _, budget := range []int{2000, 8000, 32_000} {
			result, _, err := product.Call[capabilities.ExpandResult](s, "mention/expand", product.Params{"text": prompt, "budget": budget})
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(result.Attachments, func(a capabilities.Attachment) bool {
				return slices.Contains([]string{"outline", "truncated", "omitted"}, string(a.Status))
			}) {
				share := percent(tokens.Count(strings.TrimPrefix(result.Text, prompt)), budget)
				shares = append(shares, share)
				if share < 90 || share > 100 {
					fmt.Fprintf(t.Log, "%s: %.1f%% of %d for %.200s\n", tree.Name, share, budget, prompt)
				}
			}
		}
	}
	return shares, nil
}

// traces runs the programs in one folder, and resolves each line that they print in a copy elsewhere, which also has files named as the libraries' are.
// A line of theirs that a tool should name ends in the word FRAME.
func (t *trial) traces() error {
	archive := txtar.Parse(failingPrograms)
	project, err := txtar.FS(archive)
	if err != nil {
		return err
	}
	base := filepath.Join(t.Work, "checkouts", "traces")
	ran, root := filepath.Join(base, "ci", "build"), filepath.Join(base, "shop")
	t.cleanup(func() error { return os.RemoveAll(base) })
	if err := errors.Join(os.RemoveAll(base), os.CopyFS(ran, project), os.CopyFS(root, project)); err != nil {
		return err
	}
	reached := map[string]bool{}
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if strings.HasSuffix(line, "FRAME") {
				reached[fmt.Sprintf("%s:%d", file.Name, i+1)] = false
			}
		}
	}
	s, err := t.connectEmpty(t.install("attach"), root)
	if err != nil {
		return err
	}
	right, wrong, lines := 0, 0, 0
	for _, command := range peers.Lines(string(archive.Comment)) {
		cmd := exec.CommandContext(t.ctx, "sh", "-c", command)
		cmd.Dir = ran
		// Each is meant to fail. One that is missing shows as frames that were not reached.
		output, _ := cmd.CombinedOutput()
		for _, line := range peers.Lines(string(output)) {
			if strings.TrimSpace(line) == "" {
				continue
			}
			found, _, err := product.Call[capabilities.Resolution](s, "mention/resolve", product.Params{"reference": line})
			lines++
			if err != nil {
				return err
			}
			if found.Item == nil || found.Range == nil || strings.Contains(found.Item.Path, "node_modules/") {
				continue
			}
			place := fmt.Sprintf("%s:%d", found.Item.Path, found.Range.StartLine)
			if was, isFrame := reached[place]; isFrame {
				reached[place], right = true, right+count(!was)
			} else if !strings.Contains(line, "::") {
				wrong++
				fmt.Fprintf(t.Log, "%q resolves to %s\n", line, place)
			}
		}
	}
	for place, was := range reached {
		if !was {
			fmt.Fprintln(t.Log, "no line resolves to", place)
		}
	}
	t.Say("In the output of [programs that fail](../bench/internal/sections/failing.txtar), %d of %d frames resolve, and %d of %d lines go to a wrong place.", right, len(reached), wrong, lines)
	return nil
}
