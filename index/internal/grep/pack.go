package grep

import (
	"math/bits"
	"slices"
)

// pack holds many files' filters side by side. To ask each filter alone costs
// a cache miss or three; a pack answers for all from a few runs of memory.
type pack struct {
	panels []*panel
	files  int
}

// panel holds the blocks whose filters are of one length, as a very wide group.
type panel struct {
	words  []uint64
	rows   uint16
	owners []uint32 // each block's file
}

// lanes returns the group of count blocks from first.
func (p *panel) lanes(first, count int) group {
	return group{words: p.words[first:], stride: uint32(len(p.owners)), rows: p.rows, blocks: uint16(count)}
}

// Pack moves filters into one pack, for a [PackMatcher] to ask at once. Copies
// that were made of them earlier are not affected.
func Pack(filters []*Filter) {
	packed := &pack{files: len(filters)}
	byRows := map[uint16]*panel{}
	var groups []group
	for place, f := range filters {
		groups = append(groups, f.groups...)
		for _, g := range f.groups {
			if byRows[g.rows] == nil {
				byRows[g.rows] = &panel{rows: g.rows}
				packed.panels = append(packed.panels, byRows[g.rows])
			}
			for range g.blocks {
				byRows[g.rows].owners = append(byRows[g.rows].owners, uint32(place))
			}
		}
	}
	for _, p := range packed.panels {
		p.words = make([]uint64, int(p.rows)*len(p.owners))
	}
	groups = slices.Clone(groups)
	filled := map[uint16]int{}
	for i, loose := range groups {
		groups[i] = byRows[loose.rows].lanes(filled[loose.rows], int(loose.blocks))
		filled[loose.rows] += int(loose.blocks)
		for row := range int(loose.rows) {
			copy(groups[i].row(row), loose.row(row))
		}
	}
	for place, f := range filters {
		f.groups, groups = groups[:len(f.groups)], groups[len(f.groups):]
		f.pack, f.place = packed, uint32(place)
	}
}

// Packed reports whether the filter is in a pack.
func (f *Filter) Packed() bool { return f.pack != nil }

// PackMatcher asks one pattern of many filters. It is quick if those of one pack
// come together. It is for one goroutine.
type PackMatcher struct {
	Pattern *Pattern
	pack    *pack
	passed  []bool // for each file in the pack
}

// MayMatch is [Filter.MayMatch].
func (m *PackMatcher) MayMatch(f *Filter) bool {
	if f.pack == nil || m.Pattern.trigrams == nil {
		return f.MayMatch(m.Pattern)
	}
	if f.pack != m.pack {
		m.pack, m.passed = f.pack, append(m.passed[:0], make([]bool, f.pack.files)...)
		for _, p := range m.pack.panels {
			m.matchPanel(p)
		}
	}
	return m.passed[f.place]
}

func (m *PackMatcher) matchPanel(p *panel) {
	for first := 0; first < len(p.owners); first += 64 {
		g := p.lanes(first, min(64, len(p.owners)-first))
		for passing := m.Pattern.trigrams.passing(&g); passing != 0; passing &= passing - 1 {
			m.passed[p.owners[first+bits.TrailingZeros64(passing)]] = true
		}
	}
}
