package sections

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/mentionls/mentionls/bench/internal/queries"
)

func webPage(t *trial) error {
	t.Method = "The page of `mentionls serve` in headless Chromium with no GPU, on the same cores as the server. A key is typed every 80 ms on the indexed Linux tree, and its\n" +
		"time runs from the key's event to the end of the frame that follows its reply. A new file is timed from before its creation until its row is there.\n" +
		"The wide folder is scrolled from top to bottom in 300 frames, so that each frame draws all its rows anew."
	linux, err := t.linux()
	if err != nil {
		return err
	}
	wide, err := t.wide()
	if err != nil {
		return err
	}
	if _, err := t.scratchIn(linux); err != nil {
		return err
	}
	in := t.install("linux").WithDaemon()
	if _, _, err := t.warm(in, linux); err != nil {
		return err
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(t.ctx, "node", "editors/web/scripts/bench.js", in.Binary, linux.Root, scratch, wide.Root, wideFolder)
	cmd.Env, cmd.Stderr = append(in.Command(t.ctx).Env, "CHROMIUM="+chromium), t.Log
	for _, q := range queries.Generate(linux.Paths, t.Typed, seed) {
		cmd.Args = append(cmd.Args, q.Text)
	}
	output, err := cmd.Output()
	var milliseconds map[string][]float64
	if err = errors.Join(err, json.Unmarshal(output, &milliseconds)); err != nil {
		return err
	}
	samples := map[string]times{}
	for name, values := range milliseconds {
		if len(values) == 0 {
			return fmt.Errorf("no %s were timed", name)
		}
		for _, value := range values {
			samples[name] = append(samples[name], time.Duration(value*float64(time.Millisecond)))
		}
	}
	t.Note("A key, until its list is painted: p50, p95, p99", samples["keys"].String(), "")
	t.Under("A key, until its list is painted, p95", samples["keys"].at(95), 30*time.Millisecond)
	t.Under("A new file, until it is in the tree: worst of ten", samples["files"].at(100), 200*time.Millisecond)
	t.Under(fmt.Sprintf("A frame while scrolling %d entries, p95", len(wide.Paths)), samples["frames"].at(95), 20*time.Millisecond)
	return nil
}
