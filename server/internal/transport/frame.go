package transport

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
)

// Framing is how messages are told apart on a byte stream.
type Framing int

const (
	// Lines puts one message on each line.
	Lines Framing = iota
	// Headers puts a Content-Length header before each message, as LSP does.
	Headers
)

const (
	// maxMessage is the protocol's limit on what a client sends.
	maxMessage = 16 << 20
	// oversizedPrefix is how much of an oversized frame is kept, to find its id in.
	oversizedPrefix = 512
	// readBuffer holds a page of completions whole, so that it is read with one call and no copy.
	readBuffer = 64 << 10
)

// These errors concern one frame. The frame after it can still be read.
var (
	// ErrOversized says that a frame is over the limit.
	ErrOversized = errors.New("oversized frame")
	errNoLength  = errors.New("the header has no valid Content-Length")
)

// FrameReader splits a byte stream into frames of at most limit bytes.
type FrameReader struct {
	in      *bufio.Reader
	framing Framing
	limit   int
	// unread is the length of an oversized frame's body. The next call skips it, so that the refusal is sent first.
	unread int64
	// finished makes Next report the end of input, although more may follow.
	finished bool
}

func newFrameReader(in io.Reader, framing Framing, limit int) *FrameReader {
	return &FrameReader{in: bufio.NewReaderSize(in, readBuffer), framing: framing, limit: limit}
}

// NewLineReader reads one message a line, up to the protocol's limit of 16 MiB.
func NewLineReader(in io.Reader) *FrameReader { return newFrameReader(in, Lines, maxMessage) }

// Next returns a frame that is valid until the next call. It skips blank lines
// and a byte order mark. With [ErrOversized] it returns the start of the frame.
func (r *FrameReader) Next() ([]byte, error) {
	if r.finished {
		return nil, io.EOF
	}
	if r.framing == Headers {
		return r.nextBody()
	}
	for {
		line, err := r.line()
		line = bytes.TrimPrefix(line, []byte("\xef\xbb\xbf"))
		if err != nil || len(bytes.TrimSpace(line)) > 0 {
			return line, err
		}
	}
}

// line returns a line without its line break. The last line of the input may lack one.
func (r *FrameReader) line() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line = bytes.Clone(line)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		var more []byte
		more, err = r.in.ReadSlice('\n')
		if len(line) <= r.limit+len("\r") {
			line = append(line, more...)
		}
	}
	if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
		return nil, err
	}
	line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	if len(line) > r.limit {
		return line[:min(oversizedPrefix, r.limit)], ErrOversized
	}
	return line, nil
}

func (r *FrameReader) nextBody() ([]byte, error) {
	if _, err := io.CopyN(io.Discard, r.in, r.unread); err != nil {
		return nil, err
	}
	r.unread = 0
	length, err := r.contentLength()
	if err != nil {
		return nil, err
	}
	if length > int64(r.limit) {
		r.unread = length
		head, _ := r.in.Peek(min(oversizedPrefix, r.limit)) // Skipping the body meets any error again.
		return head, ErrOversized
	}
	body := make([]byte, length)
	if _, err = io.ReadFull(r.in, body); errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, io.EOF
	}
	return body, err
}

// contentLength reads a header block. It looks for the field anywhere in a
// line, so that the rest of a body whose length was wrong spoils no later frame.
func (r *FrameReader) contentLength() (int64, error) {
	const field = "content-length:"
	length, begun := int64(-1), false
	for {
		line, err := r.line()
		switch {
		case err != nil && !errors.Is(err, ErrOversized):
			return 0, err
		case len(line) > 0:
			begun = true
			colon := bytes.LastIndexByte(line, ':') + 1
			if colon >= len(field) && bytes.EqualFold(line[colon-len(field):colon], []byte(field)) {
				if length, err = strconv.ParseInt(string(bytes.TrimSpace(line[colon:])), 10, 64); err != nil {
					length = -1
				}
			}
		case length >= 0:
			return length, nil
		case begun:
			return 0, errNoLength
		}
	}
}

// appendFrame appends message, framed, to dst.
func (f Framing) appendFrame(dst, message []byte) []byte {
	if f == Lines {
		return append(append(dst, message...), '\n')
	}
	dst = strconv.AppendInt(append(dst, "Content-Length: "...), int64(len(message)), 10)
	return append(append(dst, "\r\n\r\n"...), message...)
}
