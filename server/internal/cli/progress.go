package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"

	"github.com/mentionls/mentionls/capabilities"
)

// redrawEvery is also the wait before the first drawing, so a quick answer shows no bar.
const redrawEvery = 200 * time.Millisecond

// progress is a bar on standard error, drawn while a request waits for the index.
type progress struct {
	// percent is negative while no index is being built.
	percent atomic.Int32
	// end erases the bar. It is idempotent.
	end func()
}

// showProgress draws the indexing progress of r's session, if standard error is a terminal.
func (a *app) showProgress(r *request) *progress {
	if !a.canDraw() {
		return &progress{end: func() {}}
	}
	var drawing sync.WaitGroup
	ended := make(chan struct{})
	p := &progress{end: sync.OnceFunc(func() {
		close(ended)
		drawing.Wait()
	})}
	p.percent.Store(-1)
	r.onChange = p.update
	drawing.Go(func() { p.draw(a.Stderr, ended) })
	return p
}

func (p *progress) update(change capabilities.IndexChange) {
	if change.Content.State != capabilities.Fresh {
		// At 100 the bar would finish for good, and another root may follow.
		p.percent.Store(int32(math.Min(change.Content.Progress*100, 99)))
	}
}

func (p *progress) draw(terminal io.Writer, ended <-chan struct{}) {
	bar := progressbar.NewOptions(100, progressbar.OptionSetWriter(terminal),
		progressbar.OptionSetDescription("indexing"), progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false))
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()
	// A bar that cannot be drawn costs the user nothing, so its errors are dropped.
	for drawn := false; ; {
		select {
		case <-ticker.C:
			if percent := p.percent.Load(); percent >= 0 {
				drawn = true
				_ = bar.Set(int(percent))
			}
		case <-ended:
			if drawn {
				erase(terminal, bar)
			}
			return
		}
	}
}

func (a *app) canDraw() bool { return a.notes.terminal && os.Getenv("TERM") != "dumb" }

// erase blanks a bar's line, which the library itself does not do on Windows.
func erase(terminal io.Writer, bar *progressbar.ProgressBar) {
	_, _ = fmt.Fprintf(terminal, "\r%*s\r", utf8.RuneCountInString(bar.String()), "")
}
