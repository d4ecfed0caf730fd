package query

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/ranking"
)

// maxExactLines is how far the lines that hold the query as it stands are counted.
const maxExactLines = 2000

// asking is one search in mode q.
type asking struct {
	*weighing
	query Query
	view  *view
	// exact is the query as fixed text, and exactMatches has the lines that hold it, by path.
	exact        *grep.Pattern
	exactMatches map[string]*match
	// unindexed has the files whose words are only a guess until they are read.
	unindexed map[string]bool
	note      string
}

func (e *Searcher) ask(ctx context.Context, q Query) (*listing, error) {
	question := parseQuestion(q.Query, formOf(strings.TrimSpace(q.Query)), false)
	if l, err := e.askAsPattern(ctx, q, question); l != nil || err != nil {
		return l, err
	}
	if err := e.prepare(ctx, q); err != nil {
		return nil, err
	}
	progress, v := e.index.Progress(indexer.Vectors), e.view(q)
	in := &asking{query: q, view: v, exactMatches: map[string]*match{}, unindexed: map[string]bool{}, weighing: &weighing{
		Searcher: e, question: question, sheet: new(ranking.Sheet), table: q.Names, limit: max(maxRanked, q.limit()+1),
		keeps: v.keepsPath, includes: v.includes, describe: v.Get, read: e.index.Read,
	}}
	if question.form == formPattern {
		in.note = "no line matches the query as text or as a pattern, so its words were searched for"
		// A backslash shows that a pattern was meant, and a file that lacks one of its words is then no answer.
		if !strings.Contains(question.text, `\`) {
			in.form = formQuestion
		}
	}
	if err := in.gatherAll(ctx); err != nil {
		return nil, err
	}
	l, err := in.list(ctx)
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
	if text := question.text; mayBeHeld(text) && len(text) > 2 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2 && !q.Literal {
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

// gatherAll adds to the ranker's evidence what only a query has: that it may be a name, or a piece of the text that is sought.
func (in *asking) gatherAll(ctx context.Context) error {
	var exact []*match
	more := false
	steps := [...]func() error{
		func() (err error) {
			exact, more, err = in.findExact(ctx)
			return err
		},
		func() error {
			in.gatherNamed(ctx)
			in.gatherDefiners(ctx)
			return in.gather(ctx)
		},
	}
	if err := cores.Each(ctx, len(steps), len(steps), func(_, i int) error { return steps[i]() }); err != nil {
		return err
	}
	// A longer phrase is less likely to be there by chance.
	certainty := max(in.clue(), min(1, float64(len(in.concepts)-1)/3))
	for _, m := range exact {
		in.exactMatches[m.file.Path] = m
		often := math.Log1p(float64(min(m.count, maxHits))) / math.Log1p(maxHits)
		in.sheet.Add(ranking.IsHeld, m.file.Path, certainty*(0.8+0.2*often)*in.weight(m.file.Role), "")
	}
	in.cut = in.cut || more
	if err := in.gatherUnindexed(ctx); err != nil {
		return err
	}
	if in.form == formName && (in.query.Word || in.query.CaseSensitive) {
		in.sheet.Keep(math.MaxInt, func(path string) bool { return in.exactMatches[path] != nil })
	} else if err := in.gatherMeaning(ctx); err != nil {
		return err
	}
	in.weighPaths()
	return nil
}

// clue is what a match of the whole query is worth. In a question, it is one clue among others.
func (in *asking) clue() float64 {
	if in.form == formName {
		return 1
	}
	return 0.25
}

// weight is how much a match of the whole query is wanted in a file of some role.
func (in *asking) weight(r role.Role) float64 {
	if slices.Contains(in.asksFor, r) {
		return 1
	}
	return r.Weight()
}

// findExact returns the files that hold the query as it stands, and whether there may be more.
func (in *asking) findExact(ctx context.Context) (matches []*match, more bool, err error) {
	if !mayBeHeld(in.text) {
		return nil, false, nil
	}
	options := grep.Options{Word: in.query.Word, CaseSensitive: in.query.CaseSensitive}
	if in.exact, err = compileText(strings.TrimRight(in.text, "?"), options); err != nil {
		return nil, false, err
	}
	s := in.grep(ctx, in.view, in.exact, in.view.ByRank())
	matches, err = s.wave(ctx, new(tally), func(t tally) bool { return t.lines > maxExactLines && t.files > in.query.limit() })
	return matches, len(s.rest) > 0, err
}

// gatherDefiners puts forward the files that may define a query that is a name. How well they do is known once they are read.
func (in *asking) gatherDefiners(ctx context.Context) {
	const likely = 0.3
	if in.form != formName {
		return
	}
	_, own := splitName(in.text)
	files, _ := in.definers(ctx, in.view, own)
	for _, file := range files {
		in.sheet.Add(ranking.IsDefined, file.Path, likely*file.Role.Weight(), "")
	}
}

func (in *asking) gatherNamed(ctx context.Context) {
	const maxWords, maxNamed = 3, 10
	if in.table == nil || len(strings.Fields(in.text)) > maxWords {
		return
	}
	for place, path := range in.table.Convincing(ctx, in.text, maxNamed) {
		if in.keeps(path) {
			in.sheet.Add(ranking.IsPath, path, in.clue()*in.weight(in.view.Get(path).Role)/(1+float64(place)/2), "")
		}
	}
}

// gatherUnindexed looks for the question's words in the files that the index does not hold.
func (in *asking) gatherUnindexed(ctx context.Context) error {
	if len(in.concepts) == 0 || in.query.Ignored == nil && in.index.Fresh(indexer.Words) {
		return nil
	}
	var stems []string
	for _, concept := range in.concepts {
		stems = append(stems, regexp.QuoteMeta(rootOf(concept[0].Stem)))
	}
	pattern, err := grep.Compile(strings.Join(stems, "|"), grep.Options{})
	if err != nil {
		return err
	}
	s := in.grep(ctx, in.view, pattern, in.index.Unindexed(in.view.View, indexer.Words))
	matches, err := s.wave(ctx, new(tally), func(t tally) bool { return t.files > 10*maxRanked })
	in.cut = in.cut || len(s.rest) > 0
	if len(matches) > 0 {
		in.setRarity(in.rarity, slices.Repeat([]bool{true}, len(in.words)))
	}
	spotter := newSpotter(in.question)
	for _, m := range matches {
		concepts := spotter.concepts(m.file.Path)
		for _, h := range m.hits {
			concepts |= spotter.concepts(h.Text)
		}
		if concepts != 0 && (!in.needsAll() || concepts == 1<<len(in.concepts)-1 || m.count > maxHits) {
			in.unindexed[m.file.Path], in.holding[m.file.Path] = true, in.coverage(concepts)/2
			in.sheet.Enter(m.file.Path).Add(ranking.Subject, in.coverage(concepts)/4, "")
		}
	}
	return err
}
