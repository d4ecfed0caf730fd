package worker

import (
	"encoding/binary"
	"fmt"
	"io"
)

// A frame is a payload's length, a tag and the payload. A request's tag is its
// CPU budget in milliseconds, and a reply's is the worker's state.
const (
	headerSize = 8
	maxPayload = 64 << 20

	ready, retiring = 0, 1
)

func writeFrame(w io.Writer, tag uint32, payload []byte) error {
	frame := make([]byte, 0, headerSize+len(payload))
	frame = binary.LittleEndian.AppendUint32(frame, uint32(len(payload)))
	frame = binary.LittleEndian.AppendUint32(frame, tag)
	_, err := w.Write(append(frame, payload...))
	return err
}

func readFrame(r io.Reader) (tag uint32, payload []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, err
	}
	size := binary.LittleEndian.Uint32(header[:])
	if size > maxPayload {
		return 0, nil, fmt.Errorf("a frame of %d bytes is too large", size)
	}
	payload = make([]byte, size)
	_, err = io.ReadFull(r, payload)
	return binary.LittleEndian.Uint32(header[4:]), payload, err
}
