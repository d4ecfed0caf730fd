package text

import (
	"strconv"

	"github.com/mentionls/mentionls/capabilities"
)

// Leftover states a file that a move left as it was, as in "src/cart.ts:1,8 (./tax)".
func Leftover(left capabilities.Leftover) string {
	place, separator := left.File, ":"
	for _, line := range left.Lines {
		place, separator = place+separator+strconv.Itoa(line), ","
	}
	return place + " (" + left.Text + ")"
}
