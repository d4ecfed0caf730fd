package grep

import (
	"math/bits"
	"slices"
)

// hashBits is the width of a trigram's hash. A table of them all fits the second-level cache.
const hashBits = 18

// probe is a trigram's place in any Bloom filter. Both its bits are in one word, to cost one cache miss.
type probe struct {
	bits  uint64
	place uint32
}

func hashTrigram(trigram uint32) uint32 { return (trigram << 8) * 0x9e3779b1 >> (32 - hashBits) }

func newProbe(hash uint32) probe {
	mixed := uint64(hash+1) * 0x9e3779b97f4a7c15
	return probe{bits: 1<<(hash&63) | 1<<(hash>>6&63), place: uint32(mixed >> 32)}
}

// row returns the probe's word for each block of a group.
func (p probe) row(g *group) []uint64 { return g.row(p.rowAmong(g.rows)) }

// failing returns a bit for each of the blocks whose word lacks the probe, and perhaps for others too.
// Whether a block fails is too random to branch on.
func (p probe) failing(row []uint64, blocks uint64) (failed uint64) {
	lacks := func(word uint64) uint64 {
		missing := p.bits &^ word
		return (missing | -missing) >> 63
	}
	if 3*bits.OnesCount64(blocks) > len(row) {
		for block := len(row) - 1; block >= 0; block-- {
			failed = failed<<1 | lacks(row[block])
		}
		return failed
	}
	for ; blocks != 0; blocks &= blocks - 1 {
		block := bits.TrailingZeros64(blocks) % 64
		failed |= lacks(row[block]) << block
	}
	return failed
}

func (p probe) rowAmong(rows uint16) int { return int(uint64(p.place) * uint64(rows) >> 32) }

// trigramQuery is a [requirement] as probes: all of probes and of parts, or any of parts.
type trigramQuery struct {
	probes []probe
	parts  []*trigramQuery
	any    bool
}

func (r *requirement) trigrams() *trigramQuery {
	if r == nil {
		return nil
	}
	q := &trigramQuery{any: r.any, probes: probesOf(r.text)}
	for _, part := range r.parts {
		if sub := part.trigrams(); sub != nil {
			q.parts = append(q.parts, sub)
		} else if r.any {
			return nil
		}
	}
	switch {
	case len(q.parts) == 1:
		return q.parts[0]
	case q.parts == nil && q.probes == nil:
		return nil
	}
	return q
}

// probesOf puts the trigrams that look rarest first, so that most blocks fail at once.
func probesOf(text string) []probe {
	var trigrams []string
	for at := 0; at+3 <= len(text); at++ {
		trigrams = append(trigrams, text[at:at+3])
	}
	total := func(t string) int { return rarity(t[0]) + rarity(t[1]) + rarity(t[2]) }
	slices.SortStableFunc(trigrams, func(a, b string) int { return total(b) - total(a) })
	var probes []probe
	for _, t := range trigrams {
		probes = append(probes, newProbe(hashTrigram(uint32(t[0])<<16|uint32(t[1])<<8|uint32(t[2]))))
	}
	return probes
}

// passing returns a bit for each of the group's blocks that may match.
func (q *trigramQuery) passing(g *group) uint64 { return q.narrow(g, 1<<g.blocks-1) }

func (q *trigramQuery) narrow(g *group, blocks uint64) uint64 {
	if q == nil {
		return blocks
	}
	for _, p := range q.probes {
		blocks &^= p.failing(p.row(g), blocks)
		if blocks == 0 {
			return 0
		}
	}
	if !q.any {
		for i := 0; i < len(q.parts) && blocks != 0; i++ {
			blocks = q.parts[i].narrow(g, blocks)
		}
		return blocks
	}
	var some uint64
	for i := 0; i < len(q.parts) && some != blocks; i++ {
		some |= q.parts[i].narrow(g, blocks&^some)
	}
	return some
}
