package dep

import (
	"context"
	"slices"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers/elsewhere"
)

// maxOutlined limits the definitions that are kept of one package.
const maxOutlined = 100_000

// outline is the definitions of a package that have been found so far. It is immutable.
type outline struct {
	definitions []index.Definition
	names       []string
	// behind counts the files that are yet to be parsed.
	behind int
	// isCut says that the parsing has ended with files left over.
	isCut bool
}

// MatchDefinitions implements [elsewhere.Files]. The first call starts to outline the package, and waits a little. Later keys take what there is.
func (f *files) MatchDefinitions(ctx context.Context, v *view.View, text string) (found []index.Definition, freshness capabilities.Freshness, err error) {
	c, err := f.contents(ctx, v)
	if err != nil {
		return nil, freshness, err
	}
	snapshot, patience := f.snapshot(v, c), time.Duration(0)
	c.begin.Do(func() {
		patience = 200 * time.Millisecond
		paths := codeIn(snapshot)
		c.outline.Store(&outline{behind: len(paths)})
		if !v.Current().Go(func(ctx context.Context) { c.parse(ctx, snapshot, paths, maxOutlined) }) {
			close(c.outlined)
		}
	})
	if v.Wait {
		patience = project.Forever
	}
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-c.outlined:
	case <-timer.C:
	case <-ctx.Done():
	}
	known := c.outline.Load()
	switch {
	case known.isCut:
		freshness.State = capabilities.Stale
	case known.behind > 0:
		freshness = capabilities.Freshness{State: capabilities.Building, Behind: known.behind}
	}
	order, err := index.MatchNames(ctx, known.names, text)
	for _, at := range order {
		if len(found) == elsewhere.MaxDefinitions {
			break
		}
		// The rules may have changed since the file was read.
		if !snapshot.Disk.Restricted(known.definitions[at].Path) {
			found = append(found, known.definitions[at])
		}
	}
	return found, freshness, err
}

// parse outlines some files, and publishes the result as it grows. It leaves one core free for keystrokes.
func (c *contents) parse(ctx context.Context, snapshot *project.Snapshot, paths []string, maxDefinitions int) {
	// A larger file is a bundle, which takes long to parse and has its source beside it.
	const batchSize, maxFileBytes = 16, 1 << 20
	defer close(c.outlined)
	found := *c.outline.Load()
	for batch := range slices.Chunk(paths, batchSize) {
		outlines := make([][]index.Symbol, len(batch))
		err := cores.Each(ctx, max(cores.Count()-1, 1), len(batch), func(_, i int) (err error) {
			// A file that is restricted or is not text defines nothing.
			if text, _, unreadable := snapshot.Disk.ReadText(batch[i], maxFileBytes, nil); unreadable == nil {
				outlines[i], err = snapshot.OutlineOf(ctx, batch[i], text)
			}
			return err
		})
		if err != nil || len(found.definitions) > maxDefinitions {
			found.isCut = true
			c.outline.Store(&found)
			return
		}
		for i, symbols := range outlines {
			for _, symbol := range symbols {
				if symbol.Kind != "export" {
					found.definitions, found.names = append(found.definitions, index.Definition{Path: batch[i], Symbol: symbol}), append(found.names, symbol.Name)
				}
			}
		}
		found.behind -= len(batch)
		c.outline.Store(new(found))
	}
}

// codeIn lists a package's code, source first. It leaves out the tests, and all but one build of each module.
func codeIn(snapshot *project.Snapshot) (paths []string) {
	for e := range snapshot.Walk("", false) {
		if !e.Folder && index.IsCode(e.Path) && !index.IsTest(e.Path) {
			paths = append(paths, e.Path)
		}
	}
	paths = elsewhere.WithoutBuilds(paths, func(path string) string { return path })
	slices.SortFunc(paths, elsewhere.MostWantedFirst)
	return paths
}
