package fulltext

import (
	"context"

	index "github.com/blevesearch/bleve_index_api"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// Definer is a file that has a symbol of some name.
type Definer struct {
	File
	// Defines is false if the name is only that of a prototype or a heading.
	Defines bool
}

// Definers returns up to limit files that keep accepts and that have a symbol of that lower-case name.
func (r *Reader) Definers(ctx context.Context, name string, limit int, keep func(File) bool) ([]Definer, error) {
	var found []Definer
	var failure error
	err := r.each(ctx, names, nameTerm(name), func(posting *index.TermFieldDoc) bool {
		var file File
		file, failure = r.file(posting.ID.Value())
		if failure == nil && keep(file) {
			found = append(found, Definer{file, posting.Freq == defined})
		}
		return failure == nil && len(found) < limit
	})
	if failure != nil {
		return nil, failure
	}
	return found, err
}

// MayDefine returns the paths of the files that have a symbol of that
// lower-case name, and of those that are [Omitted].
func (r *Reader) MayDefine(ctx context.Context, name string) (map[string]bool, error) {
	paths := map[string]bool{}
	note := func(file File) bool {
		paths[file.Path] = true
		return false
	}
	for _, name := range [...]string{name, omitted} {
		if _, err := r.Definers(ctx, name, 1, note); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// Names visits the lower-case names that start with prefix and then hold the
// bytes of rest in order. A name may come more than once, and may belong to no
// file any longer. The search gives up after about steps bytes of the
// dictionary, and reports whether it got through.
func (r *Reader) Names(prefix, rest string, steps int, visit func(name string)) (complete bool, err error) {
	segments := r.snapshot.Segments()
	var start, end []byte
	if prefix != "" {
		start, end = []byte(prefix), []byte(prefix+"\xff") // no UTF-8 text has that byte
	}
	var size int64
	for _, s := range segments {
		size += s.FullSize()
	}
	complete = true
	for _, s := range segments {
		dictionary, err := s.Segment().Dictionary(string(names))
		if err != nil {
			return false, err
		}
		// Each segment gets its share, and whatever the earlier ones left over.
		share := int(int64(steps) * s.FullSize() / max(size, 1))
		pattern := &subsequence{text: prefix + rest, anchored: len(prefix), steps: share}
		if err := visitAll(dictionary.AutomatonIterator(pattern, start, end), visit); err != nil {
			return false, err
		}
		complete = complete && pattern.steps >= 0
		steps, size = steps-share+max(pattern.steps, 0), size-s.FullSize()
	}
	return complete, nil
}

func visitAll(entries segment.DictionaryIterator, visit func(string)) error {
	for {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			return err
		}
		visit(entry.Term)
	}
}

// subsequence is a dictionary automaton. Its state is one more than the number
// of bytes of text that it has seen, or zero once nothing can match.
type subsequence struct {
	text     string
	anchored int // how many of text's bytes must come first
	steps    int
}

func (s *subsequence) Start() int               { return 1 }
func (s *subsequence) IsMatch(state int) bool   { return state > len(s.text) }
func (s *subsequence) CanMatch(state int) bool  { return state > 0 }
func (s *subsequence) WillAlwaysMatch(int) bool { return false }

func (s *subsequence) Accept(state int, c byte) int {
	s.steps--
	switch {
	case s.steps < 0 || state == 0:
		return 0
	case state <= len(s.text) && s.text[state-1] == c:
		return state + 1
	case state <= s.anchored:
		return 0
	}
	return state
}
