// Package zoekt is the shelf of the repositories that some Zoekt servers have. Package elsewhere makes a source of it.
//
// Zoekt has no call for a tree, no fuzzy match, no login and no idea of secrets. So a server only ever says
// which files there are and what they hold. The matching, the outlines, the rules and the masking are all ours.
package zoekt

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/tasks"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers/elsewhere"
	"github.com/mentionls/mentionls/providers/internal/remote"
)

const (
	// A request waits answerTime for a server. A key waits only keyTime, or firstKeyTime while there is nothing else to show.
	answerTime, keyTime, firstKeyTime = 5 * time.Second, time.Second, 3 * time.Second
	// A list of repositories or of names may be long, and goes on in the background for listTime.
	listTime = 20 * time.Second
	// A list of repositories is fetched again after listLifetime, and a server that has failed is asked again after retryTime.
	listLifetime, retryTime = time.Minute, 3 * time.Second
)

// Clients holds what a process knows of Zoekt servers, so that all its connections share that. It is safe for concurrent use.
type Clients struct {
	tasks *tasks.Group
	names names

	mu       sync.Mutex
	shelves  map[string]*shelf // guarded by mu, as is releases
	releases []func()
}

// NewClients returns clients that have asked nobody yet.
func NewClients() *Clients { return &Clients{tasks: tasks.New(), shelves: map[string]*shelf{}} }

// Close ends the requests that are under way.
func (c *Clients) Close() {
	c.tasks.Close()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, release := range c.releases {
		release()
	}
}

// Shelf returns the repositories of the servers at some addresses, for the source with that name. It asks them nothing yet.
func (c *Clients) Shelf(name string, addresses []string, headers map[string]string) elsewhere.Shelf {
	key := fmt.Sprintf("%q %q %q", name, addresses, headers)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shelves[key] != nil {
		return c.shelves[key]
	}
	s := &shelf{Clients: c, name: name, changed: make(chan struct{})}
	for _, address := range addresses {
		// The config has checked each address.
		if parsed, err := url.Parse(address); err == nil {
			client, release := remote.Client(c.tasks.Life, parsed, headers, maxNamesReply)
			s.servers, c.releases = append(s.servers, &server{address: parsed, headers: headers, client: client}), append(c.releases, release)
		}
	}
	c.shelves[key] = s
	return s
}

// shelf is one source's servers.
type shelf struct {
	*Clients
	name    string
	servers []*server

	// mu guards the fields below, and the state of each server. changed is closed and replaced when a list has come or failed.
	mu      sync.Mutex
	catalog *elsewhere.Catalog
	changed chan struct{}
}

// server is one zoekt-webserver.
type server struct {
	address *url.URL
	headers map[string]string
	client  *http.Client
	// timedOut is when a request last ran out of answerTime.
	timedOut atomic.Pointer[time.Time]

	repositories []listed
	// hasListed says that repositories has been fetched once. failure is why the server counts as out of order.
	hasListed bool
	failure   error
	// due is when its list is next fetched, and askedAt when the fetch that is under way began, if one is.
	due, askedAt time.Time
}

// Catalog implements [elsewhere.Shelf]. It answers from the lists that it has, and fetches old ones again in the background.
func (s *shelf) Catalog(ctx context.Context, _ *view.View, thorough bool) (*elsewhere.Catalog, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, each := range s.servers {
		if each.askedAt.IsZero() && time.Now().After(each.due) && s.tasks.Go(func(ctx context.Context) { s.fetchList(ctx, each) }) {
			each.askedAt = time.Now()
		}
	}
	for wait := s.patience(thorough); wait > 0 && ctx.Err() == nil; wait = s.patience(thorough) {
		changed, timer := s.changed, time.NewTimer(wait)
		s.mu.Unlock()
		select {
		case <-changed:
		case <-timer.C:
		case <-ctx.Done():
		}
		timer.Stop()
		s.mu.Lock()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	failure := s.explain(s.failures())
	if !slices.ContainsFunc(s.servers, func(each *server) bool { return each.hasListed }) {
		return nil, failure
	}
	if s.catalog == nil {
		s.catalog = s.newCatalog()
	}
	return s.catalog, failure
}

// patience returns how much longer a caller waits for the lists that are on their way.
func (s *shelf) patience(thorough bool) (wait time.Duration) {
	limit := firstKeyTime
	if slices.ContainsFunc(s.servers, func(each *server) bool { return each.hasListed }) {
		limit = keyTime
	}
	for _, each := range s.servers {
		switch {
		case each.askedAt.IsZero():
		case thorough:
			wait = max(wait, time.Until(each.askedAt.Add(answerTime)))
		case !each.hasListed && each.failure == nil:
			wait = max(wait, time.Until(each.askedAt.Add(limit)))
		}
	}
	return wait
}

// failures returns what is wrong with each server, if anything. The caller holds mu.
func (s *shelf) failures() []error {
	failures := make([]error, len(s.servers))
	for i, each := range s.servers {
		failures[i] = each.failure
		if each.failure == nil && !each.hasListed {
			failures[i] = errors.New("it has not answered yet")
		}
	}
	return failures
}

func (s *shelf) fetchList(ctx context.Context, of *server) {
	repositories, err := of.list(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	of.askedAt, of.due, of.failure = time.Time{}, time.Now().Add(listLifetime), err
	if err != nil {
		of.due = time.Now().Add(retryTime)
	}
	if err == nil || len(repositories) > len(of.repositories) {
		of.repositories, of.hasListed = repositories, true
	}
	s.catalog = nil
	close(s.changed)
	s.changed = make(chan struct{})
}

// fail marks a server as out of order. Keystrokes skip it until its list has been fetched again.
func (s *shelf) fail(of *server, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if of.failure == nil {
		of.failure, of.due, s.catalog = err, time.Now().Add(retryTime), nil
	}
}

// explain returns one error for what is wrong with each server, or nil if nothing is.
func (s *shelf) explain(failures []error) error {
	code, causes := capabilities.AuthorizationRequired, []string(nil)
	for i, err := range failures {
		if err == nil {
			continue
		}
		if !errors.Is(err, remote.ErrDenied) {
			code = capabilities.SourceFailed
		}
		causes = append(causes, s.servers[i].describe(err))
	}
	if causes == nil {
		return nil
	}
	advice := "try again, or check"
	if code == capabilities.AuthorizationRequired {
		advice = "give it valid credentials in the headers of"
	}
	return capabilities.Errorf(code, "the source %s could not use %s; %s [sources.%[1]s] in your config.toml", s.name, strings.Join(causes, " or "), advice)
}

// newCatalog gives a repository that several servers have to the first of them that is in order.
func (s *shelf) newCatalog() *elsewhere.Catalog {
	var trees []*elsewhere.Tree
	for _, isInOrder := range []bool{true, false} {
		for _, each := range s.servers {
			if isInOrder != (each.failure == nil) {
				continue
			}
			for i := range each.repositories {
				if r := (&repository{s, each, &each.repositories[i]}); treeName(r.name()) != "" {
					trees = append(trees, &elsewhere.Tree{Name: treeName(r.name()), Detail: r.version(), Note: phrase.Join(", ", r.name(), r.version()), Files: r})
				}
			}
		}
	}
	return elsewhere.NewCatalog(trees, "does not start with the name of a repository that "+s.name+" has")
}

// askAll asks all servers at once. It returns what is wrong with each.
func (s *shelf) askAll(ask func(i int, each *server) error) []error {
	failures := make([]error, len(s.servers))
	var asking sync.WaitGroup
	for i, each := range s.servers {
		asking.Go(func() { failures[i] = ask(i, each) })
	}
	asking.Wait()
	return failures
}

// Find implements [elsewhere.Finder].
func (s *shelf) Find(ctx context.Context, catalog *elsewhere.Catalog, text string) ([]string, error) {
	query := namesLike(text)
	if query == "" {
		return nil, nil
	}
	s.mu.Lock()
	known := s.failures()
	s.mu.Unlock()
	paths := make([][]string, len(s.servers))
	failures := s.askAll(func(i int, each *server) error {
		if known[i] != nil {
			return known[i]
		}
		found, err := search[file](ctx, each, query+" case:no", forKey, keyTime, maxReply)
		if err != nil && ctx.Err() == nil {
			s.fail(each, err)
		}
		for _, f := range found.Files {
			if tree := catalog.Named(treeName(f.Repository)); tree != nil && tree.Files.(*repository).has(f) {
				paths[i] = append(paths[i], tree.Name+"/"+f.FileName)
			}
		}
		return err
	})
	return slices.Concat(paths...), s.explain(failures)
}

// forKey is the options of a keystroke: the server stops early, and sends its best names.
var forKey = options{MaxDocDisplayCount: 100, ShardMaxMatchCount: 100, TotalMaxMatchCount: 1000}
