package outline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mentionls/mentionls/index/internal/outline/worker"
)

const (
	// maxParsed is the largest file that a grammar is tried on.
	maxParsed = 4 << 20
	// maxGuessed is how much of a file the heuristics, or the Markdown parser, read.
	maxGuessed = 32 << 20
	// A parse may take this much CPU time, several times what sound code needs.
	baseBudget, budgetPerByte = time.Second, 2 * time.Microsecond
	idleAfter                 = 5 * time.Second
)

// Parser answers questions about files. It is safe for concurrent use.
type Parser struct {
	pool  *worker.Pool
	close func()
}

// sharedPool is a pool of workers that lasts as long as any Parser uses it.
type sharedPool struct {
	mu    sync.Mutex
	pool  *worker.Pool // guarded by mu, as is users
	users int
}

// All the workspaces of a process share their workers, so that many of them start no more than one does.
var foregroundPool, backgroundPool sharedPool

// NewParser returns a Parser, which starts nothing until it is used. A
// background one parses at the lowest CPU priority.
func NewParser(background bool) *Parser {
	s := &foregroundPool
	if background {
		s = &backgroundPool
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users++
	if s.users == 1 {
		s.pool = worker.NewPool(background, idleAfter)
	}
	return &Parser{pool: s.pool, close: sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.users--
		if s.users == 0 {
			s.pool.Close()
		}
	})}
}

// Close lets go of the workers. The last Parser to do so stops them, and cancels the calls that need one.
func (p *Parser) Close() { p.close() }

// Outline returns a file's symbols, flat and in source order. But for ErrTooMany, it fails only when cancelled.
func (p *Parser) Outline(ctx context.Context, path string, text []byte) ([]Symbol, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if isMarkdown(path) {
		return headings(text), nil
	}
	lang, code := sourceOf(path, text)
	if lang == "" {
		return nil, nil
	}
	answer, err := p.parse(ctx, request{op: opOutline, lang: lang, code: code})
	if errors.Is(err, ErrNotParsed) {
		return capped(withPrefaces(lang, code, guessOutline(lang, code[:min(len(code), maxGuessed)])))
	}
	symbols := withPrefaces(lang, code, answer.symbols)
	if err == nil && lang.hasSkeleton() {
		return capped(symbols) // its macros were collected without the grammar
	}
	return symbols, err
}

// Uses returns, in source order, the uses of an identifier in a file's code:
// not its definitions, nor comments or strings. But for ErrTooMany, it fails only when cancelled.
func (p *Parser) Uses(ctx context.Context, path string, text []byte, name string) ([]Use, error) {
	lang, code := sourceOf(path, text)
	if lang == "" || !Occurs(code, name) {
		return nil, ctx.Err()
	}
	answer, err := p.parse(ctx, request{op: opUses, lang: lang, query: name, code: code})
	if errors.Is(err, ErrNotParsed) {
		return capped(guessUses(lang, code[:min(len(code), maxGuessed)], name))
	}
	return answer.uses, err
}

// MatchShape returns, in source order, the code that has a pattern's shape.
//
// In the pattern $X stands for one node, the same text each time that the name
// recurs, $_ for any one node, and $$$ for any number. Layout and comments do not
// count. A file without a grammar has no matches. The error is ErrBadPattern if
// the pattern is not code in the file's language, and ErrNotParsed if the file is beyond the limits.
func (p *Parser) MatchShape(ctx context.Context, path string, text []byte, pattern string) ([]Match, error) {
	lang, code := sourceOf(path, text)
	if !lang.hasGrammar() {
		return nil, ctx.Err()
	}
	answer, err := p.parse(ctx, request{op: opShape, lang: lang, query: pattern, code: code})
	if answer.badPattern {
		return nil, fmt.Errorf("%w as %s", ErrBadPattern, lang)
	}
	return answer.matches, err
}

// parse puts a request to a worker. Any failure but a cancellation is ErrNotParsed.
func (p *Parser) parse(ctx context.Context, r request) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	if !r.lang.hasGrammar() || len(r.code) > maxParsed {
		return reply{}, ErrNotParsed
	}
	encoded, err := p.pool.Call(ctx, r.encode(), baseBudget+time.Duration(len(r.code))*budgetPerByte)
	switch {
	case ctx.Err() != nil:
		return reply{}, ctx.Err()
	case errors.Is(err, worker.ErrClosed):
		return reply{}, fmt.Errorf("%w: %w", err, context.Canceled)
	case err != nil:
		return reply{}, fmt.Errorf("%w: %w", ErrNotParsed, err)
	}
	return decodeReply(encoded)
}

// HasGrammar reports whether this build parses a file of this name with a grammar.
func HasGrammar(path string) bool { return languageOf(path).hasGrammar() }

// rulesVersion goes up whenever the same file gets another outline from the same grammars.
const rulesVersion = 3

// Version names what this build's outlines depend on. Outlines stored under another version are stale.
func Version() string { return fmt.Sprint(rulesVersion, slices.Sorted(maps.Keys(grammars))) }

// Lacks says in a sentence what this build cannot do, or nothing if it is complete.
func Lacks() string {
	if withGrammars {
		return ""
	}
	return "This build has no cgo and so no grammars: symbols and references are heuristic, and ast search finds nothing."
}
