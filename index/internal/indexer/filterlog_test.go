package indexer

import (
	"bytes"
	"testing"

	"github.com/mentionls/mentionls/internal/disk"
)

func FuzzDecodeFile(f *testing.F) {
	f.Add(new(filterLog).appendRecord(nil, &File{Path: "src/a.go", Stamp: disk.Stamp{Size: 1, Modified: 2, Changed: 3}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, filter, err := decodeFile(data)
		if err != nil {
			return
		}
		if again := new(filterLog).appendRecord(nil, file); !bytes.HasPrefix(again, data[:len(data)-len(filter)]) {
			t.Errorf("%x is written back as %x", data, again)
		}
	})
}
