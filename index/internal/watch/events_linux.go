package watch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/disk"
)

const (
	entryEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO
	// A write through a memory map shows only when the file is closed.
	treeEvents = entryEvents | unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK
	// A followed file's folder may be a busy one, such as the home folder, so a write is reported only when its file is closed.
	followEvents = entryEvents | unix.IN_CLOSE_WRITE
)

// inotify reads the kernel's queue itself. The kernel queues an event before
// the call that caused it returns, so an empty queue proves that nothing has
// changed: waiting for freshness costs one system call, and writes nothing.
type inotify struct {
	disk    *disk.Disk
	file    *os.File
	queue   syscall.RawConn
	ready   chan struct{}
	closing chan struct{}
	waiting sync.WaitGroup
	buffer  []byte

	mu sync.Mutex
	// All of these are guarded by mu. One watch may serve both a folder and followed files.
	watchOf  map[string]int32
	folderOf map[int32]string
	// awaited holds, for each watch, the names in its folder that lead to a followed
	// file or to the root. The value is true for a name that leads to the root.
	awaited  map[int32]map[string]bool
	followed map[string]bool
	err      error
}

// Events returns a watcher that the kernel tells of changes.
func Events(d *disk.Disk) (Watcher, error) {
	if isRemote(d.Root()) {
		return nil, errors.New("a network file system sends no events for changes made elsewhere")
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("inotify did not start; see fs.inotify.max_user_instances: %w", err)
	}
	w := &inotify{
		disk: d, file: os.NewFile(uintptr(fd), "inotify"), ready: make(chan struct{}), closing: make(chan struct{}), buffer: make([]byte, 64<<10),
		watchOf: map[string]int32{}, folderOf: map[int32]string{}, awaited: map[int32]map[string]bool{}, followed: map[string]bool{},
	}
	if w.queue, err = w.file.SyscallConn(); err != nil {
		return nil, errors.Join(err, w.file.Close())
	}
	w.awaitRoot()
	w.waiting.Go(w.signalWhenReadable)
	return w, nil
}

func isRemote(root string) bool {
	var stat unix.Statfs_t
	if unix.Statfs(root, &stat) != nil {
		return false
	}
	switch uint32(stat.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC:
		return true
	}
	return false
}

func queued(fd uintptr) int {
	n, _ := unix.IoctlGetInt(int(fd), unix.TIOCINQ)
	return n
}

func (w *inotify) signalWhenReadable() {
	for w.queue.Read(func(fd uintptr) bool { return queued(fd) > 0 }) == nil {
		select {
		case w.ready <- struct{}{}:
		case <-w.closing:
			return
		}
	}
}

// use runs a system call on the descriptor, unless that has been closed.
func (w *inotify) use(call func(fd int)) { _ = w.queue.Control(func(fd uintptr) { call(int(fd)) }) }

func (w *inotify) addWatch(abs string, events uint32) (watch int32, err error) {
	w.use(func(fd int) {
		var added int
		added, err = unix.InotifyAddWatch(fd, abs, events|unix.IN_ONLYDIR|unix.IN_MASK_ADD)
		watch = int32(added)
	})
	return watch, err
}

// noteFailure keeps the failures that lose changes. A folder that is gone or unreadable loses none.
func (w *inotify) noteFailure(err error) {
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.ENOMEM) {
		w.err = errors.New("the system ran out of file watches; raise fs.inotify.max_user_watches")
	}
}

func (w *inotify) Add(dir string) {
	watch, err := w.addWatch(w.disk.Abs(dir), treeEvents)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.noteFailure(err)
		return
	}
	if w.watchOf[dir] != watch {
		w.forget(dir)
	}
	// A folder that was moved keeps its watch, under the new name.
	w.watchOf[dir], w.folderOf[watch] = watch, dir
}

// AddRules has nothing to do: every write is reported.
func (*inotify) AddRules(string, string) {}

func (w *inotify) Remove(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.forget(dir)
}

func (w *inotify) forget(dir string) {
	watch, ok := w.watchOf[dir]
	delete(w.watchOf, dir)
	if now, watched := w.folderOf[watch]; !ok || !watched || now != dir {
		return
	}
	delete(w.folderOf, watch)
	if w.awaited[watch] == nil {
		// The kernel has already removed the watch of a deleted folder.
		w.use(func(fd int) { _, _ = unix.InotifyRmWatch(fd, uint32(watch)) })
	}
}

func (w *inotify) Follow(abs string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.followed[abs] = true
	w.await(abs, followEvents)
	if target, err := filepath.EvalSymlinks(abs); err == nil && target != abs {
		w.await(target, followEvents)
	}
}

// awaitRoot watches for the root being replaced, which sends no event of its own. It may be
// deleted while some process stands in it, or a folder above it may be renamed.
func (w *inotify) awaitRoot() {
	w.await(w.disk.Root(), entryEvents)
	for above := filepath.Dir(w.disk.Root()); above != filepath.Dir(above); above = filepath.Dir(above) {
		_, err := w.addWatch(above, unix.IN_MOVE_SELF)
		w.noteFailure(err)
	}
}

// await watches the nearest folder above abs that exists, for the name that leads to abs.
func (w *inotify) await(abs string, events uint32) {
	for ; abs != filepath.Dir(abs); abs = filepath.Dir(abs) {
		watch, err := w.addWatch(filepath.Dir(abs), events)
		if err == nil {
			if w.awaited[watch] == nil {
				w.awaited[watch] = map[string]bool{}
			}
			w.awaited[watch][filepath.Base(abs)] = w.awaited[watch][filepath.Base(abs)] || events == entryEvents
			return
		}
		if !errors.Is(err, unix.ENOENT) {
			w.noteFailure(err)
			return
		}
	}
}

func (w *inotify) Collect() Changes {
	w.mu.Lock()
	defer w.mu.Unlock()
	changes := newChanges()
	w.use(func(fd int) {
		// Stopping at what was queued at the start keeps a storm of events from holding the caller.
		for left := queued(uintptr(fd)); left > 0; {
			n, err := unix.Read(fd, w.buffer)
			if err != nil && !errors.Is(err, unix.EINTR) {
				return
			}
			w.decode(w.buffer[:max(n, 0)], &changes)
			left -= max(n, 0)
		}
	})
	if changes.Followed || changes.Lost {
		// A folder on the way to a followed file may have come or gone.
		w.awaitRoot()
		for abs := range w.followed {
			w.await(abs, followEvents)
		}
	}
	return changes
}

func (w *inotify) decode(events []byte, changes *Changes) {
	for len(events) >= unix.SizeofInotifyEvent {
		watch, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
		end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(events[12:]))
		w.note(watch, mask, string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")), changes)
		events = events[end:]
	}
}

func (w *inotify) note(watch int32, mask uint32, name string, changes *Changes) {
	if leadsToRoot, ok := w.awaited[watch][name]; ok {
		changes.Followed, changes.Lost = true, changes.Lost || leadsToRoot
	}
	dir, inTree := w.folderOf[watch]
	switch {
	case mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT|unix.IN_MOVE_SELF) != 0:
		changes.Lost = true
	case mask&unix.IN_IGNORED != 0:
		changes.Followed = changes.Followed || w.awaited[watch] != nil
		delete(w.awaited, watch)
		delete(w.folderOf, watch)
	case !inTree:
	case name == "":
		changes.MarkFolder(dir, false)
	case mask&unix.IN_ISDIR != 0:
		// A folder of the same name may be another folder.
		changes.MarkFolder(dir, false)
		changes.MarkFolder(paths.Join(dir, name), mask&entryEvents != 0)
	default:
		changes.Files[paths.Join(dir, name)] = struct{}{}
		if mask&entryEvents != 0 {
			changes.markEntry(paths.Join(dir, name))
		}
	}
}

func (w *inotify) Glance(time.Duration) Outlook {
	outlook := Changed
	w.use(func(fd int) {
		if queued(uintptr(fd)) == 0 {
			outlook = Unchanged
		}
	})
	return outlook
}

func (w *inotify) Ready() <-chan struct{} { return w.ready }

func (w *inotify) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

func (w *inotify) Close() {
	close(w.closing)
	_ = w.file.Close()
	w.waiting.Wait()
}
