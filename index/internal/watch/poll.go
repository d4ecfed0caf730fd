package watch

import (
	"sync"
	"time"

	"github.com/mentionls/mentionls/internal/disk"
)

// coarsestClock is the longest that a file system's time stamps stand still.
const coarsestClock = 2 * time.Second

// sighting is a stamp, and whether a later change could have left it the same.
type sighting struct {
	stamp  disk.Stamp
	unsure bool
}

func sight(abs string) sighting {
	stamp := disk.StampOf(abs)
	age := time.Since(time.Unix(0, max(stamp.Modified, stamp.Changed)))
	return sighting{stamp, age.Abs() < coarsestClock}
}

func (s sighting) outdated(abs string) bool { return s.unsure || s.stamp != disk.StampOf(abs) }

// poller compares the stamps of folders, so it sees entries come and go, and no writes to ordinary files.
type poller struct {
	None
	disk *disk.Disk

	mu sync.Mutex
	// folders maps a folder to the absolute paths that vouch for its listing. It is guarded by mu, as is followed.
	folders  map[string][]witness
	followed map[string]sighting
}

type witness struct {
	abs string
	sighting
}

// Poll returns a watcher that looks when it is asked.
func Poll(d *disk.Disk) Watcher {
	return &poller{disk: d, folders: map[string][]witness{}, followed: map[string]sighting{}}
}

func (p *poller) Add(dir string) {
	abs := p.disk.Abs(dir)
	seen := witness{abs, sight(abs)}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.folders[dir] = []witness{seen}
}

func (p *poller) AddRules(dir, name string) {
	abs := p.disk.Abs(join(dir, name))
	seen := witness{abs, sight(abs)}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.folders[dir] = append(p.folders[dir], seen)
}

func (p *poller) Remove(dir string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.folders, dir)
}

func (p *poller) Follow(abs string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, ok := p.followed[abs]; !ok {
		p.followed[abs] = sight(abs)
	}
}

func (p *poller) Collect() Changes {
	p.mu.Lock()
	defer p.mu.Unlock()
	changes := newChanges()
	for dir, witnesses := range p.folders {
		for _, w := range witnesses {
			if w.outdated(w.abs) {
				changes.MarkFolder(dir, false)
			}
		}
	}
	for abs, seen := range p.followed {
		if seen.outdated(abs) {
			p.followed[abs], changes.Followed = sight(abs), true
		}
	}
	return changes
}

func (*poller) Quiet() bool { return false }

func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}
