package indexer

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/internal/disk"
)

const (
	// logFormat changes whenever the form of a record or of a filter does.
	logFormat = "mentionls filters 3"
	// A record is its length and checksum, then a stamp, a path's length, the path and a filter.
	frameLength = 8
	fixedLength = 28
)

var errBadLog = errors.New("cut short, damaged or of another version")

// filterLog stores the table by appending records to one log. Only a path's last
// record counts, and only while its file's stamp agrees. So a record that is
// lost or left over costs no more than one read of that file.
type filterLog struct {
	path string
	// header starts the log. It names the format, and how the text was read.
	header string
	// written is the log as this process last left it, or nil if it must be written anew.
	written fs.FileInfo
}

// load returns the files that are stored, with an error if there were more.
func (l *filterLog) load(ctx context.Context) (map[string]*File, error) {
	file, err := os.Open(l.path)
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
	files := map[string]*File{}
	var record []byte
	for left := info.Size() - int64(len(header)); left > 0; left -= int64(frameLength + len(record)) {
		var f *File
		if record, err = readRecord(in, record, left); err == nil {
			f, err = decodeFile(record)
		}
		if err != nil || ctx.Err() != nil {
			return files, errBadLog
		}
		files[f.Path] = f
	}
	l.written = info
	return files, nil
}

func readRecord(in io.Reader, buffer []byte, maxLength int64) ([]byte, error) {
	var frame [frameLength]byte
	if _, err := io.ReadFull(in, frame[:]); err != nil {
		return nil, err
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

func decodeFile(record []byte) (*File, error) {
	order := binary.LittleEndian
	if len(record) < fixedLength || int64(order.Uint32(record[24:])) > int64(len(record)-fixedLength) {
		return nil, errBadLog
	}
	end := fixedLength + int(order.Uint32(record[24:]))
	f := newFile(string(record[fixedLength:end]))
	f.Stamp = disk.Stamp{Size: int64(order.Uint64(record)), Modified: int64(order.Uint64(record[8:])), Changed: int64(order.Uint64(record[16:]))}
	var err error
	f.Filter, err = grep.DecodeFilter(record[end:])
	f.Known = true
	return f, err
}

func appendRecord(data []byte, f *File) []byte {
	order := binary.LittleEndian
	start := len(data)
	data = append(data, make([]byte, frameLength)...)
	for _, n := range [...]int64{f.Stamp.Size, f.Stamp.Modified, f.Stamp.Changed} {
		data = order.AppendUint64(data, uint64(n))
	}
	data = f.Filter.Append(append(order.AppendUint32(data, uint32(len(f.Path))), f.Path...))
	record := data[start+frameLength:]
	order.PutUint32(data[start:], uint32(len(record)))
	order.PutUint32(data[start+4:], crc32.ChecksumIEEE(record))
	return data
}

// save adds changed files. It writes the whole table instead if the log is
// not as it was left, or is mostly records that no longer count.
func (l *filterLog) save(ctx context.Context, all *Table, changed []*File) error {
	if len(changed) == 0 && l.written != nil {
		return nil
	}
	if now, err := os.Stat(l.path); err == nil && l.isUntouched(now) && now.Size() < 2*storedSize(all)+1<<16 {
		return l.write(context.WithoutCancel(ctx), l.path, os.O_APPEND, "", changed)
	}
	draft := l.path + ".new"
	err := l.write(ctx, draft, os.O_CREATE|os.O_TRUNC, l.header, all.byPath)
	if err == nil {
		err = os.Rename(draft, l.path)
	}
	if err != nil {
		l.written = nil
		_ = os.Remove(draft) // it may never have been made
	}
	return err
}

func (l *filterLog) isUntouched(now fs.FileInfo) bool {
	return l.written != nil && os.SameFile(now, l.written) && now.Size() == l.written.Size() && now.ModTime().Equal(l.written.ModTime())
}

func storedSize(t *Table) (size int64) {
	for _, f := range t.byPath {
		size += int64(frameLength + fixedLength + len(f.Path) + f.Filter.EncodedLength())
	}
	return size
}

func (l *filterLog) write(ctx context.Context, path string, flags int, header string, files []*File) (err error) {
	l.written = nil
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	// A buffered writer keeps its first error for Flush.
	out := bufio.NewWriterSize(file, 256<<10)
	_, _ = out.WriteString(header)
	for _, f := range files {
		if f != nil && f.Known {
			_, _ = out.Write(appendRecord(out.AvailableBuffer(), f))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if err = out.Flush(); err == nil {
		l.written, err = file.Stat()
	}
	return err
}
