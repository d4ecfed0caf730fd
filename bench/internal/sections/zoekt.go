package sections

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/queries"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

const zoektServers = 4

// shelved is a repository as Zoekt has it.
type shelved struct {
	name          string
	shards, paths []string
}

// onZoekt types queries into a source of four real servers. Half of them are for the largest repository, and each other one is for a repository not entered before.
func onZoekt(t *trial) error {
	t.Say("Four `zoekt-webserver` processes on loopback, which share the two cores, and a key every %s in an editor. A repository's name is typed, and then a seeded query in it.", report.Time(keyGap))
	t.Say("A file's name is also typed with no repository, and Zoekt's time is that of the same `f:` query on all four. The 10,000 are copies of the others.")
	all, err := t.shelveClones()
	if err != nil {
		return err
	}
	linux, err := t.shelve("linux", t.linux)
	if err != nil {
		return err
	}
	tenth, err := t.shelve("linux-tenth", func() (trees.Tree, error) { return t.committed("linux-tenth", "linux", sized(t, 10, 200)) })
	if err != nil {
		return err
	}
	many := slices.Clone(all)
	for i := 0; len(many) < sized(t, 9_999, 99); i++ {
		copied := all[i%len(all)]
		copied.name = fmt.Sprintf("team%d/%s", i/len(all), copied.name)
		many = append(many, copied)
	}
	for _, set := range [][]shelved{append([]shelved{tenth}, everyNth(all, 10)...), append([]shelved{linux}, all...), append([]shelved{linux}, many...)} {
		if err := t.scoped(func() error { return t.typeOnZoekt(set) }); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) shelveClones() (all []shelved, err error) {
	if t.Zoekt == "" {
		return nil, errors.New("it needs -zoekt, a folder of at least 50 clones")
	}
	found, err := clones.In(t.Zoekt)
	for _, clone := range found {
		one, err := t.shelve(clone.Name, func() (trees.Tree, error) {
			checkout, err := t.checkOut(clone)
			if err != nil {
				return trees.Tree{}, err
			}
			return trees.Open(checkout.Dir)
		})
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, err
}

// shelve indexes a tree for Zoekt, unless an earlier run has.
func (t *trial) shelve(name string, open func() (trees.Tree, error)) (shelved, error) {
	dir, err := t.store.Make(sized(t, "zoekt/", "smoke-zoekt/")+name, func(dir string) error {
		return t.scoped(func() error {
			tree, err := open()
			if err != nil {
				return err
			}
			return errors.Join(peers.IndexForZoekt(t.ctx, tree.Root, dir), os.WriteFile(filepath.Join(dir, "paths"), []byte(strings.Join(tree.Paths, "\n")), 0o644))
		})
	})
	paths, unread := os.ReadFile(filepath.Join(dir, "paths"))
	shards, unlisted := filepath.Glob(filepath.Join(dir, "*.zoekt"))
	return shelved{name, shards, peers.Lines(string(paths))}, errors.Join(err, unread, unlisted)
}

// serve deals the repositories out to the servers. A file beside each shard gives it its name.
func (t *trial) serve(set []shelved) (servers []*peers.Zoekt, err error) {
	for server := range zoektServers {
		dir, own := filepath.Join(t.Work, "checkouts", fmt.Sprint("zoekt", server)), everyNth(set[min(server, len(set)):], zoektServers)
		t.cleanup(func() error { return os.RemoveAll(dir) })
		err = errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755))
		for i, repository := range own {
			for j, shard := range repository.shards {
				linked := filepath.Join(dir, fmt.Sprintf("r%d_v16.%05d.zoekt", i, j))
				err = errors.Join(err, os.Link(shard, linked), os.WriteFile(linked+".meta", fmt.Appendf(nil, `{"Name": "git.example.com/%s"}`, repository.name), 0o644))
			}
		}
		if err != nil {
			return nil, err
		}
		started, err := peers.StartZoekt(t.ctx, dir, len(own))
		if err != nil {
			return nil, err
		}
		t.cleanup(started.Close)
		servers = append(servers, started)
	}
	return servers, nil
}

func (t *trial) typeOnZoekt(set []shelved) error {
	servers, err := t.serve(set)
	if err != nil {
		return err
	}
	var addresses []string
	for _, server := range servers {
		addresses = append(addresses, strconv.Quote(server.Address))
	}
	in, root := t.install("zoekt"), filepath.Join(t.Work, "checkouts", "empty")
	err = errors.Join(t.empty(in), os.MkdirAll(root, 0o755), os.MkdirAll(in.Home, 0o700))
	err = errors.Join(err, os.WriteFile(filepath.Join(in.Home, "config.toml"), []byte("[sources.acme]\nzoekt = ["+strings.Join(addresses, ", ")+"]\n"), 0o600))
	editor, failed := in.Edit(t.ctx, root)
	if err != nil || failed != nil {
		return errors.Join(err, failed)
	}
	t.cleanup(editor.Close)
	typist := &pacedTypist{trial: t, editor: editor}
	typist.typeOut("", "a")
	before, err := editor.Process().Memory()
	first := typist.typeOut("acme", ":")
	var inside, across, alone times
	var score queries.Score
	files := 0
	for _, repository := range set {
		files += len(repository.paths)
	}
	for i := range 2 * len(queries.Ways()) {
		repository := set[0]
		if i%2 == 1 {
			repository = set[1+i*7919%(len(set)-1)]
		}
		asked := queries.Generate(repository.paths, 1, uint64(i))
		q, prefix := asked[i/2%len(asked)], "git.example.com/"+repository.name+"/"
		inside = slices.Concat(inside, typist.typeOut("acme:"+prefix[:len(prefix)-1], "/"), typist.typeOut("acme:"+prefix, q.Text))
		score.Add(q.Rank(typist.pathsFor("acme:"+prefix, q.Text)))
		name := strings.TrimSuffix(filepath.Base(q.Target), filepath.Ext(q.Target))
		across = slices.Concat(across, typist.typeOut("acme:", filepath.Base(repository.name)), typist.typeOut("acme:", name))
		for _, text := range []string{filepath.Base(repository.name), name} {
			sample, failed := t.askZoektAlone(servers, text)
			alone, err = append(alone, sample...), errors.Join(err, failed)
		}
	}
	after, failed := editor.Process().Memory()
	peak, unread := editor.Process().Peak()
	if err := errors.Join(err, failed, unread, typist.err); err != nil {
		return err
	}
	if err := checkFound(score); err != nil {
		return err
	}
	t.Row(fmt.Sprintf("%d repositories, %d files: the first list", len(set), files), report.Time(first[0]))
	t.Row("A key in a repository", inside.String())
	t.Row("A key in none", across.String(), "Zoekt: "+alone.String())
	t.Row("Further memory", report.MB(after.Resident-before.Resident)+", and "+report.MB(peak-before.Resident)+" at the peak")
	return nil
}

// askZoektAlone times each prefix of a name as a query of Zoekt's own, from the third letter on.
func (t *trial) askZoektAlone(servers []*peers.Zoekt, name string) (times, error) {
	const trigram = 3
	return repeat(max(len(name)-trigram+1, 0), func(i int) (time.Duration, error) {
		start := time.Now()
		var asking errgroup.Group
		for _, server := range servers {
			asking.Go(func() error {
				return server.Search(t.ctx, "case:no f:"+strconv.Quote(regexp.QuoteMeta(name[:trigram+i])), map[string]any{"MaxDocDisplayCount": 100, "ShardMaxMatchCount": 100, "TotalMaxMatchCount": 1000})
			})
		}
		err := asking.Wait()
		return time.Since(start), errors.Join(err, product.Pause(t.ctx, sized(t, keyGap, 0)))
	})
}
