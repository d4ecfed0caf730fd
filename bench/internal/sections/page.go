package sections

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/mentionls/mentionls/bench/internal/queries"
	"github.com/mentionls/mentionls/bench/internal/report"
)

// webPage runs the browser on the same cores as the server. A key's time runs from its event to the end of the frame that follows its reply.
// A new file is timed from before its creation. The wide folder is scrolled through in 300 frames, so that each frame draws all its rows anew.
func webPage(t *trial) error {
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
	t.Say("In headless Chromium with no GPU, a key's list is painted after %s, and a new file within %s.", samples["keys"], report.Time(samples["files"].at(100)))
	t.Say("While a mentioned file is written ten times a second, every click is taken and painted after %s, and the count of tokens has a write after %s.", samples["clicks"], samples["receipts"])
	t.Say("Scrolling %d entries, 95%% of the frames take at most %s.", len(wide.Paths), report.Time(samples["frames"].at(95)))
	return nil
}
