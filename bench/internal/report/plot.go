package report

import (
	"fmt"
	"html"
	"math"
	"regexp"
	"strings"
	"time"
)

// The plot's measures, in pixels.
const (
	plotWidth   = 860
	barsLeft    = 280
	decadeWidth = 85
	lineHeight  = 18
	margin      = 12
)

// The axis runs over these times.
const shortest, longest = 100 * time.Microsecond, 10 * time.Second

// group is the bars of one row of the page. The first is that of mentionls.
type group struct {
	title string
	bars  []bar
}

type bar struct {
	name string
	took time.Duration
}

var (
	timedRow = regexp.MustCompile(`(?m)^\| ([^|]+) \| ([\d.]+ m?s)\b[^|]*\|(.*)$`)
	peerTime = regexp.MustCompile(`\b(fzf|fff|ripgrep|rg [^:]+): ([\d.]+ m?s)\b`)
)

// groupsIn returns the rows that have a time beside another program's. It reads them from the page, so that
// a run of one section still draws the others.
func groupsIn(page string) (groups []group) {
	newBar := func(name, figure string) bar {
		took, _ := time.ParseDuration(strings.ReplaceAll(figure, " ", "")) // A mistyped figure is drawn as zero.
		return bar{name, took}
	}
	for _, row := range timedRow.FindAllStringSubmatch(strings.ReplaceAll(page, "`", ""), -1) {
		bars := []bar{newBar("mentionls", row[2])}
		for _, peer := range peerTime.FindAllStringSubmatch(row[3], -1) {
			bars = append(bars, newBar(strings.ReplaceAll(peer[1], `\|`, "|"), peer[2]))
		}
		if len(bars) > 1 {
			groups = append(groups, group{row[1], bars})
		}
	}
	return groups
}

func barWidth(d time.Duration) float64 {
	return decadeWidth * math.Log10(float64(min(max(d, shortest), longest))/float64(shortest))
}

// plot draws each group's times as bars on one logarithmic axis.
func plot(groups []group) string {
	var bars, svg strings.Builder
	y := margin + lineHeight
	for _, group := range groups {
		fmt.Fprintf(&bars, `<text x="%d" y="%d" font-weight="bold">%s</text>`+"\n", margin, y+margin, html.EscapeString(group.title))
		for i, bar := range group.bars {
			colour, width := "#9aa4b0", max(barWidth(bar.took), 2)
			if i == 0 {
				colour = "#0b6bcb"
			}
			fmt.Fprintf(&bars, `<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`, barsLeft, y, width, lineHeight-3, colour)
			fmt.Fprintf(&bars, `<text x="%.1f" y="%d">%s</text>`+"\n", barsLeft+width+5, y+margin, html.EscapeString(bar.name+": "+Time(bar.took)))
			y += lineHeight
		}
		y += margin
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#1f2328">`+"\n", plotWidth, y)
	svg.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	for d := shortest; d <= longest; d *= 10 {
		x := barsLeft + barWidth(d)
		fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="#dde1e6"/>`, x, 2*margin, y-margin)
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d" text-anchor="middle">%s</text>`+"\n", x, lineHeight, Time(d))
	}
	return svg.String() + bars.String() + "</svg>\n"
}
