package grep

import (
	"math/bits"
	"slices"
)

// shelf holds many files' filters side by side. To ask each filter alone costs
// a cache miss or three; a shelf answers for all from a few runs of memory.
type shelf struct {
	racks []*rack
	files int
}

// rack holds the blocks whose filters are of one length, as a very wide group.
type rack struct {
	words  []uint64
	rows   uint16
	owners []uint32 // each block's file
}

// lanes returns the group of count blocks from first.
func (r *rack) lanes(first, count int) group {
	return group{words: r.words[first:], stride: uint32(len(r.owners)), rows: r.rows, blocks: uint16(count)}
}

// Shelve moves filters onto one shelf, for a [Screen] to ask at once. Copies
// that were made of them earlier are not affected.
func Shelve(filters []*Filter) {
	s := &shelf{files: len(filters)}
	byRows := map[uint16]*rack{}
	var groups []group
	for place, f := range filters {
		groups = append(groups, f.groups...)
		for _, g := range f.groups {
			if byRows[g.rows] == nil {
				byRows[g.rows] = &rack{rows: g.rows}
				s.racks = append(s.racks, byRows[g.rows])
			}
			for range g.blocks {
				byRows[g.rows].owners = append(byRows[g.rows].owners, uint32(place))
			}
		}
	}
	for _, r := range s.racks {
		r.words = make([]uint64, int(r.rows)*len(r.owners))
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
		f.shelf, f.place = s, uint32(place)
	}
}

// Shelved reports whether [Shelve] has had the filter.
func (f *Filter) Shelved() bool { return f.shelf != nil }

// Screen asks one pattern of many filters. It is quick if those of one shelf
// come together. It is for one goroutine.
type Screen struct {
	Pattern *Pattern
	shelf   *shelf
	passed  []bool // for each file on shelf
}

// MayMatch is [Filter.MayMatch].
func (s *Screen) MayMatch(f *Filter) bool {
	if f.shelf == nil || s.Pattern.trigrams == nil {
		return f.MayMatch(s.Pattern)
	}
	if f.shelf != s.shelf {
		s.shelf, s.passed = f.shelf, append(s.passed[:0], make([]bool, f.shelf.files)...)
		for _, r := range s.shelf.racks {
			s.screen(r)
		}
	}
	return s.passed[f.place]
}

func (s *Screen) screen(r *rack) {
	for first := 0; first < len(r.owners); first += 64 {
		g := r.lanes(first, min(64, len(r.owners)-first))
		for passing := s.Pattern.trigrams.passing(&g); passing != 0; passing &= passing - 1 {
			s.passed[r.owners[first+bits.TrailingZeros64(passing)]] = true
		}
	}
}
