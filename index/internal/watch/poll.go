package watch

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/disk"
)

// minGlanced is how many paths a glance looks at however slow the disk is, so that a small tree is always seen whole.
const minGlanced = 64

// observation is a path's stamp, and what a change to it means.
type observation struct {
	abs string
	// dir is the folder to list again, unless the path is a followed file.
	dir      string
	followed bool
	stamp    disk.Stamp
	// recent says that the stamp proves nothing, because another change within the same tick of the clock would leave it the same.
	recent bool
}

func observe(abs, dir string, followed bool) observation {
	stamp := disk.StampOf(abs)
	return observation{abs, dir, followed, stamp, stamp.UntilNextTick(time.Now()) > 0}
}

func (o *observation) outdated() bool { return o.recent || o.stamp != disk.StampOf(o.abs) }

// poller compares the stamps of folders, so it sees entries come and go, and no writes to ordinary files.
type poller struct {
	None
	disk *disk.Disk

	mu sync.Mutex
	// These are guarded by mu. folders maps a folder to the paths on which its listing depends: itself and its ignore files.
	folders  map[string][]observation
	followed map[string]observation
	// ordered is nil until it is next needed.
	ordered []observation
}

// Poll returns a watcher that compares time stamps whenever it is asked.
func Poll(d *disk.Disk) Watcher { return newPoller(d) }

func newPoller(d *disk.Disk) *poller {
	return &poller{disk: d, folders: map[string][]observation{}, followed: map[string]observation{}}
}

func (p *poller) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	p.ordered = nil
}

func (p *poller) Add(dir string) {
	seen := observe(p.disk.Abs(dir), dir, false)
	p.change(func() { p.folders[dir] = []observation{seen} })
}

func (p *poller) AddRules(dir, name string) {
	seen := observe(p.disk.Abs(paths.Join(dir, name)), dir, false)
	p.change(func() { p.folders[dir] = append(p.folders[dir], seen) })
}

func (p *poller) Remove(dir string) { p.change(func() { delete(p.folders, dir) }) }

func (p *poller) Follow(abs string) {
	p.change(func() {
		if _, ok := p.followed[abs]; !ok {
			p.followed[abs] = observe(abs, "", true)
		}
	})
}

// all returns the observations, the latest to change first, since work tends to go on where it was. Nobody changes the slice.
func (p *poller) all() []observation {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ordered == nil {
		p.ordered = slices.Collect(maps.Values(p.followed))
		for _, observed := range p.folders {
			p.ordered = append(p.ordered, observed...)
		}
		slices.SortFunc(p.ordered, func(a, b observation) int { return cmp.Compare(b.stamp.Modified, a.stamp.Modified) })
	}
	return p.ordered
}

func (p *poller) Collect() Changes {
	changes := newChanges()
	for _, o := range p.all() {
		switch {
		case !o.outdated():
		case o.followed:
			changes.Followed = true
			p.change(func() { p.followed[o.abs] = observe(o.abs, "", true) })
		default:
			changes.MarkFolder(o.dir, false)
		}
	}
	return changes
}

func (p *poller) Glance(budget time.Duration) Outlook {
	start, all := time.Now(), p.all()
	for i := range all {
		if all[i].outdated() {
			return Changed
		}
		if i >= minGlanced && i%8 == 0 && time.Since(start) > budget {
			return Unsure
		}
	}
	return Unchanged
}
