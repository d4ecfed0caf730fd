package zoekt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers/elsewhere"
)

// gathered is what some queries found in one repository.
type gathered struct{ found, rules []file }

// on returns the paths of the files that are on a repository's first branch, and what they and that branch's rules hold.
func (g gathered) on(r *repository) (paths []string, files held) {
	files = held{}
	for i, f := range slices.Concat(g.found, g.rules) {
		if !r.has(f) {
			continue
		}
		files[f.FileName] = f.Content
		if i < len(g.found) {
			paths = append(paths, f.FileName)
		}
	}
	return paths, files
}

func (g gathered) snapshot(v *view.View, r *repository) *project.Snapshot {
	paths, files := g.on(r)
	return files.snapshot(v, paths)
}

// candidates returns, by repository, the best so many files for each of some queries, and the rules that hold for them.
// isCut says that a file which matters may be missing.
func (s *server) candidates(ctx context.Context, scope string, asks []ask, count int, whole bool, timeout time.Duration) (byRepository map[string]gathered, isCut bool, err error) {
	// A match is a line, or a name. The server stops at these limits, and then sends the best of what it has seen.
	matchesPerFile := 1
	if whole {
		matchesPerFile = 50
	}
	results := make([]result[file], len(asks))
	var asking errgroup.Group
	for i, each := range asks {
		how := options{Whole: whole, UseBM25Scoring: each.isOfWords, MaxDocDisplayCount: count, ShardMaxMatchCount: matchesPerFile * count}
		how.TotalMaxMatchCount, how.MaxWallTime = 10*how.ShardMaxMatchCount, int64(timeout/2)
		asking.Go(func() (err error) {
			results[i], err = search[file](ctx, s, scope+each.query, how, timeout, maxReply)
			return err
		})
	}
	if err := asking.Wait(); err != nil {
		return nil, false, err
	}
	byRepository = map[string]gathered{}
	for i, each := range results {
		isCut = isCut || each.isCut() && !asks[i].isLoose
		for _, f := range each.Files {
			byRepository[f.Repository] = gathered{found: append(byRepository[f.Repository].found, f)}
		}
	}
	if len(byRepository) == 0 {
		return nil, isCut, nil
	}
	rules, err := search[file](ctx, s, inRepositories(slices.Sorted(maps.Keys(byRepository))...)+" "+filesCalled(), wholeFiles, timeout, maxReply)
	if err != nil {
		return nil, false, err
	}
	for _, f := range rules.Files {
		if g, ok := byRepository[f.Repository]; ok {
			g.rules = append(g.rules, f)
			byRepository[f.Repository] = g
		}
	}
	return byRepository, isCut, nil
}

// Gather implements [elsewhere.Shelf]. Zoekt has no paging, so each server sends its best files once, and all pages come from those.
func (s *shelf) Gather(ctx context.Context, v *view.View, catalog *elsewhere.Catalog, p capabilities.SearchParams) (elsewhere.Gathered, error) {
	const minFiles, maxFiles, filesPerRow = 100, 500, 3
	if p.Mode == capabilities.ModeFiles && namesLike(p.Query) == "" {
		return elsewhere.Gathered{}, capabilities.Errorf(capabilities.InvalidParams, "Zoekt finds a name only by %d letters or digits in a row", minTerm)
	}
	hasSymbols := !slices.ContainsFunc(catalog.Trees, func(t *elsewhere.Tree) bool { return !t.Files.(*repository).Repository.HasSymbols })
	count, asks := min(max(*p.Limit*filesPerRow, minFiles), maxFiles), asksFor(p, hasSymbols)
	s.mu.Lock()
	// A server is asked even if it has failed, unless it has never sent its list: without that its files have no tree.
	unlisted := s.failures()
	for i, each := range s.servers {
		if each.hasListed {
			unlisted[i] = nil
		}
	}
	s.mu.Unlock()
	found, isCut := make([]map[string]gathered, len(s.servers)), make([]bool, len(s.servers))
	failures := s.askAll(func(i int, each *server) (err error) {
		if unlisted[i] != nil {
			return unlisted[i]
		}
		found[i], isCut[i], err = each.candidates(ctx, included(p.Include)+" ", asks, count, p.Mode != capabilities.ModeFiles, answerTime)
		return err
	})
	failure := s.explain(failures)
	if ctx.Err() != nil || !slices.Contains(failures, nil) {
		return elsewhere.Gathered{}, cmp.Or(ctx.Err(), failure)
	}
	all := elsewhere.Gathered{Parts: map[string]*project.Snapshot{}}
	for _, ofServer := range slices.Backward(found) {
		for name, g := range ofServer {
			if tree := catalog.Named(treeName(name)); tree != nil {
				all.Parts[tree.Name] = g.snapshot(v, tree.Files.(*repository))
			}
		}
	}
	var omitted []string
	if failure != nil {
		omitted = append(omitted, failure.Error())
	}
	if slices.Contains(isCut, true) {
		omitted = append(omitted, fmt.Sprintf("only the %d files that each server ranks best were searched; narrow the query, or name a repository in include", count))
	}
	all.Omitted = strings.Join(omitted, "; ")
	return all, nil
}
