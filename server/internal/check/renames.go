package check

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/gitrepo"
)

// This file follows git's renames, to find where a path that is gone has moved to.

// successors returns the absolute paths that a removed one may have become, likeliest
// first, through any number of renames. It is certain if there is one and git leaves no doubt.
func (p *past) successors(ctx context.Context, abs string, exists func(abs string) bool) (found []string, certain bool) {
	const maxSteps = 32
	certain = true
	seen := map[string]bool{}
	for queue := []string{p.gitPath(abs)}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] || len(seen) == maxSteps {
			certain = false
			continue
		}
		seen[name] = true
		if len(seen) > 1 && exists(p.absPath(name)) {
			found = append(found, p.absPath(name))
		} else if removal, ok := p.removed[name]; ok {
			next, sure := destinations(p.movesOf(ctx, removal), name)
			queue, certain = append(queue, next...), certain && sure
		}
	}
	return found, certain && len(found) == 1
}

// formerPaths lists the absolute paths that a file had under its present name, before git moved it.
func (p *past) formerPaths(ctx context.Context, abs string, exists func(abs string) bool) []string {
	// maxNamesakes bounds the work for a name such as README.md. The latest moves are the likeliest.
	const maxNamesakes = 20
	names := slices.Clone(p.byName[filepath.Base(abs)])
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(p.removed[a].Age-p.removed[b].Age, cmp.Compare(a, b)) })
	var former []string
	for _, name := range names[:min(len(names), maxNamesakes)] {
		if found, certain := p.successors(ctx, p.absPath(name), exists); certain && found[0] == abs {
			former = append(former, p.absPath(name))
		}
	}
	return former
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
		if !ok {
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
	const minSimilarity = 70
	name := path.Base(move.From)
	copies := x.arrived[move.FromBlob]
	switch {
	case len(copies) == 1 && len(x.left[move.FromBlob]) == 1:
		return copies, true
	case len(copies) > 0 && len(x.left[move.FromBlob]) == 1:
		return copies, false
	case len(copies) > 0:
		// Twins, such as empty __init__.py files, are told apart by how their paths end.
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
