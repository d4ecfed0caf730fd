package transport

import (
	"fmt"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
)

const (
	// maxQueued limits the bytes that are queued for a peer that does not read.
	maxQueued = 16 << 20
	// maxReusedBuffer bounds the buffers that are kept between messages.
	maxReusedBuffer = 1 << 20
)

// frameWriter frames messages onto a byte stream, and has no goroutine. A caller
// that finds the stream idle writes its own message, and then any that other
// callers queued meanwhile. A single reply therefore costs one write, and a
// client may send many requests before it reads.
type frameWriter struct {
	out     io.Writer
	framing Framing

	mu      sync.Mutex
	changed sync.Cond // on mu: the queue shrank, writing ended, or err was set
	encoded []byte    // scratch space for one message
	queue   []byte
	spare   []byte
	writing bool
	err     error
}

func newFrameWriter(out io.Writer, framing Framing) *frameWriter {
	w := &frameWriter{out: out, framing: framing}
	w.changed.L = &w.mu
	return w
}

// write sends or queues a message, and reports whether it was a response. It waits while the queue is full.
func (w *frameWriter) write(message jsonrpc2.Message) (response bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) >= maxQueued && w.err == nil {
		w.changed.Wait()
	}
	if w.err != nil {
		return false, w.err
	}
	encoded := jsonrpc2.AppendMessage(w.encoded, message)
	response = isResponse(encoded)
	w.queue, w.encoded = w.framing.appendFrame(w.queue, encoded), recycle(encoded)
	if !w.writing {
		w.writeQueue()
	}
	return response, w.err
}

// isResponse looks at the bytes because jsonrpc2 hands a stream messages of unexported types.
func isResponse(encoded []byte) bool {
	const prefix = `{"jsonrpc":"2.0","id":`
	return len(encoded) > len(prefix) && string(encoded[:len(prefix)]) == prefix
}

// writeQueue empties the queue. It is called with mu held, and lets go of it for each write.
func (w *frameWriter) writeQueue() {
	w.writing = true
	for len(w.queue) > 0 && w.err == nil {
		batch := w.queue
		w.queue = w.spare
		w.changed.Broadcast()
		w.mu.Unlock()
		_, err := w.out.Write(batch)
		w.mu.Lock()
		w.spare = recycle(batch)
		if err != nil && w.err == nil {
			w.err = fmt.Errorf("writing a message: %w", err)
		}
	}
	w.writing = false
	w.changed.Broadcast()
}

func recycle(buffer []byte) []byte {
	if cap(buffer) > maxReusedBuffer {
		return nil
	}
	return buffer[:0]
}

// flush waits until all that was queued is written, or never will be.
func (w *frameWriter) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.writing && w.err == nil {
		w.changed.Wait()
	}
}

// close drops what is queued, and fails every later write.
func (w *frameWriter) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.err = io.ErrClosedPipe
	}
	w.changed.Broadcast()
}
