package indexer

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mentionls/mentionls/index/internal/fulltext"
)

const (
	// frameLength is that of a record's length and checksum, which come before it.
	frameLength = 8
	// sharedSuffix names the link to another work tree's log.
	sharedSuffix = ".shared"
)

var errBadLog = errors.New("cut short, damaged or of another version")

// recordLog stores records about files by appending them to one log. Only a path's last record counts,
// so a record that is lost or left over costs no more than one read of that file.
//
// Beside it there may be a hard link to the log of another work tree, which is only read. What that
// holds need not be stored again. Its owner may append to it, or put a new log in its place.
type recordLog struct {
	path string
	// header starts the log. It names the format, and how the text was read.
	header string
	// written is the log as this process last left it, or nil if it must be written anew.
	written fs.FileInfo
	// shared has the checksum of the text that each path has in the shared log.
	shared map[string]uint32
}

// record appends itself to data.
type record func(data []byte) []byte

// load gives take each of the log's own records, which is valid only during the call. It fails if there were more than it could read.
func (l *recordLog) load(ctx context.Context, take func(record []byte) error) (err error) {
	l.written, err = l.read(ctx, l.path, take)
	return err
}

// loadShared is load for the shared log, whose end may be half written. take returns the file that a record is about.
func (l *recordLog) loadShared(ctx context.Context, take func(record []byte) (fulltext.File, error)) {
	l.shared = map[string]uint32{}
	_, _ = l.read(ctx, l.path+sharedSuffix, func(record []byte) error {
		file, err := take(record)
		if err == nil {
			l.shared[file.Path] = file.Sum
		}
		return err
	})
}

// isShared reports whether the shared log has the record of that state of a file.
func (l *recordLog) isShared(file fulltext.File) bool {
	sum, found := l.shared[file.Path]
	return found && sum == file.Sum
}

// share links to the log at another path, if this one has yet to be written and that one has the same header.
func (l *recordLog) share(other string) {
	if _, err := os.Stat(l.path); err == nil {
		return
	}
	// A log that leans on a shared one holds little by itself.
	for _, path := range [...]string{other + sharedSuffix, other} {
		if _, err := l.read(context.Background(), path, func([]byte) error { return io.EOF }); errors.Is(err, io.EOF) {
			_ = os.MkdirAll(filepath.Dir(l.path), 0o700)
			_ = os.Link(path, l.path+sharedSuffix) // Without it the files are indexed as usual.
			return
		}
	}
}

// unshareIf lets go of the shared log if it has a record of a path that must not be kept.
func (l *recordLog) unshareIf(isRestricted func(path string) bool) {
	for path := range l.shared {
		if isRestricted(path) {
			l.shared, l.written = nil, nil
			_ = os.Remove(l.path + sharedSuffix) // If it stays, the next start tries again.
			return
		}
	}
}

func (l *recordLog) read(ctx context.Context, path string, take func(record []byte) error) (fs.FileInfo, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	in := bufio.NewReaderSize(io.LimitReader(file, info.Size()), 256<<10)
	header := make([]byte, len(l.header))
	if _, err := io.ReadFull(in, header); err != nil || string(header) != l.header {
		return nil, errBadLog
	}
	var record []byte
	for left := info.Size() - int64(len(header)); left > 0; left -= int64(frameLength + len(record)) {
		if record, err = readRecord(in, record, left); err == nil {
			err = take(record)
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
	}
	return info, nil
}

func readRecord(in io.Reader, buffer []byte, maxLength int64) ([]byte, error) {
	var frame [frameLength]byte
	if _, err := io.ReadFull(in, frame[:]); err != nil {
		return nil, errBadLog
	}
	length := int64(binary.LittleEndian.Uint32(frame[:]))
	if length > maxLength {
		return nil, errBadLog
	}
	if int64(cap(buffer)) < length {
		buffer = make([]byte, length)
	}
	record := buffer[:length]
	if _, err := io.ReadFull(in, record); err != nil || crc32.ChecksumIEEE(record) != binary.LittleEndian.Uint32(frame[4:]) {
		return nil, errBadLog
	}
	return record, nil
}

// appendFile starts a record with the state of the file that it is about.
func appendFile(data []byte, file fulltext.File) []byte {
	order := binary.LittleEndian
	return append(order.AppendUint32(order.AppendUint32(data, file.Sum), uint32(len(file.Path))), file.Path...)
}

// cutFile returns what appendFile wrote, and the rest of the record.
func cutFile(record []byte) (file fulltext.File, rest []byte, err error) {
	order := binary.LittleEndian
	if len(record) < 8 || int64(order.Uint32(record[4:])) > int64(len(record)-8) {
		return file, nil, errBadLog
	}
	end := 8 + int(order.Uint32(record[4:]))
	return fulltext.File{Path: string(record[8:end]), Sum: order.Uint32(record)}, record[end:], nil
}

// save adds the changed records. It writes all of them instead, which take about allBytes,
// if the log is not as it was left, or is mostly records that no longer count.
func (l *recordLog) save(ctx context.Context, changed, all iter.Seq[record], allBytes int64) error {
	if now, err := os.Stat(l.path); err == nil && l.isUntouched(now) && now.Size() < 2*allBytes+1<<16 {
		return l.write(context.WithoutCancel(ctx), l.path, os.O_APPEND, "", changed)
	}
	draft := l.path + ".new"
	err := l.write(ctx, draft, os.O_CREATE|os.O_TRUNC, l.header, all)
	if err == nil {
		err = robustio.Rename(draft, l.path) // Windows refuses while another process reads the old log.
	}
	if err != nil {
		l.written = nil
		_ = os.Remove(draft) // It may never have been made.
	}
	return err
}

func (l *recordLog) isUntouched(now fs.FileInfo) bool {
	return l.written != nil && os.SameFile(now, l.written) && now.Size() == l.written.Size() && now.ModTime().Equal(l.written.ModTime())
}

func (l *recordLog) write(ctx context.Context, path string, flags int, header string, records iter.Seq[record]) (err error) {
	l.written = nil
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	// A buffered writer keeps its first error for Flush.
	out := bufio.NewWriterSize(file, 256<<10)
	_, _ = out.WriteString(header)
	for appendTo := range records {
		data := appendTo(append(out.AvailableBuffer(), make([]byte, frameLength)...))
		binary.LittleEndian.PutUint32(data, uint32(len(data)-frameLength))
		binary.LittleEndian.PutUint32(data[4:], crc32.ChecksumIEEE(data[frameLength:]))
		_, _ = out.Write(data)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if err = out.Flush(); err == nil {
		l.written, err = file.Stat()
	}
	return err
}
