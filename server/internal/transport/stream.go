package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"

	"go.lsp.dev/jsonrpc2"
	"golang.org/x/sync/semaphore"
)

// maxCalls bounds the calls that are read and not yet answered. Past it, the client has to wait.
const maxCalls = 128

// serverStream stands between a client and jsonrpc2, which ends a connection at
// the first bad frame and drops the replies that are outstanding at the end of input.
type serverStream struct {
	reader *FrameReader
	writer *frameWriter
	// calls holds one unit for each call, from its reading to its reply.
	calls *semaphore.Weighted
	// hangUp makes the end of input mean that nobody is left to answer.
	hangUp bool
	// end stops the connection, and records the reason.
	end context.CancelCauseFunc
}

// Read returns the next valid message. It answers invalid ones itself, with an error.
func (s *serverStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for ctx.Err() == nil {
		message, err := s.next(ctx)
		if err != nil {
			if errors.Is(err, io.EOF) && !s.hangUp && s.calls.Acquire(ctx, maxCalls) == nil {
				s.writer.flush()
			}
			s.end(err)
		} else if message != nil {
			return message, 0, nil
		}
	}
	return nil, 0, context.Cause(ctx)
}

// next reads one frame. It returns no message for a frame that it refused.
func (s *serverStream) next(ctx context.Context) (jsonrpc2.Message, error) {
	frame, err := s.reader.Next()
	switch {
	case errors.Is(err, ErrOversized):
		return nil, s.refuse(frame, toWire(tooLarge()))
	case errors.Is(err, errNoLength):
		return nil, s.refuse(nil, jsonrpc2.NewError(jsonrpc2.ParseError, err.Error()))
	case err != nil:
		return nil, err
	case !json.Valid(frame): // jsonrpc2 only counts the brackets of params.
		return nil, s.refuse(frame, jsonrpc2.Errorf(jsonrpc2.ParseError,
			"the message is not valid JSON: %v", json.Unmarshal(frame, &struct{}{})))
	}
	message, err := jsonrpc2.DecodeMessage(frame)
	if err != nil {
		return nil, s.refuse(frame, jsonrpc2.NewError(jsonrpc2.InvalidRequest,
			`a request is one object with "jsonrpc": "2.0", a method, and an id that is a string or a whole number`))
	}
	if _, ok := message.(*jsonrpc2.Call); ok {
		return message, s.calls.Acquire(ctx, 1)
	}
	return message, nil
}

func (s *serverStream) refuse(frame []byte, reason error) error {
	_, err := s.writer.write(jsonrpc2.NewResponse(recoverID(frame), nil, reason))
	return err
}

// recoverID finds the id in what can be read of a bad frame, so that its sender does not wait for ever.
func recoverID(frame []byte) jsonrpc2.ID {
	decoder := json.NewDecoder(bytes.NewReader(frame))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return jsonrpc2.ID{}
	}
	for {
		var value json.RawMessage
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return jsonrpc2.ID{}
		}
		// A number that the frame ends with may have been cut short.
		if name == "id" && decoder.InputOffset() < int64(len(frame)) {
			return parseID(value)
		}
	}
}

// parseID returns the null id for what is neither a string nor a whole number.
func parseID(raw json.RawMessage) jsonrpc2.ID {
	var (
		number int64
		text   string
	)
	switch {
	case string(raw) == "null":
	case json.Unmarshal(raw, &number) == nil:
		return jsonrpc2.NewNumberID(number)
	case json.Unmarshal(raw, &text) == nil:
		return jsonrpc2.NewStringID(text)
	}
	return jsonrpc2.ID{}
}

// Write sends a message. A reply makes room for another call.
func (s *serverStream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	response, err := s.writer.write(message)
	if err != nil {
		s.end(err)
	} else if response {
		s.calls.Release(1)
	}
	return 0, err
}

// Close has nothing to do: [Server.Serve] ends the streams.
func (*serverStream) Close() error { return nil }
