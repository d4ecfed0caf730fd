package query

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/outline"
)

// texts holds the buffers that whole files are read into.
var texts = sync.Pool{New: func() any { return new([]byte) }}

// withText examines a file's whole text, which is valid only during the call.
func (v *view) withText(en *entry, most int64, examine func(text []byte) outcome) outcome {
	scratch := texts.Get().(*[]byte)
	defer texts.Put(scratch)
	text, stamp, err := v.disk.ReadText(en.path, most, scratch)
	if err != nil {
		return outcome{failure: err}
	}
	o := examine(text)
	if o.match != nil {
		o.match.size, o.match.state.Path, o.match.state.Sum = stamp.Size, en.path, grep.Checksum(text)
	}
	return o
}

// withCode is withText for a file that has a match for each pattern, which is
// far cheaper to find out than to parse it.
func (v *view) withCode(ctx context.Context, en *entry, patterns []*grep.Pattern, examine func(text []byte) outcome) outcome {
	for _, p := range patterns {
		if o := v.scan(ctx, en, p, grep.Limits{Count: 1}); o.match == nil {
			return o
		}
	}
	return v.withText(en, mostCodeBytes, examine)
}

func compileText(text string, options grep.Options) (*grep.Pattern, error) {
	options.Literal = true
	return grep.Compile(strings.ToValidUTF8(text, "\ufffd"), options)
}

// splitName takes Type.method and Type::method apart. The container may be empty.
func splitName(name string) (container, own string) {
	if at := strings.LastIndexAny(name, ".:"); at > 0 && at < len(name)-1 && !strings.ContainsAny(name, " \t") {
		return strings.TrimRight(name[:at], ":"), name[at+1:]
	}
	return "", name
}

func (e *Engine) refs(_ context.Context, q Query) (*listing, error) {
	v := e.view(q)
	_, name := splitName(strings.TrimSpace(q.Text))
	pattern, err := compileText(name, grep.Options{CaseSensitive: true, Word: isIdentifier(name)})
	if err != nil {
		return nil, err
	}
	examine := func(ctx context.Context, en *entry) outcome {
		return v.withCode(ctx, en, []*grep.Pattern{pattern}, func(text []byte) outcome {
			uses, err := e.options.Parser.Uses(ctx, en.path, text, name)
			marks := make([]mark, len(uses))
			for i, use := range uses {
				marks[i] = mark{use.Line, Span{use.Column, use.Column + use.Length}, tagsOf(use.Kind, use.Heuristic)}
			}
			return outcome{match: matchOfMarks(en, text, marks), parsed: len(text), failure: err}
		})
	}
	return &listing{
		engine: e, relate: func(ctx context.Context, _ *match) []Related { return e.related(ctx, v, name, false) },
		sweep: &sweep{workers: e.workers, rest: v.byRank(), screen: v.screen(pattern), examine: examine, admits: func(en *entry) bool { return v.mayMatch(en, pattern) }},
		about: Result{
			Progress: e.progress(filterStage),
			Hint:     "No code uses exactly that name: try mode find, which also searches comments and strings.",
		},
	}, nil
}

func matchOfMarks(en *entry, text []byte, marks []mark) *match {
	if len(marks) == 0 {
		return nil
	}
	m := &match{entry: en}
	m.hits, m.count = hitsOf(text, marks)
	m.score = scoreOfCount(en, m.count)
	return m
}

func (e *Engine) ast(_ context.Context, q Query) (*listing, error) {
	v := e.view(q)
	var patterns []*grep.Pattern
	for _, word := range outline.ShapeLiterals(q.Text) {
		pattern, err := compileText(word, grep.Options{CaseSensitive: true})
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	examine := func(ctx context.Context, en *entry) outcome {
		return v.withCode(ctx, en, patterns, func(text []byte) outcome {
			shapes, err := e.options.Parser.MatchShape(ctx, en.path, text, q.Text)
			if errors.Is(err, outline.ErrBadPattern) {
				return outcome{} // it may well be code in the next file's language
			}
			return outcome{match: matchOfMarks(en, text, marksOfShapes(text, shapes)), parsed: len(text), failure: err}
		})
	}
	admits := func(en *entry) bool { return v.mayMatch(en, patterns...) && outline.HasGrammar(en.path) }
	l := &listing{engine: e, sweep: &sweep{workers: e.workers, rest: v.byRank(), admits: admits, examine: examine}, about: Result{
		Progress: e.progress(filterStage),
		Hint:     "No code has that shape. Write a whole expression or statement, with $X for one node and $$$ for any number.",
	}}
	if lacks := outline.Lacks(); lacks != "" {
		l.about.Note, l.about.Skipped = lacks, []string{"ast"}
	}
	return l, nil
}

func marksOfShapes(text []byte, shapes []outline.Match) []mark {
	marks := make([]mark, len(shapes))
	line, lineStart := 1, 0
	for i, shape := range shapes {
		if shape.Line != line {
			line, lineStart = shape.Line, bytes.LastIndexByte(text[:shape.Start], '\n')+1
		}
		marks[i] = mark{line, Span{shape.Start - lineStart, shape.End - lineStart}, tagsOf(tagText, false)}
	}
	return marks
}
