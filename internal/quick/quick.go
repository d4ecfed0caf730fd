// Package quick answers `mentionls suggest` from a running daemon before the rest of the program is initialised,
// and ends Claude Code's prompt hooks for a prompt that mentions nothing.
//
// Claude Code starts those for every key and every Enter, and initialising the other packages, Bleve above
// all, takes longer than the answer does. Go initialises a package as soon as its imports are
// ready, so this one imports only a few of the standard library's. If anything is unusual it
// steps aside, and the ordinary command runs. A test holds the two to the same output.
package quick

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/popup"
)

// Stdin is standard input, with whatever this package has read of it put back.
var Stdin io.Reader = os.Stdin

const maxInput = 1 << 20

func init() {
	switch args := os.Args[1:]; {
	case len(args) == 4 && args[0] == "hook" && args[1] == "claude" && args[2] == "--part" && mentionsNothing():
		os.Exit(0)
	case len(args) != 1 || args[0] != "suggest" || os.Getenv("MENTIONLS_NO_DAEMON")+os.Getenv("MENTIONLS_WATCH") != "":
		return
	}
	if lines, ok := suggest(os.Getenv("CLAUDE_PROJECT_DIR")); ok {
		if _, err := os.Stdout.WriteString(lines); err == nil {
			os.Exit(0)
		}
	}
}

// borrowInput returns standard input, and puts back what is read of it.
func borrowInput() io.Reader {
	var read bytes.Buffer
	Stdin = io.MultiReader(&read, os.Stdin)
	return io.TeeReader(io.LimitReader(os.Stdin, maxInput), &read)
}

func mentionsNothing() bool {
	var event struct{ Prompt *string }
	return json.NewDecoder(borrowInput()).Decode(&event) == nil && event.Prompt != nil && !strings.Contains(*event.Prompt, "@")
}

// isRoot reports whether a folder is its own root: the top of a checkout, or in none. The ordinary command finds any other's.
func isRoot(folder string) bool {
	if resolved, err := filepath.EvalSymlinks(folder); err != nil || resolved != folder {
		return false
	}
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range [...]string{".git", ".jj"} {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return dir == folder
			}
		}
	}
	return true
}

func suggest(root string) (lines string, ok bool) {
	root = filepath.Clean(root)
	if !filepath.IsAbs(root) || !utf8.ValidString(root) || !isRoot(root) {
		return "", false
	}
	daemon, ok := connect()
	if !ok {
		return "", false
	}
	defer daemon.Close()
	key, err := popup.ReadKey(borrowInput())
	if err != nil || key.Cwd != "" && key.Cwd != root || !popup.IsPath(key.Query) {
		return "", false
	}
	params := map[string]any{
		"query": key.Query, "limit": popup.Asked, "kinds": []string{"file", "directory"}, "session": key.Session, "conversation": key.Conversation(),
	}
	open, _ := json.Marshal(map[string]any{"roots": []string{root}, "env": places.CallerEnv(), "dir": root, "agent": "claude"}) // Plain data always encodes.
	complete, _ := json.Marshal(params)
	_, err = fmt.Fprintf(daemon, `{"jsonrpc":"2.0","id":1,"method":"daemon/open","params":%s}
{"jsonrpc":"2.0","id":2,"method":"mention/complete","params":%s}
`, open, complete)
	if err != nil {
		return "", false
	}
	return readRows(daemon)
}

// readRows reads the two replies. If the first is an error, so is the second.
func readRows(daemon io.Reader) (lines string, ok bool) {
	var reply struct {
		Result *struct {
			Items []struct {
				Kind, Path, Root string
				Restricted       bool
			}
		}
	}
	decoder := json.NewDecoder(daemon)
	if decoder.Decode(&struct{}{}) != nil || decoder.Decode(&reply) != nil || reply.Result == nil {
		return "", false
	}
	shown := 0
	for _, item := range reply.Result.Items {
		row := item.Path
		if row == "" || item.Root != "" || strings.ContainsFunc(row, unicode.IsControl) {
			return "", false
		}
		if item.Kind == "directory" {
			row += "/"
		}
		if !item.Restricted && shown < popup.Shown {
			lines += row + "\n"
			shown++
		}
	}
	return lines, true
}
