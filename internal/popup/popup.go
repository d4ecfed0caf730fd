// Package popup reads what Claude Code sends for a key in its @ popup.
// Package quick runs before most packages are initialised, so this one imports little.
package popup

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
)

const (
	// Shown is how many rows a popup has.
	Shown = 15
	// Asked leaves room for the restricted files, which are left out.
	Asked = 25

	maxInput = 16 << 20
)

// Key is one request of the popup.
type Key struct {
	Query      string `json:"-"`
	Cwd        string
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
}

// ReadKey does not wait for the end of the input. It passes over the fields that it does not know, or whose type has changed.
func ReadKey(in io.Reader) (Key, error) {
	var input struct {
		Key
		Query any
	}
	err := json.NewDecoder(io.LimitReader(in, maxInput)).Decode(&input)
	_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	query, isString := input.Query.(string)
	switch {
	case errors.Is(err, io.EOF):
		return Key{}, errors.New("it is empty")
	case err != nil && !wrongType:
		return Key{}, err
	case !isString:
		return Key{}, errors.New("it has no query that is a string")
	}
	input.Key.Query = query
	return input.Key, nil
}

// IsPath reports whether a query can only be about the names of files and folders.
func IsPath(query string) bool { return !strings.ContainsAny(query, ":#*(") }
