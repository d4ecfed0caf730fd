package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
)

// formatVersion is the version of the file that this build reads and writes.
//
// Each line is {"sum":"CRC-32 of the record","record":{...}}. The first record
// is a header, and the others are events, oldest first.
const formatVersion = 1

var errDamaged = errors.New("it is damaged")

type header struct {
	Version int    `json:"version"`
	Root    string `json:"root"`
}

// Event is one record.
type Event struct {
	// Time is in Unix milliseconds.
	Time int64 `json:"time"`
	// Action is "used", "created", "edited" or "deleted".
	Action string   `json:"action"`
	Paths  []string `json:"paths"`
	Agent  string   `json:"agent,omitempty"`
	Member string   `json:"member,omitempty"`
}

func checksum(record []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(record)) }

func encodeLine[T header | Event](value T) []byte {
	// Neither type holds anything that JSON refuses.
	record, _ := json.Marshal(value)
	return fmt.Appendf(nil, `{"sum":"%s","record":%s}`+"\n", checksum(record), record)
}

func encode(root string, events []Event) []byte {
	data := encodeLine(header{formatVersion, root})
	for _, event := range events {
		data = append(data, encodeLine(event)...)
	}
	return data
}

// decode returns the sound events, with errDamaged if there was anything else.
func decode(data []byte) (events []Event, err error) {
	for text := range bytes.Lines(data) {
		var line struct {
			Sum    string          `json:"sum"`
			Record json.RawMessage `json:"record"`
		}
		var record struct {
			header
			Event
		}
		if json.Unmarshal(text, &line) != nil || line.Sum != checksum(line.Record) || json.Unmarshal(line.Record, &record) != nil {
			err = errDamaged
			continue
		}
		if record.Version > formatVersion {
			return nil, fmt.Errorf("a later mentionls wrote it, in format %d; upgrade this one", record.Version)
		}
		if record.Action != "" {
			events = append(events, record.Event)
		}
		if !bytes.HasSuffix(text, []byte("\n")) {
			err = errDamaged
		}
	}
	return events, err
}
