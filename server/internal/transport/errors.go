package transport

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"github.com/mentionls/mentionls/capabilities"
)

// The error codes that LSP adds to JSON-RPC's.
const (
	requestCancelled jsonrpc2.Code = -32800
	requestFailed    jsonrpc2.Code = -32803
)

// ErrConnectionLost is in the chain of a [Client]'s error when the connection
// ended before the reply came. The server may or may not have run the request.
var ErrConnectionLost = errors.New("the connection to the server was lost")

// errorData is the data member of an error on the wire.
type errorData struct {
	Code capabilities.Code `json:"code"`
}

// UnknownMethod is the error for a method that nothing serves.
func UnknownMethod(name string) error {
	return jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %.80q", name)
}

func tooLarge() error {
	return capabilities.Errorf(capabilities.TooLarge, "the message is over %d MiB; send less at a time", maxMessage>>20)
}

// toWire gives an error its JSON-RPC form.
func toWire(err error) error {
	wire := jsonrpc2.NewError(jsonrpc2.InternalError, strings.ToValidUTF8(err.Error(), "\uFFFD"))
	if code := capabilities.CodeOf(err); code != "" {
		wire.Code = requestFailed
		if code == capabilities.InvalidParams || code == capabilities.TooLarge {
			wire.Code = jsonrpc2.InvalidParams
		}
		wire.Data, _ = json.Marshal(errorData{code}) // A string always encodes.
	} else if inner, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		wire.Code, wire.Data = inner.Code, inner.Data
	} else if errors.Is(err, context.Canceled) {
		wire.Code, wire.Message = requestCancelled, "the request was cancelled"
	}
	return wire
}

// ErrorObject is toWire for a reply that is encoded with encoding/json.
func ErrorObject(err error) map[string]any {
	wire, _ := errors.AsType[*jsonrpc2.Error](toWire(err))
	return map[string]any{"code": wire.Code, "message": wire.Message, "data": json.RawMessage(wire.Data)}
}

// fromWire undoes toWire.
func fromWire(wire *jsonrpc2.Error) error {
	var data errorData
	switch {
	case json.Unmarshal(wire.Data, &data) == nil && data.Code != "":
		return &capabilities.Error{Code: data.Code, Message: wire.Message}
	case wire.Code == requestCancelled:
		return fmt.Errorf("the server gave up the request: %w", context.Canceled)
	}
	return wire
}
