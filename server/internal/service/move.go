package service

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/check"
	"github.com/mentionls/mentionls/server/internal/fileops"
)

// Move implements [capabilities.Service]. References are found before the move, while
// they still resolve, and rewritten after it, so that a move that fails changes nothing.
func (s *Service) Move(ctx context.Context, p capabilities.MoveParams) (result capabilities.MoveResult, err error) {
	result.Rewritten = []string{}
	err = s.write(ctx, p, p.Common, func(v *view.View) error {
		t, err := s.config.Host.beginTransfer(v, p.Path, p.To)
		if err != nil {
			return err
		}
		defer t.source.Close()
		if err := t.from.mayRemove(); err != nil {
			return err
		}
		var plan check.Plan
		documents, moves := s.documents(v, p.Common, false), check.Moves{filepath.FromSlash(t.from.Abs()): filepath.FromSlash(t.to.Abs())}
		if p.Rewrite == nil || *p.Rewrite {
			if plan, err = documents.Rewrites(ctx, moves); err != nil {
				return fmt.Errorf("nothing was moved, because the references to %q cannot be found: %w", t.from.spelled, err)
			}
		}
		if err := put(t.to, func(to *fileops.Entry) error { return fileops.Move(ctx, t.source, to) }); err != nil {
			return err
		}
		applyPlan(documents, plan, moves, &result)
		result.Item, err = s.itemAt(ctx, p.Common, t.to)
		return err
	})
	return result, err
}

// applyPlan saves the edits, and notes each document's outcome in the result.
func applyPlan(documents *check.Workspace, plan check.Plan, moves check.Moves, result *capabilities.MoveResult) {
	for _, rewrite := range plan.Rewrites {
		now := moves.After(rewrite.Path)
		if err := documents.Save(rewrite, now); err != nil {
			result.Problems = append(result.Problems, fmt.Sprintf("%s: %v", documents.Shown(now), err))
		} else {
			result.Rewritten = append(result.Rewritten, documents.Shown(now))
		}
	}
	for _, skipped := range plan.Skipped {
		result.Problems = append(result.Problems, documents.Shown(moves.After(skipped.File))+": "+skipped.Message)
	}
	slices.Sort(result.Rewritten)
}
