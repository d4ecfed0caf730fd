package lsp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/template"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
	"golang.org/x/tools/txtar"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/internal/coordinator"
	"github.com/mentionls/mentionls/server/internal/lsp"
)

// TestScenarios runs each testdata/*.txtar: a script, then the files of a
// workspace, which is also the working directory. The steps are:
//
//	init [JSON]            connects and initializes; JSON's members replace the usual ones
//	open PATH ["TEXT"]     opens a document, by default with its text on disk
//	edit PATH "OLD" "NEW"  replaces the first OLD, as an incremental change
//	write PATH "TEXT"      writes a file
//	remove PATH            removes one
//	> METHOD JSON          sends a request; an error reply is {error, message}
//	notify METHOD JSON     sends a notification
//	await METHOD           waits until the list of the server's METHOD messages meets the expectations
//	apply SELECTOR         gives the texts, by path, that the selected workspace edit would leave
//
// Indented lines are expectations of the step above: SELECTOR OPERATOR JSON. A
// selector is a dotted path, in which * maps over a list, -1 is the last
// element, and "." alone is the whole. The operators are =, starts, has and lacks.
// Every line is a text/template, with the functions of [scenario.functions].
func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			// Only a scenario that is about to fail meets this limit.
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			s := &scenario{T: t, ctx: ctx, root: filepath.Join(t.TempDir(), "work"), texts: map[string]string{}}
			for _, f := range archive.Files {
				s.write(f.Name, s.expand(string(f.Data)))
			}
			t.Chdir(s.root)
			// What a prompt buffer gets depends on the agents' settings.
			for _, name := range []string{"HOME", "USERPROFILE"} {
				t.Setenv(name, filepath.Join(s.root, "..", "home"))
			}
			s.run(strings.Split(string(archive.Comment), "\n"))
		})
	}
}

type scenario struct {
	*testing.T
	ctx    context.Context
	root   string
	editor *editor
	// texts are the open documents, by path.
	texts   map[string]string
	version int
	// last is the result of the latest request.
	last any
}

func (s *scenario) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s *scenario) uri(path string) uri.URI {
	if strings.HasPrefix(path, "untitled:") {
		return uri.URI(path)
	}
	return uri.File(filepath.Join(s.root, path))
}

func encode(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(out.String())
}

func (s *scenario) functions() template.FuncMap {
	doc := func(path string) string { return fmt.Sprintf(`"textDocument": {"uri": %q}`, s.uri(path)) }
	// cursor finds a text in an open document. A bar in it marks the position.
	cursor := func(path, marked string) string {
		at := strings.Index(s.texts[path], strings.Replace(marked, "|", "", 1))
		if at < 0 {
			s.Fatalf("%s has no %q", path, marked)
		}
		return encode(positionOf(s.texts[path], at+strings.Index(marked, "|")))
	}
	return template.FuncMap{
		"abs":  func(path string) string { return filepath.Join(s.root, path) },
		"uri":  s.uri,
		"doc":  doc,
		"last": func(selector string) string { return encode(pick(s.last, selector)) },
		"at":   func(path, marked string) string { return doc(path) + `, "position": ` + cursor(path, marked) },
		"in": func(path, marked string) string {
			return doc(path) + fmt.Sprintf(`, "range": {"start": %s, "end": %[1]s}`, cursor(path, marked))
		},
	}
}

func (s *scenario) expand(text string) string {
	parsed, err := template.New("").Delims("<<", ">>").Funcs(s.functions()).Parse(text)
	s.must(err)
	var out strings.Builder
	s.must(parsed.Execute(&out, nil))
	return out.String()
}

func (s *scenario) write(path, text string) {
	path = filepath.Join(s.root, path)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(text), 0o644))
}

func (s *scenario) run(lines []string) {
	for i, line := range lines {
		if line == "" || line[0] == '#' || line[0] == ' ' {
			continue
		}
		var expectations []string
		for j := i + 1; j < len(lines) && strings.HasPrefix(lines[j], " "); j++ {
			expectations = append(expectations, s.expand(strings.TrimSpace(lines[j])))
		}
		verb, rest, _ := strings.Cut(s.expand(line), " ")
		var failures []string
		if verb == "await" {
			failures = s.await(rest, expectations)
		} else {
			failures = unmet(s.step(verb, rest), expectations)
		}
		if len(failures) > 0 {
			s.Errorf("line %d: %s\n%s", i+1, line, strings.Join(failures, "\n"))
		}
	}
}

func (s *scenario) await(method string, expectations []string) []string {
	for {
		messages, news := s.editor.messages(method)
		failures := unmet(messages, expectations)
		if len(failures) == 0 {
			return nil
		}
		select {
		case <-news:
		case <-s.ctx.Done():
			return failures
		}
	}
}

func (s *scenario) step(verb, rest string) any {
	name, arguments, _ := strings.Cut(rest, " ")
	var first, second string
	quoted, _ := fmt.Sscanf(arguments, "%q %q", &first, &second)
	switch verb {
	case "init":
		return s.initialize(rest)
	case ">":
		return s.request(name, arguments)
	case "apply":
		return s.apply(pick(s.last, name))
	case "notify":
		s.notify(name, arguments)
	case "write":
		s.write(name, first)
	case "remove":
		waittest.Remove(s.T, filepath.Join(s.root, name))
	case "open":
		s.texts[name] = first
		if quoted == 0 {
			s.texts[name] = s.onDisk(name)
		}
		s.notify("textDocument/didOpen", fmt.Sprintf(`{"textDocument": {"uri": %q, "languageId": "markdown", "version": 0, "text": %s}}`,
			s.uri(name), encode(s.texts[name])))
	case "edit":
		text := s.texts[name]
		at := strings.Index(text, first)
		s.texts[name], s.version = strings.Replace(text, first, second, 1), s.version+1
		s.notify("textDocument/didChange", fmt.Sprintf(`{"textDocument": {"uri": %q, "version": %d}, "contentChanges": [{"range": %s, "text": %s}]}`,
			s.uri(name), s.version, encode(protocol.Range{Start: positionOf(text, at), End: positionOf(text, at+len(first))}), encode(second)))
	default:
		s.Fatalf("unknown step %q", verb)
	}
	return nil
}

func (s *scenario) onDisk(path string) string {
	content, err := os.ReadFile(filepath.Join(s.root, path))
	s.must(err)
	return strings.TrimPrefix(string(content), "\uFEFF")
}

func (s *scenario) notify(method, params string) {
	s.must(s.editor.conn.Notify(s.ctx, method, json.RawMessage(params)))
}

func (s *scenario) request(method, params string) any {
	result, err := s.editor.call(s.ctx, method, params)
	s.must(err)
	s.last = result
	return result
}

func (s *scenario) initialize(overrides string) any {
	params := map[string]any{"capabilities": struct{}{}, "workspaceFolders": []any{map[string]any{"uri": s.uri("."), "name": "work"}}}
	if overrides != "" {
		s.must(json.Unmarshal([]byte(overrides), &params))
	}
	host := coordinator.New(coordinator.Config{Log: zap.NewNop(), Places: places.In(s.TempDir())})
	s.Cleanup(func() { s.must(host.Close()) })
	s.editor, s.texts = connect(s, lsp.Config{Open: host.Open}), map[string]string{}
	result := s.request("initialize", encode(params))
	s.notify("initialized", "{}")
	return result
}

func (s *scenario) apply(value any) any {
	var edit struct {
		Changes map[uri.URI][]protocol.TextEdit
	}
	s.must(json.Unmarshal([]byte(encode(value)), &edit))
	texts := map[string]any{}
	for address, edits := range edit.Changes {
		path, err := filepath.Rel(s.root, address.FsPath())
		s.must(err)
		path = filepath.ToSlash(path)
		text, open := s.texts[path]
		if !open {
			text = s.onDisk(path)
		}
		for _, e := range slices.Backward(edits) {
			text = text[:offsetOf(text, e.Range.Start)] + e.NewText + text[offsetOf(text, e.Range.End):]
		}
		texts[path] = text
	}
	return texts
}

// pick returns what a selector names, or nil.
func pick(value any, selector string) any {
	key, rest, _ := strings.Cut(selector, ".")
	if key == "" {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		return pick(value[key], rest)
	case []any:
		if key == "*" {
			picked := []any{}
			for _, element := range value {
				picked = append(picked, pick(element, rest))
			}
			return picked
		}
		if i, err := strconv.Atoi(key); err == nil && -len(value) <= i && i < len(value) {
			return pick(value[(i+len(value))%len(value)], rest)
		}
	}
	return nil
}

// unmet lists the expectations that a result fails. An error reply fails unless one of them names it.
func unmet(result any, expectations []string) (failures []string) {
	if pick(result, "error") != nil && !slices.ContainsFunc(expectations, func(e string) bool { return strings.HasPrefix(e, "error ") }) {
		return []string{"failed: " + encode(result)}
	}
	for _, expectation := range expectations {
		parts := strings.SplitN(expectation, " ", 3)
		if got := pick(result, parts[0]); !holds(got, parts[1], decoded([]byte(parts[2]))) {
			failures = append(failures, fmt.Sprintf("want %s\n got %s", expectation, encode(got)))
		}
	}
	return failures
}

func holds(got any, operator string, want any) bool {
	text, isText := got.(string)
	list, isList := got.([]any)
	wanted, _ := want.([]any)
	contains := func(part any) bool {
		return isText && strings.Contains(text, fmt.Sprint(part)) || slices.ContainsFunc(list, func(e any) bool { return reflect.DeepEqual(e, part) })
	}
	switch operator {
	case "=":
		return reflect.DeepEqual(got, want)
	case "starts":
		return len(wanted) > 0 && len(list) >= len(wanted) && reflect.DeepEqual(list[:len(wanted)], wanted) ||
			isText && strings.HasPrefix(text, fmt.Sprint(want))
	case "has":
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(part any) bool { return !contains(part) })
	case "lacks":
		return len(wanted) > 0 && (isText || isList) && !slices.ContainsFunc(wanted, contains)
	}
	return false
}
