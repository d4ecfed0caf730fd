package query

import (
	"context"

	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
)

// Usage is a file that uses a name, or defines it.
type Usage struct {
	Path string
	// Text is valid only during the call that it is passed to.
	Text    []byte
	Symbols []outline.Symbol
	Uses    []outline.Use
}

// Uses calls visit, from several goroutines, for the files that hold a name. It stops after about limit uses.
// It returns the files that count, source before tests, and whether those are all. A few more may have been visited.
func (e *Searcher) Uses(ctx context.Context, name string, limit int, visit func(Usage)) (paths []string, complete bool, err error) {
	e.disk.Expire()
	v := e.view(Query{})
	pattern, err := compileText(name, grep.Options{CaseSensitive: true, Word: isIdentifier(name)})
	if err != nil {
		return nil, false, err
	}
	examine := func(ctx context.Context, file *indexer.File) outcome {
		// A small file that passed its filter nearly always has the name, so a scan would only read it twice.
		var mustMatch []*grep.Pattern
		if !file.Known || file.Stamp.Size > maxContextBytes {
			mustMatch = append(mustMatch, pattern)
		}
		return v.withCode(ctx, file, mustMatch, func(text []byte) (o outcome) {
			if !outline.Occurs(text, name) {
				return o
			}
			usage := Usage{Path: file.Path, Text: text}
			usage.Symbols, o.parsed, o.failure = e.outline(ctx, file.Path, text)
			var sure bool
			usage.Uses, sure = outline.PlainUses(file.Path, text, name, usage.Symbols)
			if !sure && o.failure == nil {
				usage.Uses, o.failure = e.parser.Uses(ctx, file.Path, text, name)
				o.parsed += len(text)
			}
			visit(usage)
			o.match = &match{file: file, count: len(usage.Uses)}
			return o
		})
	}
	s := &sweep{
		workers: e.workers, rest: e.candidates(ctx, v, pattern, v.ByRank()), examine: examine,
		admits: func(file *indexer.File) bool { return v.mayMatch(file, pattern) && outline.IsCode(file.Path) },
	}
	var total tally
	matches, err := s.wave(ctx, &total, func(t tally) bool { return t.lines >= limit || t.parsed > maxParsedBytes })
	for _, m := range matches {
		paths = append(paths, m.file.Path)
	}
	return paths, len(s.rest) == 0 && total.failures == 0, err
}
