package grep

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
)

// Builder makes filters, one at a time. It is large, and meant to be reused.
type Builder struct {
	reader reader
	lower  [256]byte
	seen   [1 << hashBits]uint8
	hashes [1<<hashBits + 1]uint32 // the distinct ones of the block so far
	count  int
	recent uint32 // the last bytes, for a line that spans chunks

	group  [groupSize][]uint32 // the hashes of the blocks that have no words yet
	blocks []block
	groups []group
}

// NewBuilder returns a Builder.
func NewBuilder() *Builder {
	b := new(Builder)
	for c := range b.lower {
		b.lower[c] = lower(byte(c))
	}
	return b
}

// Build reads a file and returns its filter.
func (b *Builder) Build(ctx context.Context, file *disk.File) (Filter, error) {
	var (
		filter Filter
		lines  int
		plain  = true
	)
	b.groups, b.blocks = nil, b.blocks[:0]
	start, err := b.reader.open(ctx, file)
	if err == nil {
		err = b.reader.chunks(ctx, start, file.Stamp.Size, evenSize(file.Stamp.Size), func(c chunk) bool {
			filter.Sum = crc32.Update(filter.Sum, crc32.IEEETable, c.text)
			lines += bytes.Count(c.text, []byte{'\n'})
			if !isASCII(c.text) {
				plain, c.text = false, bytes.Map(fold, c.text)
			}
			b.add(c.text)
			if !c.unfinished {
				b.endBlock(block{offset: c.end, line: lines})
			}
			return true
		})
	}
	if err != nil {
		b.forget()
		if errors.Is(err, disk.ErrBinary) {
			err = nil
		}
		return Filter{}, err
	}
	b.endGroup(len(b.blocks) % groupSize)
	filter.groups, filter.format, filter.start = b.groups, b.reader.format, uint8(start)
	filter.format.plain = plain && b.reader.charset == charset.UTF8
	filter.format.clean = file.Redactions(0, file.Stamp.Size) == 0
	if len(b.blocks) > 1 {
		filter.blocks = slices.Clone(b.blocks)
	}
	return filter, nil
}

// evenSize shares a file out among its blocks, since a short last one would waste a whole filter.
func evenSize(fileSize int64) int64 {
	const slack = 128 // a block ends early, at a line end
	return (fileSize/(fileSize/blockSize+1) + slack) &^ 1
}

func (b *Builder) add(text []byte) {
	recent, count := b.recent, b.count
	for _, c := range text {
		recent = recent<<8 | uint32(b.lower[c])
		hash := hashTrigram(recent)
		// Whether a trigram is new is too random to branch on.
		b.hashes[count] = hash
		count += int(b.seen[hash] ^ 1)
		b.seen[hash] = 1
	}
	b.recent, b.count = recent, count
}

func (b *Builder) forget() {
	for _, hash := range b.hashes[:b.count] {
		b.seen[hash] = 0
	}
	b.recent, b.count = 0, 0
}

func (b *Builder) endBlock(end block) {
	place := len(b.blocks) % groupSize
	b.group[place] = append(b.group[place][:0], b.hashes[:b.count]...)
	b.forget()
	b.blocks = append(b.blocks, end)
	if place == groupSize-1 {
		b.endGroup(groupSize)
	}
}

// endGroup makes the Bloom filters of the last count blocks.
func (b *Builder) endGroup(count int) {
	if count == 0 {
		return
	}
	trigrams := 0
	for _, hashes := range b.group[:count] {
		trigrams += len(hashes)
	}
	g := newGroup(rowsFor(trigrams/count), count)
	for place, hashes := range b.group[:count] {
		words, rows := g.words[place:], g.rows
		for _, hash := range hashes {
			p := newProbe(hash)
			words[p.rowAmong(rows)*count] |= p.bits
		}
	}
	b.groups = append(b.groups, g)
}

// rowsFor rounds a filter's length to three binary digits, so that a pack has few panels.
func rowsFor(trigrams int) int {
	rows := int(float64(trigrams)*bitsPerTrigram/64) + 1
	step := 1 << max(0, bits.Len(uint(rows))-3)
	return (rows + step/2) / step * step
}
