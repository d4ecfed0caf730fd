package zoekt

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers/elsewhere"
)

// maxKeptNames limits the names that a process keeps of all repositories. Those of the one last used stay in any case.
const maxKeptNames = 300_000

// names keeps the names in the repositories that were entered lately, since only that allows a fuzzy match and a list of folders.
type names struct {
	mu   sync.Mutex
	kept []*nameList // guarded by mu; the one last used comes last
}

// nameList is the names of one version of a repository.
type nameList struct {
	server              *server
	repository, version string
	// The rest may be read once done is closed.
	done    chan struct{}
	listing *index.Listing
	rules   map[string]string
	err     error
}

// size counts the names, once they have come.
func (l *nameList) size() int {
	select {
	case <-l.done:
		if l.listing != nil {
			return l.listing.Len()
		}
	default:
	}
	return 0
}

// of returns the list of a repository, and starts to fetch it if it is not kept.
func (n *names) of(r *repository) *nameList {
	n.mu.Lock()
	defer n.mu.Unlock()
	list := &nameList{server: r.server, repository: r.name(), version: r.IndexMetadata.IndexTime + r.version(), done: make(chan struct{})}
	at := slices.IndexFunc(n.kept, func(other *nameList) bool { return other.server == list.server && other.repository == list.repository })
	if at >= 0 && n.kept[at].version == list.version {
		list = n.kept[at]
	} else if !r.shelf.tasks.Go(func(ctx context.Context) { n.fetch(ctx, r, list) }) {
		list.err = index.ErrClosed
		close(list.done)
	}
	if at >= 0 {
		n.kept = slices.Delete(n.kept, at, at+1)
	}
	n.kept = append(n.kept, list)
	for i, total := len(n.kept)-1, 0; i > 0; i-- {
		total += n.kept[i].size()
		if total+n.kept[i-1].size() > maxKeptNames {
			n.kept = slices.Delete(n.kept, 0, i)
			break
		}
	}
	return list
}

func (n *names) fetch(ctx context.Context, r *repository, list *nameList) {
	defer close(list.done)
	found, err := search[struct{ FileName string }](ctx, r.server, r.scope(), options{ShardMaxMatchCount: unlimited, TotalMaxMatchCount: unlimited}, listTime, maxNamesReply)
	if err == nil && found.isCut() {
		err = errors.New("it did not list all the files of " + r.name())
	}
	list.err = r.explain(ctx, err)
	var rules held
	if list.err == nil {
		rules, list.err = r.read(ctx)
	}
	if list.err == nil {
		paths := make([]string, len(found.Files))
		for i, f := range found.Files {
			paths[i] = f.FileName
		}
		list.listing, list.rules = index.NewListing(paths), rules.rules()
		// A long list leaves several times its size in garbage.
		if list.listing.Len() > maxKeptNames/10 {
			r.shelf.tasks.Go(func(context.Context) { debug.FreeOSMemory() })
		}
		return
	}
	// A repository that is too large stays so. Any other failure may pass.
	if _, isTooLong := errors.AsType[tooLongError](err); !isTooLong {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.kept = slices.DeleteFunc(n.kept, func(other *nameList) bool { return other == list })
	}
}

// allNames returns the repository's names, or nil if they do not come within a time.
func (r *repository) allNames(ctx context.Context, patience time.Duration) (*nameList, error) {
	list, timer := r.shelf.names.of(r), time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-list.done:
		return list, list.err
	case <-timer.C:
		return nil, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// openForKey matches among all names. Until those have come, and where there are too many, the server is asked for the ones that hold the text.
func (r *repository) openForKey(ctx context.Context, v *view.View, text string) (elsewhere.Opened, error) {
	query, patience := namesLike(text), 20*time.Millisecond
	if v.Wait || query == "" || strings.HasSuffix(text, "/") {
		patience = firstKeyTime
	}
	all, err := r.allNames(ctx, patience)
	switch {
	case all != nil && err == nil:
		return elsewhere.Opened{Snapshot: r.lazily(v, all.listing, all.rules)}, nil
	case query == "" && err == nil:
		return elsewhere.Opened{}, fmt.Errorf("%s is still sending the names in %s; type on, or ask again", r.server.address.Host, r.name())
	case query == "" || ctx.Err() != nil:
		return elsewhere.Opened{}, err
	}
	found, _, err := r.server.candidates(ctx, r.scope(), []ask{{query: query + " case:no"}}, forKey.MaxDocDisplayCount, false, keyTime)
	paths, files := found[r.name()].on(r)
	return elsewhere.Opened{Snapshot: r.lazily(v, index.NewListing(paths), files.rules()), Building: all == nil}, r.explain(ctx, err)
}
