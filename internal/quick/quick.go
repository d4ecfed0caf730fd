// Package quick answers `mentionls suggest` from a running daemon before the rest of the program is initialised.
//
// Claude Code starts that command for every key, and initialising the other packages, Bleve above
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
)

// Stdin is standard input, with whatever this package has read of it put back.
var Stdin io.Reader = os.Stdin

// maxSuggestions is how many paths Claude Code shows.
const maxSuggestions = 15

func init() {
	if len(os.Args) != 2 || os.Args[1] != "suggest" || os.Getenv("MENTIONLS_NO_DAEMON")+os.Getenv("MENTIONLS_WATCH") != "" {
		return
	}
	if lines, ok := suggest(os.Getenv("CLAUDE_PROJECT_DIR")); ok {
		if _, err := os.Stdout.WriteString(lines); err == nil {
			os.Exit(0)
		}
	}
}

func suggest(root string) (lines string, ok bool) {
	if !filepath.IsAbs(root) || !utf8.ValidString(root) {
		return "", false
	}
	daemon, ok := connect()
	if !ok {
		return "", false
	}
	defer daemon.Close()
	var read bytes.Buffer
	Stdin = io.MultiReader(&read, os.Stdin)
	var input struct{ Query *string }
	if json.NewDecoder(io.TeeReader(io.LimitReader(os.Stdin, 1<<20), &read)).Decode(&input) != nil || input.Query == nil {
		return "", false
	}
	quotedRoot, _ := json.Marshal(filepath.Clean(root)) // Strings always encode.
	env, _ := json.Marshal(places.CallerEnv())
	query, _ := json.Marshal(*input.Query)
	_, err := fmt.Fprintf(daemon, `{"jsonrpc":"2.0","id":1,"method":"daemon/open","params":{"roots":[%s],"env":%s,"dir":%[1]s}}
{"jsonrpc":"2.0","id":2,"method":"mention/complete","params":{"query":%[3]s,"limit":%d,"kinds":["file","directory"]}}
`, quotedRoot, env, query, maxSuggestions)
	if err != nil {
		return "", false
	}
	return readPaths(daemon)
}

// readPaths reads the two replies. If the first is an error, so is the second.
func readPaths(daemon io.Reader) (lines string, ok bool) {
	var reply struct {
		Result *struct {
			Items []struct{ Kind, Path, Root string }
		}
	}
	decoder := json.NewDecoder(daemon)
	if decoder.Decode(&struct{}{}) != nil || decoder.Decode(&reply) != nil || reply.Result == nil {
		return "", false
	}
	for _, item := range reply.Result.Items {
		if item.Path == "" || item.Root != "" || strings.ContainsFunc(item.Path, unicode.IsControl) {
			return "", false
		}
		lines += item.Path
		if item.Kind == "directory" {
			lines += "/"
		}
		lines += "\n"
	}
	return lines, true
}
