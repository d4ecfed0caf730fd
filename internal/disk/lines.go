package disk

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"math"
	"sort"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mentionls/mentionls/internal/charset"
)

// lineStride is how many bytes lie between two marks of a large file. It is even, for UTF-16.
const lineStride = 256 << 10

// lineMarks remembers, for one state of a file, how many line ends come before each multiple of lineStride.
// With it, lines far into a large file are found without reading all that comes before them again.
type lineMarks struct {
	mu     sync.Mutex
	before []int
}

type fileState struct {
	abs   string
	stamp Stamp
}

// recentMarks holds the marks of the large files that were read last.
var recentMarks = sync.OnceValue(func() *lru.Cache[fileState, *lineMarks] {
	cache, _ := lru.New[fileState, *lineMarks](32) // It fails only for a size below 1.
	return cache
})

func (c *Content) marks() *lineMarks {
	marks := &lineMarks{before: []int{0}}
	if c.Size() > lineStride {
		if earlier, ok, _ := recentMarks().PeekOrAdd(fileState{c.disk.Abs(c.path), c.Stamp}, marks); ok {
			return earlier
		}
	}
	return marks
}

// Lines returns the lines from first to last, counted from 1, up to limit bytes of them.
func (c *Content) Lines(ctx context.Context, first, last int, limit int64) (Window, error) {
	start, _, err := c.afterLineEnds(ctx, first-1, c.Size())
	if err != nil {
		return Window{}, err
	}
	end, _, err := c.afterLineEnds(ctx, last, start+limit)
	if err != nil {
		return Window{}, err
	}
	return c.Bytes(start, min(end-start, limit))
}

// CountLines counts the lines. The last need not have a line end.
func (c *Content) CountLines(ctx context.Context) (int, error) {
	_, lines, err := c.afterLineEnds(ctx, math.MaxInt, c.Size())
	if err != nil {
		return 0, err
	}
	last, _, err := c.afterLineEnds(ctx, lines, c.Size())
	if max(last, c.bom) < c.Size() {
		lines++
	}
	return lines, err
}

// afterLineEnds returns the offset that follows so many line ends. If there are
// fewer before the offset limit, it returns the file's size and how many it saw.
func (c *Content) afterLineEnds(ctx context.Context, count int, limit int64) (offset int64, seen int, err error) {
	if count <= 0 {
		return 0, 0, nil
	}
	marks := c.marks()
	marks.mu.Lock()
	defer marks.mu.Unlock()
	stride := sort.SearchInts(marks.before, count) - 1
	for seen = marks.before[stride]; int64(stride)*lineStride < min(limit, c.Size()); stride++ {
		offset = int64(stride) * lineStride
		raw, err := bytesAt(c.raw, offset, min(lineStride, c.Size()-offset))
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return 0, 0, err
		}
		for next := range c.lineEnds(raw) {
			seen++
			if seen == count {
				return offset + int64(next), seen, nil
			}
		}
		if len(raw) == lineStride && stride+1 == len(marks.before) {
			marks.before = append(marks.before, seen)
		}
	}
	return c.Size(), seen, nil
}

// lineEnds yields the offset after each line end in raw.
func (c *Content) lineEnds(raw []byte) iter.Seq[int] {
	end := []byte{c.lineEnd}
	switch c.charset {
	case charset.UTF16LE:
		end = []byte{c.lineEnd, 0}
	case charset.UTF16BE:
		end = []byte{0, c.lineEnd}
	}
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			found := bytes.Index(raw[at:], end)
			at += found
			if found < 0 || at%len(end) == 0 && !yield(at+len(end)) {
				return
			}
		}
	}
}
