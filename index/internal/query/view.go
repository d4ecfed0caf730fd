package query

import (
	"context"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/disk"
)

// view is the files that one search covers.
type view struct {
	indexer.View
	disk    *disk.Disk
	include func(path string) bool
}

func (e *Searcher) view(q Query) *view {
	return &view{View: e.index.View(q.Ignored), disk: e.disk, include: q.include}
}

func (v *view) includes(path string) bool { return v.include == nil || v.include(path) }

// keeps reports whether a file that the content index names is one to search.
func (v *view) keeps(file fulltext.File) bool { return v.keepsPath(file.Path) }

func (v *view) keepsPath(path string) bool {
	return v.Get(path) != nil && v.includes(path) && !v.disk.Restricted(path)
}

// trusts reports whether what is known of a file still holds.
func (v *view) trusts(file *indexer.File) bool {
	if !file.Known || !v.Unverified {
		return file.Known
	}
	_, stamp, err := v.disk.Stat(file.Path)
	return err == nil && stamp == file.Stamp
}

// mayMatch reports whether a file is searched, and may have a match for each pattern.
func (v *view) mayMatch(file *indexer.File, patterns ...*grep.Pattern) bool {
	for _, p := range patterns {
		if file.Known && !file.Filter.MayMatch(p) {
			// Only a file that would be passed over needs its stamp checked.
			return v.Unverified && v.includes(file.Path) && !v.trusts(file)
		}
	}
	return v.includes(file.Path)
}

// candidates leaves out the files whose trigram filters rule out a pattern.
func (e *Searcher) candidates(ctx context.Context, v *view, pattern *grep.Pattern, among []*indexer.File) []*indexer.File {
	// While a rescan is due, a filter holds only if its file's stamp does.
	if v.Unverified {
		return among
	}
	parts := slices.Collect(slices.Chunk(among, indexer.FilesInPack))
	// A failure only leaves more candidates.
	_ = cores.Each(ctx, e.workers, len(parts), func(_, i int) error {
		matcher := grep.PackMatcher{Pattern: pattern}
		var kept []*indexer.File
		for _, file := range parts[i] {
			if !file.Known || matcher.MayMatch(&file.Filter) {
				kept = append(kept, file)
			}
		}
		parts[i] = kept
		return nil
	})
	return slices.Concat(parts...)
}

// texts holds the buffers that whole files are read into.
var texts = sync.Pool{New: func() any { return new([]byte) }}

// withText examines a file's whole text, which is valid only during the call.
func (v *view) withText(file *indexer.File, maxBytes int64, examine func(text []byte) outcome) outcome {
	scratch := texts.Get().(*[]byte)
	defer texts.Put(scratch)
	text, stamp, err := v.disk.ReadText(file.Path, maxBytes, scratch)
	if err != nil {
		return outcome{failure: err}
	}
	o := examine(text)
	if o.match != nil {
		o.match.size, o.match.state.Path, o.match.state.Sum = stamp.Size, file.Path, grep.Checksum(text)
	}
	return o
}

// withCode is withText for a file that has a match for each pattern, which is
// far cheaper to find out than to parse it.
func (v *view) withCode(ctx context.Context, file *indexer.File, patterns []*grep.Pattern, examine func(text []byte) outcome) outcome {
	for _, p := range patterns {
		if o := v.scan(ctx, file, p, grep.Limits{Count: 1}); o.match == nil {
			return o
		}
	}
	return v.withText(file, maxCodeBytes, examine)
}
