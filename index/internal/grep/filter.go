package grep

import "hash/crc32"

const (
	// blockSize is how much of a file one Bloom filter covers. Over much more,
	// most common trigrams occur, and each block that passes costs more to read.
	blockSize = 8 << 10
	// groupSize blocks have their filters interleaved, so that one cache line answers for them all.
	groupSize = 8
	// bitsPerTrigram, with two bits set for each, lets about one absent trigram in seven pass.
	bitsPerTrigram = 4.5
)

// Filter tells which parts of one state of a file cannot match a pattern. The
// zero value is that of a file with no text, which matches nothing.
type Filter struct {
	groups []group
	// blocks is nil for a file of one block, as most are.
	blocks []block
	// pack is where [Pack] has put the filter, if it has, and place its number there.
	pack  *pack
	place uint32
	// Sum is the [Checksum] of the file's text.
	Sum    uint32
	format format
	start  uint8 // the length of the byte order mark
}

// block is a stretch of whole lines. Its fields say where it ends.
type block struct {
	offset int64
	line   int
}

// group is the Bloom filters of up to 64 blocks, all rows words long. A row has
// one word of each, and starts stride words after the row before.
type group struct {
	words        []uint64
	stride       uint32
	rows, blocks uint16
}

func newGroup(rows, blocks int) group {
	return group{words: make([]uint64, rows*blocks), stride: uint32(blocks), rows: uint16(rows), blocks: uint16(blocks)}
}

func (g *group) row(number int) []uint64 { return g.words[number*int(g.stride):][:g.blocks] }

// Checksum identifies a file's decoded text.
func Checksum(text []byte) uint32 { return crc32.ChecksumIEEE(text) }

// HasText is false for a binary file and an empty one.
func (f *Filter) HasText() bool { return len(f.groups) > 0 }

// IsClean reports whether the file had no secret.
func (f *Filter) IsClean() bool { return f.format.clean }

// MayMatch is false if no line of the file matches p.
func (f *Filter) MayMatch(p *Pattern) bool {
	for i := range f.groups {
		if p.trigrams.passing(&f.groups[i]) != 0 {
			return true
		}
	}
	return false
}
