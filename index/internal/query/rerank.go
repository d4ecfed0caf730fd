package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/phrase"
)

const (
	// maxReranked is how many of the best files the cross-encoder reads, and maxPairTokens how much of each with the question.
	maxReranked, maxPairTokens = 5, 128
	rerankTimeout              = 2 * time.Second
	// weightRerank is what one point of the cross-encoder's log odds is worth beside the other evidence.
	weightRerank = 0.1
)

// rerank adds a cross-encoder's verdict to the scores of the best matches. If that
// cannot be had for all of them in time, the scores stay and the stage is named as skipped.
func (in *asking) rerank(ctx context.Context, matches []*match) error {
	if in.models.CrossEncoder == nil || in.form != formQuestion || len(matches) < 2 {
		return nil
	}
	best := matches[:min(len(matches), maxReranked)]
	if unread := slices.IndexFunc(best, func(m *match) bool { return m.size == 0 }); unread >= 0 {
		best = best[:unread]
	}
	odds, err := in.crossEncode(ctx, best)
	if err != nil {
		in.skipped = append(in.skipped, tagRerank)
		in.note = phrase.Notes(in.note, "the best files were not reranked: "+err.Error())
		return ctx.Err()
	}
	for i, m := range best {
		// The odds count from the lowest, so no score falls and the other files stay behind.
		m.score += weightRerank * (odds[i] - slices.Min(odds)) * in.weight(m.file.Role)
		m.hits[0].tag(capabilities.Tag{Kind: tagRerank, Score: rounded(odds[i])})
	}
	slices.SortFunc(best, bestFirst)
	return nil
}

func (in *asking) crossEncode(ctx context.Context, matches []*match) ([]float64, error) {
	encoder, err := in.models.CrossEncoder()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, rerankTimeout)
	defer cancel()
	odds := make([]float64, len(matches))
	err = cores.Each(ctx, in.workers, len(matches), func(_, i int) (err error) {
		odds[i], err = encoder.Score(ctx, in.text, passageOf(matches[i]), maxPairTokens)
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the model took over %s", rerankTimeout)
	}
	return odds, err
}

// passageOf returns a file's name and its best lines as plain words, since the models were trained on prose.
func passageOf(m *match) string {
	var passage []byte
	add := func(text string) {
		fulltext.Split([]byte(text), func(start, end int) { passage = append(append(passage, ' '), text[start:end]...) })
		passage = append(passage, '.')
	}
	add(filetype.Title(m.file.Path))
	for _, h := range m.hits {
		add(h.Text)
	}
	return string(passage)
}
