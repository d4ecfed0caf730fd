package lsp

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/server/internal/text"
)

// buffer is one version of an open document. It is immutable.
type buffer struct {
	// uri is spelled as the editor spells it.
	uri uri.URI
	// path is "" for a document that is no file.
	path string
	// wasOnDisk says that its file was there when it was opened.
	wasOnDisk bool
	// checkout is the git work tree that it is written for, if any.
	checkout checkout
	// agent is the dialect of an agent's prompt buffer, and "" for any other document.
	agent capabilities.Dialect
	// isHooked says that the agent runs our prompt hook, which attaches every mention at Enter.
	isHooked bool
	// number names the document, briefly, in completion items.
	number  int
	version int32
	text    *text.Text
	// fence remembers whether the line being typed is in a code block. A new version keeps it unless a line above has changed.
	fence *atomic.Pointer[fenceState]
	// current ends when this version is replaced, or the document closed.
	current context.Context
	outdate context.CancelFunc
}

// isGone reports whether the editor keeps the document open though its file has been moved or deleted. A file that is yet to be saved is not gone.
func (b *buffer) isGone() bool {
	return b.path != "" && !isOnDisk(b.path) && (b.wasOnDisk || !isOnDisk(filepath.Dir(b.path)))
}

func isOnDisk(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// fenceState says whether a line lies in a fenced code block.
type fenceState struct {
	line   uint32
	inside bool
}

// partialAt returns the mention that is being typed at the cursor. Only the first key on a line reads the text above it.
func (b *buffer) partialAt(cursor text.Position) (text.Partial, bool) {
	partial, ok := b.text.PartialAt(cursor)
	if !ok {
		return partial, false
	}
	fence := b.fence.Load()
	if fence == nil || fence.line != cursor.Line {
		fence = &fenceState{line: cursor.Line, inside: b.text.InFence(cursor.Line)}
		b.fence.Store(fence)
	}
	return partial, !fence.inside
}

// bufferKey is the same for each spelling of a URI.
func bufferKey(address string) string {
	if path := filePath(address); path != "" {
		return path
	}
	if parsed, err := uri.Parse(address); err == nil {
		return string(parsed)
	}
	return address
}

type syncParams struct {
	TextDocument struct {
		URI, Text string
		Version   int32
	}
	ContentChanges []struct {
		Range *text.Range
		Text  string
	}
}

func (s *server) didOpen(ctx context.Context, params syncParams) error {
	opened := params.TextDocument
	s.opened++
	b := &buffer{uri: uri.URI(opened.URI), path: filePath(opened.URI), number: s.opened, version: opened.Version, text: text.New(opened.Text)}
	b.fence = new(atomic.Pointer[fenceState])
	b.wasOnDisk, b.checkout = isOnDisk(b.path), findCheckout(opened.URI)
	var err error
	b.agent = agents.OfPrompt(b.path)
	if b.agent != "" {
		_, target := agents.Hook(string(b.agent))
		b.isHooked = target.AttachesAtEnter()
		err = s.showFailure(ctx, s.ensurePromptRoot(ctx, b.path))
	}
	s.setBuffer(bufferKey(opened.URI), b)
	s.startBackground() // For a client that skips initialized.
	return err
}

func (s *server) didChange(_ context.Context, params syncParams) error {
	key := bufferKey(params.TextDocument.URI)
	old := s.buffers[key]
	if old == nil {
		return fmt.Errorf("%s is not open", params.TextDocument.URI)
	}
	b := *old
	b.version = params.TextDocument.Version
	fence := old.fence.Load()
	for _, change := range params.ContentChanges {
		if change.Range == nil {
			b.text, fence = text.New(change.Text), nil
			continue
		}
		b.text = b.text.Edit(*change.Range, change.Text)
		if fence != nil && min(change.Range.Start.Line, change.Range.End.Line) < fence.line {
			fence = nil
		}
	}
	b.fence = new(atomic.Pointer[fenceState])
	b.fence.Store(fence)
	s.setBuffer(key, &b)
	return nil
}

func (s *server) didClose(_ context.Context, params syncParams) error {
	s.setBuffer(bufferKey(params.TextDocument.URI), nil)
	return nil
}

// maxOpenFiles is how many open files a completion takes into account.
const maxOpenFiles = 20

type openFilesParams struct{ URIs []string }

// didChangeOpenFiles takes a plugin's list of the files in the editor's tabs. The editor syncs only prose, so LSP never tells of the code.
func (s *server) didChangeOpenFiles(_ context.Context, params openFilesParams) error {
	paths := []string{}
	for _, address := range params.URIs {
		if path := filePath(address); path != "" && len(paths) < maxOpenFiles {
			paths = append(paths, path)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.openFiles = paths
	return nil
}

// setBuffer stores a version of a document, or forgets the document for nil.
func (s *server) setBuffer(key string, b *buffer) {
	buffers := maps.Clone(s.buffers)
	if old := buffers[key]; old != nil {
		old.outdate()
		delete(buffers, key)
	}
	if b != nil {
		b.current, b.outdate = context.WithCancel(s.life)
		buffers[key] = b
	}
	s.mu.Lock()
	s.buffers = buffers
	s.mu.Unlock()
	s.diagnostics.add(key)
}

// everything is the range of any whole document.
func everything() text.Range {
	return text.Range{End: text.Position{Line: math.MaxInt32}}
}

func pointAt(p protocol.Position) text.Range {
	return fromProtocol(protocol.Range{Start: p, End: p})
}

func fromProtocol(r protocol.Range) text.Range {
	return text.Range{Start: text.Position(r.Start), End: text.Position(r.End)}
}

func toProtocol(r text.Range) protocol.Range {
	return protocol.Range{Start: protocol.Position(r.Start), End: protocol.Position(r.End)}
}
