package worker

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
)

// A frame is frameMark, the payload's length, a tag and the payload. A request's tag
// is its CPU budget in milliseconds, and a reply's is the worker's state.
const (
	// frameMark lets the reader skip whatever else the child prints, as an embedding
	// program may in its init functions. Its first byte occurs in it only once.
	frameMark  = "\xffmentionls\x00"
	headerSize = 8
	maxPayload = 64 << 20

	ready, retiring = 0, 1
)

func writeFrame(w io.Writer, tag uint32, payload []byte) error {
	frame := append(make([]byte, 0, len(frameMark)+headerSize+len(payload)), frameMark...)
	frame = binary.LittleEndian.AppendUint32(frame, uint32(len(payload)))
	frame = binary.LittleEndian.AppendUint32(frame, tag)
	_, err := w.Write(append(frame, payload...))
	return err
}

// skipToMark reads up to the end of the next frameMark.
func skipToMark(r io.ByteReader) error {
	for matched := 0; matched < len(frameMark); {
		c, err := r.ReadByte()
		switch {
		case err != nil:
			return err
		case c == frameMark[matched]:
			matched++
		case c == frameMark[0]:
			matched = 1
		default:
			matched = 0
		}
	}
	return nil
}

func readFrame(r *bufio.Reader) (tag uint32, payload []byte, err error) {
	if err := skipToMark(r); err != nil {
		return 0, nil, err
	}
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
