package paths

import "strings"

// costFarFolder is charged for each folder between a matched one and the
// entry. It orders, for "api/user": api/user.ts, api/v1/user.ts.
const costFarFolder = 2

// trail is what the folders on the way to an entry have matched, as a vector
// of costs for each depth. Folders come in path order, so most of a trail
// carries over from the folder before.
type trail struct {
	// advance fills next from previous and one more folder's name.
	advance func(previous, next []int32, folder name)
	width   int
	prefix  string
	levels  []int32
}

func newTrail(root []int32, advance func(previous, next []int32, folder name)) *trail {
	return &trail{advance: advance, width: len(root), levels: root}
}

// unmatched returns a vector in which only the first so many places are reached.
func unmatched(width, reached int) []int32 {
	costs := make([]int32, width, 16*width)
	for i := reached; i < width; i++ {
		costs[i] = noMatch
	}
	return costs
}

// at returns the vector of a folder. It is valid until the next call.
func (t *trail) at(f *folder) []int32 {
	if t.prefix != f.prefix {
		spelled, folded, old := f.prefix, f.folded, t.prefix
		size := t.width
		for spelled != "" {
			end, foldedEnd := strings.IndexByte(spelled, '/'), strings.IndexByte(folded, '/')
			if strings.HasPrefix(old, spelled[:end+1]) {
				old = old[end+1:]
			} else {
				old = ""
				t.levels = append(t.levels[:size], t.levels[size-t.width:size]...)
				t.advance(t.levels[size-t.width:size], t.levels[size:], name{spelled[:end], folded[:foldedEnd]})
			}
			spelled, folded, size = spelled[end+1:], folded[foldedEnd+1:], size+t.width
		}
		t.prefix, t.levels = f.prefix, t.levels[:size]
	}
	return t.levels[len(t.levels)-t.width:]
}

func recede(costs []int32) {
	for i, cost := range costs {
		costs[i] = min(cost+costFarFolder, noMatch)
	}
}

// spreadTrail holds at j the cost of the query's first j bytes.
func spreadTrail(p *plan, a *aligner) *trail {
	return newTrail(unmatched(len(p.spread.text)+1, 1), func(previous, next []int32, folder name) {
		recede(next[1:])
		a.run(p.spread, folder, reachedPart(previous), 0, next)
	})
}

// reachedPart drops the places at the end that nothing has reached.
func reachedPart(costs []int32) []int32 {
	for costs[len(costs)-1] >= noMatch {
		costs = costs[:len(costs)-1]
	}
	return costs
}

// segmentTrail holds at i the cost of the query's first i segments.
func segmentTrail(p *plan, a *aligner) *trail {
	return newTrail(unmatched(len(p.segments)+1, 1), func(previous, next []int32, folder name) {
		recede(next[1:])
		for i, t := range p.segments {
			if previous[i] >= noMatch {
				break
			}
			cost := t.segmentCost(a, folder)
			if p.lenient && cost >= noMatch {
				cost = t.slipCost(folder.folded)
			}
			next[i+1] = min(next[i+1], previous[i]+cost)
		}
	})
}

// wordTrail holds at i the cost of the query's word i.
func wordTrail(p *plan, a *aligner) *trail {
	return newTrail(unmatched(len(p.words), 0), func(_, next []int32, folder name) {
		recede(next)
		for i, t := range p.words {
			next[i] = min(next[i], t.wordCost(a, folder)+costWordInFolder)
		}
	})
}
