package elsewhere

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// Search implements [providers.Searcher]. The shelf only chooses the files. Our own search then reads them through
// their doors, so no line, and no count, tells of a secret or of a restricted file.
func (s *Source) Search(ctx context.Context, p capabilities.SearchParams) (providers.SearchPage, error) {
	catalog, failure := s.shelf.Catalog(ctx, s.view, true)
	if catalog == nil {
		return providers.SearchPage{}, failure
	}
	gathered, err := s.shelf.Gather(ctx, s.view, catalog, p)
	if err != nil {
		return providers.SearchPage{}, err
	}
	searched := gathered.Parts[""]
	p.Include = cmp.Or(gathered.Include, p.Include)
	if searched == nil {
		searched, p.IncludeIgnored = s.together(gathered.Parts), false
	}
	page, err := searched.Search(ctx, p)
	return view.Rewritten(page, func(result *capabilities.SearchResult) {
		for i, group := range result.Groups {
			result.Groups[i].InsertText = mention.FormatSource(s.id, group.Path)
		}
		if gathered.Omitted != "" {
			result.Partial, result.Note, result.Hint = true, phrase.Notes(gathered.Omitted, result.Note), ""
		}
		// No index is on its way, and nothing is ignored.
		if searched.IsListed() {
			result.Freshness, result.Features = capabilities.Freshness{State: capabilities.Fresh}, nil
			if strings.Contains(result.Hint, "includeIgnored") {
				result.Hint = ""
			}
		}
	}), err
}

// together returns one tree that holds the readable files of several, each below its tree's name.
func (s *Source) together(parts map[string]*project.Snapshot) *project.Snapshot {
	type origin struct {
		door *disk.Disk
		path string
	}
	var paths []string
	origins := map[string]origin{}
	for name, part := range parts {
		for e := range part.Walk("", false) {
			if !e.Folder && !e.Restricted() {
				paths = append(paths, name+"/"+e.Path)
				origins[name+"/"+e.Path] = origin{part.Disk, e.Path}
			}
		}
	}
	fetch := func(path string) ([]byte, error) {
		const maxBytes = 16 << 20
		from, ok := origins[path]
		if !ok {
			return nil, fs.ErrNotExist
		}
		file, err := from.door.Open(from.path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if file.Stamp.Size > maxBytes {
			return nil, disk.ErrTooLarge
		}
		masked := make([]byte, file.Stamp.Size)
		n, err := file.ReadAt(masked, 0)
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return masked[:n], err
	}
	return s.view.Current().Beside(index.Tree{Listing: index.NewListing(paths), Fetch: fetch, IsJudged: true})
}
