package check

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/gitrepo"
)

// This file follows git's renames, to find where a path that is gone has moved to.

// successors returns the absolute paths that a removed one may have become, likeliest first, through any
// number of renames. It is certain if each of those left no doubt, and no path on the way has held two files.
func (p *past) successors(ctx context.Context, abs string, exists func(abs string) bool) (found []string, certain bool) {
	const maxSteps = 32
	certain = true
	first := p.gitPath(abs)
	// arrivals has the age of the commit that brought the file to each path.
	arrivals := map[string]int{first: math.MaxInt}
	for queue := []string{first}; len(queue) > 0 && len(arrivals) <= maxSteps; queue = queue[1:] {
		name := queue[0]
		last, wasFile := p.commits.ByPath[name]
		if exists(p.absPath(name)) {
			found, certain = append(found, p.absPath(name)), certain && (!wasFile || last.Age > arrivals[name])
			continue
		}
		removal, isBulk := p.departure(name)
		if removal.Commit == "" {
			continue
		}
		next, sure := destinations(p.movesOf(ctx, removal), name)
		certain = certain && sure && isBulk && !p.commits.Repeated[name]
		for _, to := range next {
			if _, seen := arrivals[to]; seen {
				certain = false
			} else {
				arrivals[to], queue = removal.Age, append(queue, to)
			}
		}
	}
	return found, certain && len(found) == 1 && len(arrivals) <= maxSteps
}

// departure returns the change that took away a file, or the most files of a folder, and whether that was most of all it ever held.
func (p *past) departure(name string) (removal gitrepo.Removal, isBulk bool) {
	latest := p.removed[name]
	if _, isFile := p.commits.ByPath[name]; isFile || latest.Commit == "" {
		return latest, true
	}
	counts, all := map[gitrepo.Removal]int{}, 0
	count := func(file string, by gitrepo.Removal) {
		if file == name || strings.HasPrefix(file, name) && file[len(name)] == '/' {
			counts[by]++
			all++
		}
	}
	for file, by := range p.commits.ByPath {
		count(file, by)
	}
	for _, move := range slices.Concat(p.staged, p.missing) {
		count(move.From, stagedRemoval)
	}
	for by, n := range counts {
		if n > counts[removal] || n == counts[removal] && by.Age < removal.Age {
			removal = by
		}
	}
	// A folder that lived on after most of it had left did not move.
	return removal, 2*counts[removal] > all && (removal == latest || removal.Age < 0)
}

func (p *past) movesOf(ctx context.Context, removal gitrepo.Removal) []gitrepo.Move {
	switch removal {
	case stagedRemoval, unstagedRemoval:
		// After a plain mv, either half of the move may have been staged.
		added, err := p.untracked.get(ctx, struct{}{}, func() ([]gitrepo.Move, error) { return p.newFiles(ctx) })
		if err != nil {
			p.note("%v, so moves that git has not seen are unknown", err)
		}
		return slices.Concat(p.staged, p.missing, added)
	}
	moves, _ := p.moves.get(ctx, removal.Commit, func() (commitMoves, error) {
		all, err := p.root.Repo().CommitMoves(ctx, removal.Commit, false)
		exactOnly := err != nil
		if exactOnly {
			// A second failure is kept like an answer, or every check would have git fail again.
			all, _ = p.root.Repo().CommitMoves(ctx, removal.Commit, true)
		}
		return commitMoves{all, exactOnly}, ctx.Err()
	})
	if moves.exactOnly {
		p.note("git could not compare the content of old files, as in a partial clone, so a rename that came with an edit is unknown")
	}
	return moves.all
}

// destinations returns where one commit's moves took a file or a folder, likeliest first, and whether there is no doubt.
func destinations(moves []gitrepo.Move, name string) (found []string, certain bool) {
	changes := indexMoves(moves)
	if at := slices.IndexFunc(moves, func(m gitrepo.Move) bool { return m.From == name }); at >= 0 {
		return changes.ofFile(moves[at])
	}
	// Each file that kept its path inside the folder votes for the folder's new name.
	votes := map[string]int{}
	files, moved := 0, 0
	for _, move := range moves {
		inside, ok := strings.CutPrefix(move.From, name+"/")
		if !ok || move.WasEmpty() {
			continue
		}
		files++
		targets, _ := changes.ofFile(move)
		moved += min(len(targets), 1)
		for _, target := range targets {
			if folder, ok := strings.CutSuffix(target, "/"+inside); ok {
				votes[folder]++
			}
		}
	}
	found = slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a, b)) })
	if len(found) == 0 {
		return nil, false
	}
	// Most of the folder must have gone there, and next to nothing anywhere else.
	if best := votes[found[0]]; 2*best >= files && 2*best > moved && (len(found) == 1 || best >= 9*votes[found[1]]) {
		return found[:1], true
	}
	return found, false
}

// moveIndex finds the files of one commit by their content, and the added ones by their name.
type moveIndex struct {
	arrived, left, addedByName map[string][]string
}

func indexMoves(moves []gitrepo.Move) moveIndex {
	x := moveIndex{map[string][]string{}, map[string][]string{}, map[string][]string{}}
	for _, move := range moves {
		if move.To != "" {
			x.arrived[move.ToBlob] = append(x.arrived[move.ToBlob], move.To)
		}
		if move.From != "" {
			x.left[move.FromBlob] = append(x.left[move.FromBlob], move.From)
		} else {
			x.addedByName[path.Base(move.To)] = append(x.addedByName[path.Base(move.To)], move.To)
		}
	}
	return x
}

// ofFile doubts git where git had to choose: among files with the same content, and for a file that changed much.
func (x moveIndex) ofFile(move gitrepo.Move) (found []string, certain bool) {
	// minSimilarity is how alike a file must stay to be the same one under another name. Git's own bar of 50 pairs up boilerplate.
	const minSimilarity = 85
	name := path.Base(move.From)
	copies := x.arrived[move.FromBlob]
	switch {
	case move.WasEmpty():
		// Nothing links one empty file to another, so those of its name are mere suggestions.
		return slices.DeleteFunc(slices.Clone(copies), func(to string) bool { return path.Base(to) != name }), false
	case len(copies) == 1 && len(x.left[move.FromBlob]) == 1:
		return copies, true
	case len(copies) > 0 && len(x.left[move.FromBlob]) == 1:
		return copies, false
	case len(copies) > 0:
		// Twins, such as the licences of two packages, are told apart by how their paths end.
		found = closestEndings(move.From, copies)
		return found, len(found) == 1 && slices.Equal(closestEndings(found[0], x.left[move.FromBlob]), []string{move.From})
	case move.To == "":
		return x.addedByName[name], false
	case path.Base(move.To) == name:
		return []string{move.To}, true
	}
	found = append([]string{move.To}, x.addedByName[name]...)
	// The old name may live on as the folder's, as when sessions.md becomes sessions/index.md.
	keepsName := stem(move.To) == stem(name) || path.Base(path.Dir(move.To)) == stem(name)
	return found, len(found) == 1 && (move.Similarity >= minSimilarity || keepsName)
}

// closestEndings returns the paths that share the most last names with one.
func closestEndings(name string, others []string) []string {
	var closest []string
	longest := 0
	for _, other := range others {
		shared := 0
		for a, b := name, other; a != "." && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
			shared++
		}
		if shared > longest {
			closest, longest = nil, shared
		}
		if shared == longest {
			closest = append(closest, other)
		}
	}
	return closest
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
