package watch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/disk"
)

const (
	notifyFilter = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	// followInterval is how often the followed files are looked at unasked, in milliseconds.
	followInterval = 2000
)

// directoryChanges keeps one ReadDirectoryChangesW request open on the whole tree.
// The followed files are few and may be anywhere, so their stamps are compared instead.
type directoryChanges struct {
	disk     *disk.Disk
	followed *poller
	identity fileIdentity
	// stop is an event that ends the goroutine.
	stop    windows.Handle
	ready   chan struct{}
	closing chan struct{}
	waiting sync.WaitGroup

	mu sync.Mutex
	// All of these are guarded by mu. The system writes to request and buffer while reading is set.
	handle  windows.Handle
	request windows.Overlapped
	buffer  []byte
	reading bool
	watched map[string]bool
	pending Changes
	err     error
}

// Events returns a watcher that the system tells of changes.
func Events(d *disk.Disk) (Watcher, error) {
	volume := filepath.VolumeName(d.Root())
	if strings.HasPrefix(volume, `\\`) || windows.GetDriveType(windows.StringToUTF16Ptr(volume+`\`)) == windows.DRIVE_REMOTE {
		return nil, errors.New("a network drive may send no events for changes made elsewhere")
	}
	handle, err := disk.OpenHandle(d.Root(), windows.FILE_LIST_DIRECTORY, windows.FILE_FLAG_OVERLAPPED)
	if err != nil {
		return nil, fmt.Errorf("opening the root to watch it: %w", err)
	}
	w := &directoryChanges{
		disk: d, followed: newPoller(d), handle: handle, ready: make(chan struct{}), closing: make(chan struct{}),
		buffer: make([]byte, 64<<10), watched: map[string]bool{}, pending: newChanges(),
	}
	var errStop, errDone error
	w.stop, errStop = windows.CreateEvent(nil, 1, 0, nil)
	w.request.HEvent, errDone = windows.CreateEvent(nil, 1, 0, nil)
	w.identity = identityOf(handle)
	if err = errors.Join(errStop, errDone); err == nil {
		w.read()
		err = w.err
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	w.waiting.Go(w.signalWhenChanged)
	return w, nil
}

// fileIdentity tells a folder from another that has taken its name.
type fileIdentity struct{ volume, high, low uint32 }

func identityOf(handle windows.Handle) fileIdentity {
	var info windows.ByHandleFileInformation
	_ = windows.GetFileInformationByHandle(handle, &info) // A folder that is gone has the zero identity.
	return fileIdentity{info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow}
}

func (w *directoryChanges) rootIsReplaced() bool {
	handle, err := disk.OpenHandle(w.disk.Root(), 0, 0)
	if err != nil {
		return true
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	return identityOf(handle) != w.identity
}

func (w *directoryChanges) read() {
	err := windows.ReadDirectoryChanges(w.handle, &w.buffer[0], uint32(len(w.buffer)), true, notifyFilter, nil, &w.request, 0)
	w.reading = err == nil
	if err != nil {
		w.fail(err)
	}
}

// fail ends the watch. The open root would otherwise keep a deleted folder's name from being used again.
func (w *directoryChanges) fail(cause error) {
	w.err, w.pending.Lost = fmt.Errorf("the system stopped reporting changes: %w", cause), true
	w.release()
}

func (w *directoryChanges) release() {
	if w.reading {
		// The buffer is the system's until the request has ended, in whichever way.
		_ = windows.CancelIoEx(w.handle, &w.request)
		_ = windows.GetOverlappedResult(w.handle, &w.request, new(uint32), true)
	}
	if w.handle != windows.InvalidHandle {
		_ = windows.CloseHandle(w.handle)
	}
	w.handle, w.reading = windows.InvalidHandle, false
}

// drain moves all that the system has reported into pending, and reports whether anything is pending.
func (w *directoryChanges) drain() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil && w.rootIsReplaced() {
		w.fail(errors.New("the root was moved or deleted"))
	}
	// The limit keeps a storm of events from holding the caller.
	for rounds := 0; w.reading && rounds < 64; rounds++ {
		var size uint32
		err := windows.GetOverlappedResult(w.handle, &w.request, &size, false)
		if errors.Is(err, windows.ERROR_IO_INCOMPLETE) {
			break
		}
		w.reading = false
		switch {
		case err == nil && size > 0:
			w.decode(w.buffer[:size])
		case err == nil, errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR), errors.Is(err, windows.ERROR_OPERATION_ABORTED):
			w.pending.Lost = true
		default:
			w.fail(err)
			continue
		}
		w.read()
	}
	return !w.pending.Empty()
}

// decode reads FILE_NOTIFY_INFORMATION records: the offset of the next, an action, and a name with its length.
func (w *directoryChanges) decode(records []byte) {
	for order := binary.LittleEndian; ; records = records[order.Uint32(records):] {
		name := unsafe.Slice((*uint16)(unsafe.Pointer(&records[12])), order.Uint32(records[8:])/2)
		w.note(order.Uint32(records[4:]), filepath.ToSlash(windows.UTF16ToString(name)))
		if order.Uint32(records) == 0 {
			return
		}
	}
}

func (w *directoryChanges) note(action uint32, path string) {
	// The system may give a short name, such as PROGRA~1.
	if strings.Contains(path, "~") {
		dir, name := paths.Split(path)
		if long, err := w.disk.Real(path); err == nil && action == windows.FILE_ACTION_MODIFIED {
			path = long
		} else if long, err := w.disk.Real(dir); err == nil {
			path = paths.Join(long, name)
		}
	}
	dir, _ := paths.Split(path)
	if !w.watched[dir] {
		return
	}
	if action != windows.FILE_ACTION_MODIFIED {
		w.pending.markEntry(path)
	}
	switch {
	case !w.watched[path]:
		w.pending.Files[path] = struct{}{}
	case action != windows.FILE_ACTION_MODIFIED:
		w.pending.MarkFolder(path, true) // A folder of the same name may be another folder.
	}
}

func (w *directoryChanges) signalWhenChanged() {
	for {
		which, err := windows.WaitForMultipleObjects([]windows.Handle{w.stop, w.request.HEvent}, false, followInterval)
		if err != nil || which == windows.WAIT_OBJECT_0 {
			return
		}
		if w.Glance(0) == Unchanged {
			continue
		}
		select {
		case w.ready <- struct{}{}:
		case <-w.closing:
			return
		}
	}
}

func (w *directoryChanges) Add(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watched[dir] = true
}

// AddRules has nothing to do: every write is reported.
func (*directoryChanges) AddRules(string, string) {}

func (w *directoryChanges) Remove(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.watched, dir)
}

func (w *directoryChanges) Follow(abs string) { w.followed.Follow(abs) }

func (w *directoryChanges) Collect() Changes {
	w.drain()
	followed := w.followed.Collect().Followed
	w.mu.Lock()
	defer w.mu.Unlock()
	changes := w.pending
	w.pending, changes.Followed = newChanges(), followed
	return changes
}

func (w *directoryChanges) Glance(time.Duration) Outlook {
	if w.drain() {
		return Changed
	}
	return w.followed.Glance(math.MaxInt64)
}

func (w *directoryChanges) Ready() <-chan struct{} { return w.ready }

func (w *directoryChanges) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

func (w *directoryChanges) Close() {
	close(w.closing)
	_ = windows.SetEvent(w.stop)
	w.waiting.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.release()
	w.err = os.ErrClosed
	_, _ = windows.CloseHandle(w.stop), windows.CloseHandle(w.request.HEvent)
}
