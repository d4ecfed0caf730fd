package product

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/mentionls/mentionls/capabilities"
)

// Complete returns the paths that `mention/complete` lists.
func (s *Server) Complete(params Params) ([]string, time.Duration, error) {
	result, took, err := Call[struct {
		Items  []struct{ Path string }
		Errors []capabilities.SourceError
	}](s, "mention/complete", params)
	if len(result.Errors) > 0 {
		err = fmt.Errorf("completing %v: %s", params, result.Errors[0].Message)
	}
	paths := make([]string, len(result.Items))
	for i, item := range result.Items {
		paths[i] = item.Path
	}
	return paths, took, err
}

// Status returns the root's state and the process that holds its index. With wait, it returns once all is indexed.
func (s *Server) Status(wait bool) (capabilities.RootStatus, Process, error) {
	result, _, err := Call[capabilities.StatusResult](s, "mention/status", Params{"wait": wait})
	if err != nil {
		return capabilities.RootStatus{}, 0, err
	}
	root := result.Roots[0]
	if wait && root.Content.State != capabilities.Fresh {
		err = fmt.Errorf("the content index of %s is %s: %q", root.Root, root.Content.State, root.Problems)
	}
	return root, Process(result.PID), err
}

// Editor is an LSP connection with one prompt open.
type Editor struct {
	*Server
	document string
	version  int
	// line is the number of the last line, which is typed in.
	line int
}

// Prompt is the path of an editor's document, which is never saved.
const Prompt = "prompt.md"

// Edit starts the language server on root.
func (in Install) Edit(ctx context.Context, root string) (*Editor, error) {
	s, err := start(in.Command(ctx, "--stdio"), true)
	if err != nil {
		return nil, err
	}
	folder := &url.URL{Scheme: "file", Path: root}
	e := &Editor{Server: s, document: folder.JoinPath(Prompt).String()}
	_, _, err = Call[any](s, "initialize", Params{
		"processId": nil, "rootUri": folder.String(), "capabilities": Params{},
		"workspaceFolders": []Params{{"uri": folder.String(), "name": "bench"}},
	})
	err = errors.Join(err, s.notify("initialized", Params{}), s.notify("textDocument/didOpen", Params{
		"textDocument": Params{"uri": e.document, "languageId": "markdown", "version": e.version, "text": ""},
	}))
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return e, nil
}

// Paste replaces the prompt with whole lines of text, after which the typing goes on.
func (e *Editor) Paste(text string) error {
	e.version, e.line = e.version+1, strings.Count(text, "\n")
	return e.notify("textDocument/didChange", Params{
		"textDocument": Params{"uri": e.document, "version": e.version}, "contentChanges": []Params{{"text": text}},
	})
}

// Type ends the prompt with a mention of query, and returns how many completions the editor gets.
func (e *Editor) Type(query string) (int, time.Duration, error) {
	if strings.Contains(query, " ") {
		query = `"` + query
	}
	text := "Please look at @" + query
	e.version++
	wholeLine := Params{"start": Params{"line": e.line, "character": 0}, "end": Params{"line": e.line, "character": 1000}}
	err := e.notify("textDocument/didChange", Params{
		"textDocument": Params{"uri": e.document, "version": e.version}, "contentChanges": []Params{{"range": wholeLine, "text": text}},
	})
	if err != nil {
		return 0, 0, err
	}
	list, took, err := Call[struct{ Items []struct{} }](e.Server, "textDocument/completion", Params{
		"textDocument": Params{"uri": e.document}, "position": Params{"line": e.line, "character": len(utf16.Encode([]rune(text)))},
	})
	return len(list.Items), took, err
}

// Close shuts the language server down.
func (e *Editor) Close() error {
	_, _, err := Call[any](e.Server, "shutdown", nil)
	return errors.Join(err, e.notify("exit", nil), e.Server.Close())
}
