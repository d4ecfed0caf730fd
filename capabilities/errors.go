package capabilities

import (
	"errors"
	"fmt"
)

// Code is the stable name of a failure. It travels as the JSON-RPC error's data.code.
type Code string

// The failures.
const (
	InvalidParams         Code = "invalid_params"
	TooLarge              Code = "too_large"
	NotFound              Code = "not_found"
	AlreadyExists         Code = "already_exists"
	OutsideWorkspace      Code = "outside_workspace"
	Restricted            Code = "restricted"
	UnknownSource         Code = "unknown_source"
	FilterUnsupported     Code = "filter_unsupported"
	CursorInvalid         Code = "cursor_invalid"
	CursorExpired         Code = "cursor_expired"
	AuthorizationRequired Code = "authorization_required"
	SourceFailed          Code = "source_failed"
	ReadOnly              Code = "read_only"
)

// Error is a failure with a code. Its message names the cause and the way out.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an [*Error] with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the [*Error] in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}
