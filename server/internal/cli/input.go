package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/session"
)

// maxInput is past the Service's own limit on a text in any encoding, and keeps an endless input from filling memory.
const maxInput = 16 << 20

// readText reads the named file, or standard input for "" and "-", as UTF-8 with LF line ends.
func (a *app) readText(ctx context.Context, file string) (string, error) {
	name := file
	if isStandardInput(file) {
		name = "standard input"
	}
	text, err := interruptible(ctx, func() (string, error) {
		if isStandardInput(file) {
			if isTerminal(a.Stdin) {
				a.note("reading from the terminal; end with Ctrl+D, or pipe the text in")
			}
			return a.decodeText(a.Stdin, name)
		}
		opened, err := os.Open(file)
		if err != nil {
			return "", err
		}
		defer opened.Close()
		return a.decodeText(opened, name)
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
func (a *app) decodeText(in io.Reader, name string) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(in, maxInput+1))
	if err != nil {
		return "", err
	}
	if len(raw) > maxInput {
		return "", fmt.Errorf("it is over %s", byteSize(maxInput))
	}
	legacy := a.legacyCharset()
	warning := charset.Decode(raw, legacy).Loss()
	text, err := disk.Decode(raw, legacy)
	if err != nil {
		return "", errors.New("it holds NUL bytes, so it is not text, or is UTF-16 without a byte order mark")
	}
	if warning != "" {
		a.note("%s: %s", name, warning)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}

// legacyCharset returns the charset that the encoding key names, in the user's config or that of the project around the current directory.
func (a *app) legacyCharset() charset.Charset {
	dir, _ := realWorkingDir() // Without it, only the user's config counts.
	user, root := config.User(a.places.Config), config.Root(session.DefaultRoot(dir))
	user.Reload()
	root.Reload()
	legacy, _ := charset.Named(user.Settings().With(root.Settings()).Encoding) // A setting with a fault is left out.
	return legacy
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
