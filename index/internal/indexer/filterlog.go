package indexer

import (
	"context"
	"encoding/binary"
	"iter"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/internal/disk"
)

const (
	// filterFormat changes whenever the form of a record or of a filter does.
	filterFormat = "mentionls filters 4"
	// A record is a file's state, its stamp and its filter. It ends after the stamp if the shared log has the filter.
	stampLength = 24
)

// filterLog stores the table. A record counts only while its file's stamp agrees.
type filterLog struct{ recordLog }

// loadFiles returns the files that are stored, with an error if there were more.
func (l *filterLog) loadFiles(ctx context.Context) (map[string]*File, error) {
	files, lacking := map[string]*File{}, map[string]*File{}
	err := l.load(ctx, func(record []byte) error {
		f, filter, err := decodeFile(record)
		if err != nil {
			return err
		}
		delete(lacking, f.Path)
		if len(filter) == 0 {
			delete(files, f.Path)
			lacking[f.Path] = f
		} else if f.Filter, err = grep.DecodeFilter(filter); err == nil {
			files[f.Path] = f
		}
		return err
	})
	l.loadShared(ctx, func(record []byte) (fulltext.File, error) {
		other, filter, err := decodeFile(record)
		if err != nil || len(filter) == 0 {
			return fulltext.File{}, errBadLog
		}
		if f := lacking[other.Path]; f != nil && f.State() == other.State() && f.Stamp.Size == other.Stamp.Size {
			if f.Filter, err = grep.DecodeFilter(filter); err == nil {
				files[f.Path] = f
			}
		}
		return other.State(), err
	})
	return files, err
}

// decodeFile returns a file that lacks all of its filter but the checksum, and the rest of the record.
func decodeFile(record []byte) (f *File, filter []byte, err error) {
	state, rest, err := cutFile(record)
	if err != nil || len(rest) < stampLength {
		return nil, nil, errBadLog
	}
	order := binary.LittleEndian
	f = newFile(state.Path)
	f.Known, f.Filter.Sum = true, state.Sum
	f.Stamp = disk.Stamp{Size: int64(order.Uint64(rest)), Modified: int64(order.Uint64(rest[8:])), Changed: int64(order.Uint64(rest[16:]))}
	return f, rest[stampLength:], nil
}

func (l *filterLog) recordsOf(files []*File) iter.Seq[record] {
	return func(yield func(record) bool) {
		for _, f := range files {
			if f != nil && f.Known && !yield(func(data []byte) []byte { return l.appendRecord(data, f) }) {
				return
			}
		}
	}
}

func (l *filterLog) appendRecord(data []byte, f *File) []byte {
	data = appendFile(data, f.State())
	for _, n := range [...]int64{f.Stamp.Size, f.Stamp.Modified, f.Stamp.Changed} {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	if l.isShared(f.State()) {
		return data
	}
	return f.Filter.Append(data)
}

// saveFiles stores the changed files of a table.
func (l *filterLog) saveFiles(ctx context.Context, all *Table, changed []*File) error {
	if len(changed) == 0 && l.written != nil {
		return nil
	}
	return l.save(ctx, l.recordsOf(changed), l.recordsOf(all.byPath), storedSize(all))
}

func storedSize(t *Table) (size int64) {
	for _, f := range t.byPath {
		size += int64(2*frameLength + stampLength + len(f.Path) + f.Filter.EncodedLength())
	}
	return size
}
