package text

import (
	"fmt"
	"strconv"

	"github.com/mentionls/mentionls/capabilities"
)

// Count returns a number with its noun, such as "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// ByteSize returns a size in the largest binary unit that it fills.
func ByteSize(bytes int64) string {
	size, unit := float64(bytes), ""
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	if unit == "" {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f %s", size, unit)
}

// Leftover states a file that a move left as it was, as in "src/cart.ts:1,8 (./tax)".
func Leftover(left capabilities.Leftover) string {
	place, separator := left.File, ":"
	for _, line := range left.Lines {
		place, separator = place+separator+strconv.Itoa(line), ","
	}
	return place + " (" + left.Text + ")"
}
