// Package report keeps each section's results, and writes them into the performance page.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Result is what one section measured.
type Result struct {
	// Method says in a few lines how.
	Method string
	// Machine is the hardware and the versions that it was measured with.
	Machine string
	Rows    []Row
	Tables  []Table
	Groups  []Group
}

// Row is one figure. Target is empty where the figure is only for information.
type Row struct {
	Measure, Target, Ours, Peer string
	Met                         bool
}

// Table is detail below a section's rows. Its first line is the heading.
type Table [][]string

// Group is a set of bars in the plot. The first is that of mentionls.
type Group struct {
	Title string
	Bars  []Bar
}

// Bar is one contender's time.
type Bar struct {
	Name string
	Took time.Duration
}

// Note adds a figure that has no target.
func (r *Result) Note(measure, ours, peer string) {
	r.Rows = append(r.Rows, Row{Measure: measure, Ours: ours, Peer: peer})
}

// Check adds a figure beside its target.
func (r *Result) Check(measure, target, ours, peer string, met bool) {
	r.Rows = append(r.Rows, Row{measure, target, ours, peer, met})
}

// Under adds a time that should be below a limit.
func (r *Result) Under(measure string, took, limit time.Duration) {
	r.Check(measure, "under "+Time(limit), Time(took), "", took < limit)
}

// Faster adds a time that a peer's should be so many times.
func (r *Result) Faster(measure string, took time.Duration, peer Bar, times float64) {
	ratio := float64(peer.Took) / float64(took)
	r.Check(measure, fmt.Sprintf("%gx faster", times), fmt.Sprintf("%s (%.1fx)", Time(took), ratio), peer.String(), ratio >= times)
}

// Within adds a time that may be so many times a peer's.
func (r *Result) Within(measure string, took time.Duration, peer Bar, times float64) {
	ratio := float64(took) / float64(peer.Took)
	r.Check(measure, fmt.Sprintf("within %gx", times), fmt.Sprintf("%s (%.2fx)", Time(took), ratio), peer.String(), ratio <= times)
}

// NoSlower adds a time that should not exceed a peer's by more than times vary within a run.
func (r *Result) NoSlower(measure string, took time.Duration, peer Bar) {
	r.Within(measure, took, peer, 1.05)
}

// Plot adds a group of bars.
func (r *Result) Plot(title string, ours time.Duration, peers ...Bar) {
	r.Groups = append(r.Groups, Group{title, append([]Bar{{"mentionls", ours}}, peers...)})
}

func (b Bar) String() string { return b.Name + ": " + Time(b.Took) }

// Time writes a duration with at most three significant digits.
func Time(d time.Duration) string {
	if d >= 999500*time.Microsecond {
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Round(time.Microsecond).Seconds()*1000)
}

// MB writes a size in millions of bytes.
func MB(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

// Section is a part of the page. Result is nil if it has not been measured.
type Section struct {
	Name, Title string
	Result      *Result
}

// Save keeps a section's result in dir.
func Save(dir, name string, result *Result) error {
	data, err := json.MarshalIndent(result, "", "  ")
	if err = errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name+".json"), data, 0o644)
}

// Load returns the result that was last saved, or nil.
func Load(dir, name string) (result *Result, err error) {
	data, err := os.ReadFile(filepath.Join(dir, name+".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	if err != nil {
		return nil, fmt.Errorf("loading the results of %s: %w", name, err)
	}
	return result, nil
}
