package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/server/internal/text"
)

// maxInput is past the Service's own limit on a text in any encoding, and keeps an endless input from filling memory.
const maxInput = 16 << 20

var errIsFolder = errors.New("it is a directory")

// readText reads a pipe or a file outside the roots, or standard input for "" and "-", as UTF-8 with LF line ends.
func (a *app) readText(ctx context.Context, service capabilities.Service, file string) (string, error) {
	name := file
	if isStandardInput(file) {
		name = "standard input"
	}
	text, err := interruptible(ctx, func() (string, error) {
		if isStandardInput(file) {
			if isTerminal(a.Stdin) {
				a.note("reading from the terminal; end with Ctrl+D, or pipe the text in")
			}
			return a.decodeText(ctx, service, a.Stdin, name)
		}
		opened, err := os.Open(file)
		if err != nil {
			return "", err
		}
		defer opened.Close()
		if info, err := opened.Stat(); err == nil && info.IsDir() {
			return "", errIsFolder
		}
		return a.decodeText(ctx, service, opened, name)
	})
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	return text, nil
}

func isStandardInput(file string) bool { return file == "" || file == "-" }

// withoutBOM drops a byte order mark from in, and converts from UTF-16 if the mark says so.
func withoutBOM(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// decodeText reads text as a workspace's file is read, and gives it LF line ends.
func (a *app) decodeText(ctx context.Context, service capabilities.Service, in io.Reader, name string) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(in, maxInput+1))
	if err != nil {
		return "", err
	}
	if len(raw) > maxInput {
		return "", fmt.Errorf("it is over %s", text.ByteSize(maxInput))
	}
	var legacy charset.Charset
	if !utf8.Valid(raw) {
		legacy = configuredCharset(ctx, service)
	}
	decoded := charset.Decode(raw, legacy)
	if bytes.IndexByte(decoded.UTF8, 0) >= 0 {
		return "", errors.New("it holds NUL bytes, so it is not text, or is UTF-16 without a byte order mark")
	}
	if warning := decoded.Loss(); warning != "" {
		a.note("%s: %s", name, warning)
	}
	return text.WithLF(string(decoded.UTF8)), nil
}

// configuredCharset returns the charset that the encoding key names for the current root, or the zero one.
func configuredCharset(ctx context.Context, service capabilities.Service) (legacy charset.Charset) {
	status, err := service.Status(ctx, capabilities.StatusParams{Common: capabilities.Common{Wait: new(false)}})
	if err == nil {
		legacy, _ = charset.Named(status.Roots[0].Encoding) // A setting with a fault was left out.
	}
	return legacy
}

// readPrompt reads a file of the workspace by the workspace's rules, so that naming a secret as the prompt does not print it.
func (a *app) readPrompt(ctx context.Context, service capabilities.Service, at viewpoint, file string) (string, error) {
	if isStandardInput(file) {
		return a.readText(ctx, service, file)
	}
	path := at.absolute(file)
	if !at.holds(path) {
		return a.readText(ctx, service, path)
	}
	var prompt strings.Builder
	params, warning := capabilities.ReadParams{Path: path}, ""
	for more := true; more; {
		window, err := service.Read(ctx, params)
		switch {
		case capabilities.CodeOf(err) == capabilities.InvalidParams:
			// The Service opens no pipe, and the user has named this one for its text.
			return a.readText(ctx, service, path)
		case err != nil:
			return "", err
		case !window.Present:
			return "", fmt.Errorf("cannot read %s: no such file or directory", file)
		case window.Binary:
			return "", fmt.Errorf("cannot read %s: it is not text", file)
		case window.Size > maxInput:
			return "", fmt.Errorf("cannot read %s: it is over %s", file, text.ByteSize(maxInput))
		}
		prompt.WriteString(window.Content)
		params.Offset, warning = window.Offset+window.Bytes, cmp.Or(warning, window.Warning)
		more = params.Offset < window.Size && window.Bytes > 0
	}
	if warning != "" {
		a.note("%s: %s", file, warning)
	}
	return text.WithLF(prompt.String()), nil
}

// interruptible gives up on read when ctx ends. Nothing can stop a read of a
// terminal or a pipe, so it is then left to end with the process.
func interruptible[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var (
		value T
		done  = make(chan error, 1)
	)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
