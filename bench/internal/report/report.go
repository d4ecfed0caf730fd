// Package report writes the sections' results into the performance page.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Result is what one section measured.
type Result struct {
	// Text gives the method. In a section without a table it gives the figures too.
	Text string
	rows Table
}

// Say adds a line to the text.
func (r *Result) Say(format string, values ...any) {
	r.Text += fmt.Sprintf(format, values...) + "\n"
}

// Row adds a figure to the table, beside those of its peers.
func (r *Result) Row(measure, ours string, peers ...string) {
	r.rows = append(r.rows, []string{measure, ours, strings.Join(peers, "; ")})
}

// String returns the result as Markdown.
func (r *Result) String() string {
	if r.rows == nil {
		return r.Text
	}
	return r.Text + append(Table{{"", "mentionls", "Beside it"}}, r.rows...).String()
}

// Table is rows of cells. The first row is the heading.
type Table [][]string

// String returns the table as Markdown, after an empty line.
func (t Table) String() string {
	var text strings.Builder
	text.WriteString("\n")
	for _, cells := range slices.Insert(slices.Clone(t), 1, slices.Repeat([]string{"---"}, len(t[0]))) {
		for _, cell := range cells {
			text.WriteString(strings.TrimSpace("| "+strings.ReplaceAll(cell, "|", `\|`)) + " ")
		}
		text.WriteString("|\n")
	}
	return text.String()
}

// Time writes a duration with at most three significant digits.
func Time(d time.Duration) string {
	if d >= 999500*time.Microsecond {
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Round(time.Microsecond).Seconds()*1000)
}

// MB writes a size in millions of bytes.
func MB(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }
