package paths

import "strings"

// costFarFolder is charged for each folder between a matched one and the
// entry. It orders, for "api/user": api/user.ts, api/v1/user.ts.
const costFarFolder = 2

// folderCosts says what it costs to match each part of a query in the folders above
// an entry. It is dynamic programming down the path: each folder's vector of costs
// follows from its parent's. The vectors form a stack, and folders are visited in path
// order, so going from a/b/c to a/b/d works out only one new vector.
type folderCosts struct {
	// advance fills next from previous and one more folder's name.
	advance func(previous, next []int32, folder name)
	width   int
	prefix  string
	levels  []int32
}

func newFolderCosts(root []int32, advance func(previous, next []int32, folder name)) *folderCosts {
	return &folderCosts{advance: advance, width: len(root), levels: root}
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
func (t *folderCosts) at(f *folder) []int32 {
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

// chargeDistance makes all that has matched so far one folder more distant.
func chargeDistance(costs []int32) {
	for i, cost := range costs {
		costs[i] = min(cost+costFarFolder, noMatch)
	}
}

// spreadCosts holds at j the cost of the query's first j bytes.
func spreadCosts(p *plan, a *aligner) *folderCosts {
	return newFolderCosts(unmatched(len(p.spread.text)+1, 1), func(previous, next []int32, folder name) {
		chargeDistance(next[1:])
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

// segmentCosts holds at i the cost of the query's first i segments.
func segmentCosts(p *plan, a *aligner) *folderCosts {
	return newFolderCosts(unmatched(len(p.segments)+1, 1), func(previous, next []int32, folder name) {
		chargeDistance(next[1:])
		for i, t := range p.segments {
			if previous[i] >= noMatch {
				break
			}
			cost := t.segmentCost(a, folder)
			if p.lenient && cost >= noMatch {
				cost = t.typoCost(folder.folded)
			}
			next[i+1] = min(next[i+1], previous[i]+cost)
		}
	})
}

// wordCosts holds at i the cost of the query's word i.
func wordCosts(p *plan, a *aligner) *folderCosts {
	return newFolderCosts(unmatched(len(p.words), 0), func(_, next []int32, folder name) {
		chargeDistance(next)
		for i, t := range p.words {
			next[i] = min(next[i], t.wordCost(a, folder)+costWordInFolder)
		}
	})
}
