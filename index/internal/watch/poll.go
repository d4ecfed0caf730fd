package watch

import (
	"sync"
	"time"

	"github.com/mentionls/mentionls/internal/disk"
)

// maxStampGranularity is the longest that a file system's time stamps stand still.
const maxStampGranularity = 2 * time.Second

// observation is a path's stamp. A recent stamp proves nothing, because another
// change within the same tick of the clock would leave it the same.
type observation struct {
	stamp  disk.Stamp
	recent bool
}

func observe(abs string) observation {
	stamp := disk.StampOf(abs)
	age := time.Since(time.Unix(0, max(stamp.Modified, stamp.Changed)))
	return observation{stamp, age.Abs() < maxStampGranularity}
}

func (s observation) outdated(abs string) bool { return s.recent || s.stamp != disk.StampOf(abs) }

// poller compares the stamps of folders, so it sees entries come and go, and no writes to ordinary files.
type poller struct {
	None
	disk *disk.Disk

	mu sync.Mutex
	// folders maps a folder to the paths on which its listing depends: itself and its ignore files. It is guarded by mu, as is followed.
	folders  map[string][]observedPath
	followed map[string]observation
}

type observedPath struct {
	abs string
	observation
}

// Poll returns a watcher that compares time stamps on each call of Collect.
func Poll(d *disk.Disk) Watcher {
	return &poller{disk: d, folders: map[string][]observedPath{}, followed: map[string]observation{}}
}

func (p *poller) Add(dir string) {
	abs := p.disk.Abs(dir)
	seen := observedPath{abs, observe(abs)}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.folders[dir] = []observedPath{seen}
}

func (p *poller) AddRules(dir, name string) {
	abs := p.disk.Abs(join(dir, name))
	seen := observedPath{abs, observe(abs)}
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
		p.followed[abs] = observe(abs)
	}
}

func (p *poller) Collect() Changes {
	p.mu.Lock()
	defer p.mu.Unlock()
	changes := newChanges()
	for dir, observed := range p.folders {
		for _, w := range observed {
			if w.outdated(w.abs) {
				changes.MarkFolder(dir, false)
			}
		}
	}
	for abs, seen := range p.followed {
		if seen.outdated(abs) {
			p.followed[abs], changes.Followed = observe(abs), true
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
