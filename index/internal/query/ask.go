package query

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/meaning"
	"github.com/mentionls/mentionls/internal/cores"
)

const (
	// maxRanked is how many files each source of evidence may put forward.
	maxRanked = 150
	// maxExactLines is how far the lines that hold the query as it stands are counted.
	maxExactLines = 2000
)

// evidence is what speaks for a file before it is read. Each measure is from 0 to 1.
type evidence struct {
	file *indexer.File
	// words and symbols are BM25 scores, as a share of the best file's.
	words, symbols float64
	// defines is for a symbol that the query names, and named for a path that it matches.
	defines, named float64
	// spelled is how far the question spells out the file's name, and described the words of a test or a page that is named after it.
	spelled, described float64
	// meaning is how near the file is to the question, beside the other files. near says where, if it is near enough to show.
	meaning float64
	near    meaning.Nearness
	// exact has the lines that hold the query as it stands.
	exact *match
	// unindexed says that words is only a guess.
	unindexed bool
}

// asking is one search in mode q.
type asking struct {
	*Searcher
	*question
	query Query
	view  *view
	// exact is the query as fixed text.
	exact *grep.Pattern

	// mu guards the rest while evidence is gathered.
	mu    sync.Mutex
	files map[string]*evidence
	// cut says that more files match than were put forward.
	cut     bool
	skipped []string
	note    string
}

func (e *Searcher) ask(ctx context.Context, q Query) (*listing, error) {
	question := parseQuestion(q.Query)
	if l, err := e.askAsPattern(ctx, q, question); l != nil || err != nil {
		return l, err
	}
	if err := e.prepare(ctx, q); err != nil {
		return nil, err
	}
	progress := e.index.Progress(indexer.Vectors)
	in := &asking{Searcher: e, question: question, query: q, view: e.view(q), files: map[string]*evidence{}}
	if question.form == formPattern {
		in.note = "no line matches the query as text or as a pattern, so its words were searched for"
		// A backslash shows that a pattern was meant, and a file that lacks one of its words is then no answer.
		if !strings.Contains(question.text, `\`) {
			in.form = formQuestion
		}
	}
	if err := in.gather(ctx); err != nil {
		return nil, err
	}
	if question.form == formName && (q.Word || q.CaseSensitive) {
		maps.DeleteFunc(in.files, func(_ string, e *evidence) bool { return e.exact == nil })
	}
	l, err := in.rank(ctx)
	if err != nil {
		return nil, err
	}
	l.about.Freshness, l.about.Features, l.about.Note = progress.Freshness(), in.skipped, in.note
	l.about.Hint = "No file has these words: try others, or includeIgnored for ignored files."
	return l, nil
}

// askAsPattern answers as find does if the query is a pattern or fixed text that
// some line matches. Otherwise it returns nil, and the query's words are tried.
func (e *Searcher) askAsPattern(ctx context.Context, q Query, question *question) (*listing, error) {
	if text := question.text; len(text) > 2 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2 && !q.Literal {
		q.Query, q.Literal = text[1:len(text)-1], true
	}
	if q.Literal {
		return e.find(ctx, q)
	}
	if question.form != formPattern {
		return nil, nil
	}
	// Code that was pasted in is often a valid pattern too, for something else.
	for _, q.Literal = range [...]bool{true, false} {
		l, err := e.find(ctx, q)
		if err != nil {
			return nil, err
		}
		if matches, _, err := l.reach(ctx, q.limit()); err != nil || len(matches) > 0 {
			return l, err
		}
	}
	return nil, nil
}

func (in *asking) gather(ctx context.Context) error {
	steps := [...]func(context.Context) error{in.gatherExact, in.gatherWords, in.gatherSymbols, in.gatherNamed}
	if err := cores.Each(ctx, len(steps), len(steps), func(_, i int) error { return steps[i](ctx) }); err != nil {
		return err
	}
	slices.Sort(in.skipped)
	// These need the words' rarity.
	if err := in.gatherUnindexed(ctx); err != nil {
		return err
	}
	err := in.gatherMeaning(ctx)
	in.weighNames()
	return err
}

func (in *asking) about(file *indexer.File) *evidence {
	if in.files[file.Path] == nil {
		in.files[file.Path] = &evidence{file: file}
	}
	return in.files[file.Path]
}

func (in *asking) gatherExact(ctx context.Context) (err error) {
	options := grep.Options{Word: in.query.Word, CaseSensitive: in.query.CaseSensitive}
	if in.exact, err = compileText(strings.TrimRight(in.text, "?"), options); err != nil {
		return err
	}
	s := in.grep(in.view, in.exact, in.view.ByRank())
	matches, err := s.wave(ctx, new(tally), func(t tally) bool { return t.lines > maxExactLines && t.files > in.query.limit() })
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, m := range matches {
		in.about(m.file).exact = m
	}
	in.cut = in.cut || len(s.rest) > 0
	return err
}

// rankBy records each file's BM25 score over some fields of a store, or else that the named stage was skipped.
func (in *asking) rankBy(ctx context.Context, name string, stage indexer.Stage, fields []fulltext.Field, record func(*evidence, float64)) (fulltext.Ranking, bool) {
	var ranking fulltext.Ranking
	ok := in.index.Read(stage, func(r *fulltext.Reader) (err error) {
		ranking, err = r.Rank(ctx, fulltext.Request{
			Concepts: in.concepts, All: in.needsAll(), Fields: fields, Keep: in.view.keeps, Limit: max(maxRanked, in.query.limit()+1),
		})
		return err
	})
	in.mu.Lock()
	defer in.mu.Unlock()
	if !ok {
		in.skipped = append(in.skipped, name)
		return ranking, false
	}
	for _, file := range ranking.Files {
		record(in.about(in.view.Get(file.Path)), file.Score/ranking.Files[0].Score)
	}
	in.cut = in.cut || ranking.More
	return ranking, true
}

func (in *asking) gatherWords(ctx context.Context) error {
	fields := []fulltext.Field{fulltext.Body, fulltext.Opening, fulltext.FileName, fulltext.Folders}
	if ranking, ok := in.rankBy(ctx, tagBM25, indexer.Words, fields, func(e *evidence, score float64) { e.words = score }); ok {
		in.setRarity(ranking.Rarity)
	}
	return ctx.Err()
}

func (in *asking) gatherSymbols(ctx context.Context) error {
	fields := []fulltext.Field{fulltext.NameWords}
	in.rankBy(ctx, "symbols", indexer.Symbols, fields, func(e *evidence, score float64) { e.symbols = score })
	var definers []*indexer.File
	for _, name := range in.names {
		_, own := splitName(name)
		found, _ := in.definers(ctx, in.view, own)
		definers = append(definers, found...)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, file := range definers {
		in.about(file).defines = 1
	}
	return ctx.Err()
}

func (in *asking) gatherNamed(ctx context.Context) error {
	const maxWords, maxNamed = 3, 10
	if in.query.Names == nil || len(strings.Fields(in.text)) > maxWords {
		return nil
	}
	named := in.query.Names.Convincing(ctx, in.text, maxNamed)
	in.mu.Lock()
	defer in.mu.Unlock()
	for place, path := range named {
		if file := in.view.Get(path); file != nil && in.view.includes(path) {
			in.about(file).named = 1 / (1 + float64(place)/2)
		}
	}
	return nil
}

// gatherUnindexed looks for the question's words in the files that the index does not hold.
func (in *asking) gatherUnindexed(ctx context.Context) error {
	if len(in.concepts) == 0 || in.query.Ignored == nil && in.index.Fresh(indexer.Words) {
		return nil
	}
	var stems []string
	for _, concept := range in.concepts {
		// A stem may end in a letter that its words lack, as "queri" and "make" do.
		stem := concept[0].Stem
		if len(stem) > 3 {
			stem = strings.TrimRight(stem, "ie")
		}
		stems = append(stems, regexp.QuoteMeta(stem))
	}
	pattern, err := grep.Compile(strings.Join(stems, "|"), grep.Options{})
	if err != nil {
		return err
	}
	s := in.grep(in.view, pattern, in.index.Unindexed(in.view.View, indexer.Words))
	matches, err := s.wave(ctx, new(tally), func(t tally) bool { return t.files > 10*maxRanked })
	in.cut = in.cut || len(s.rest) > 0
	spotter := newSpotter(in.question)
	for _, m := range matches {
		concepts := spotter.concepts(m.file.Path)
		for _, h := range m.hits {
			concepts |= spotter.concepts(h.Text)
		}
		if concepts != 0 && (!in.needsAll() || concepts == 1<<len(in.concepts)-1 || m.count > maxHits) {
			e := in.about(m.file)
			e.words, e.unindexed = in.coverage(concepts), true
		}
	}
	return err
}
