package disk

import (
	"bytes"
	"slices"

	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/secret"
)

const (
	// A line shorter than minPiece bytes gives nothing away. Code needs more, since it shares its short lines with any other code.
	minPiece, minCodePiece = 6, 12
	// maxPiece is the length at which a line is cut into several pieces.
	maxPiece = 128
	// maxCopiedBytes is how much is read of one restricted file, and maxAllCopiedBytes of them all.
	maxCopiedBytes, maxAllCopiedBytes = 1 << 20, 8 << 20
)

// Copies finds what restricted files hold in texts that did not come through the door, such as a terminal's output.
// It never gives out any of their content.
type Copies struct {
	// pieces holds the files' lines and secrets. lengths maps the first bytes of a piece to the lengths of all pieces that start so.
	pieces  map[string]bool
	lengths map[[minPiece]byte][]int
}

// NewCopies returns a finder that knows no file yet.
func NewCopies() *Copies {
	return &Copies{pieces: map[string]bool{}, lengths: map[[minPiece]byte][]int{}}
}

// Add reads some restricted files, and returns the finder. One that is not text is passed over.
func (c *Copies) Add(d *Disk, paths []string) *Copies {
	left := maxAllCopiedBytes
	for _, path := range paths {
		if left <= 0 {
			break
		}
		text := d.readUnmasked(path)
		left -= len(text)
		shortest, syntax := minPiece, secret.Store
		if filetype.Of(path).Kind == filetype.Code {
			shortest, syntax = minCodePiece, secret.SyntaxOf(path)
		}
		c.addLines(text, shortest)
		for _, span := range secret.Find(text, syntax) {
			c.addLines(text[span.Start:span.End], minPiece)
		}
	}
	return c
}

func (d *Disk) readUnmasked(path string) []byte {
	target, err := d.Real(path)
	if err != nil {
		return nil
	}
	file, err := d.openRegular(target)
	if err != nil {
		return nil
	}
	defer file.Close()
	file.Stamp.Size = min(file.Stamp.Size, maxCopiedBytes)
	text, _ := file.ReadText(maxCopiedBytes, nil)
	return text
}

func (c *Copies) addLines(text []byte, shortest int) {
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		for end := maxPiece; len(line) >= shortest && end < len(line)+maxPiece; end += maxPiece {
			to := min(end, len(line))
			piece := line[max(to-maxPiece, 0):to]
			start := [minPiece]byte(piece)
			c.pieces[string(piece)] = true
			if !slices.Contains(c.lengths[start], len(piece)) {
				c.lengths[start] = append(c.lengths[start], len(piece))
			}
		}
	}
}

// Find returns the stretches of a text that are copies, in order.
func (c *Copies) Find(text []byte) (found []secret.Span) {
	for at := 0; len(c.pieces) > 0 && at+minPiece <= len(text); at++ {
		for _, length := range c.lengths[[minPiece]byte(text[at:])] {
			end := at + length
			if end > len(text) || !c.pieces[string(text[at:end])] {
				continue
			}
			if last := len(found) - 1; last >= 0 && at <= found[last].End {
				found[last].End = max(found[last].End, end)
			} else {
				found = append(found, secret.Span{Start: at, End: end})
			}
		}
	}
	return found
}

// MakeUpMuch reports whether more than a third of a text is copies. Marks and indentation count among the rest.
func (c *Copies) MakeUpMuch(text []byte) bool {
	copied := 0
	for _, span := range c.Find(text) {
		copied += span.End - span.Start
	}
	return 3*copied > len(text)
}

// Mask masks the copies in a text, and the secrets of any other origin, and counts them.
func (c *Copies) Mask(text string, syntax secret.Syntax) (string, int) {
	masked := []byte(text)
	copies := c.Find(masked)
	count := secret.Mask(masked, syntax)
	for _, span := range copies {
		if string(masked[span.Start:span.End]) == text[span.Start:span.End] {
			count++
		}
		secret.Blank(masked[span.Start:span.End])
	}
	return string(masked), count
}
