package service

import (
	"cmp"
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
			if plan, err = documents.Plan(ctx, moves); err != nil {
				return fmt.Errorf("nothing was moved, because the references to %q cannot be found: %w", t.from.spelled, err)
			}
		}
		if p.DryRun {
			showPlan(documents, plan, &result)
			result.Item, err = s.itemAt(ctx, p.Common, t.from)
			return cmp.Or(refusal(t.to, "made", fileops.MayMove(t.source, t.to.Root.Root(), t.to.Path)), err)
		}
		if err := put(t.to, func(to *fileops.Entry) error { return fileops.Move(ctx, t.source, to) }); err != nil {
			return err
		}
		applyPlan(v, documents, plan, moves, &result)
		result.Item, err = s.itemAt(ctx, p.Common, t.to)
		return err
	})
	return result, err
}

// showPlan states a plan in a result, with nothing moved.
func showPlan(documents *check.Workspace, plan check.Plan, result *capabilities.MoveResult) {
	for _, rewrite := range plan.Rewrites {
		file := documents.Shown(rewrite.Path)
		result.Rewritten = append(result.Rewritten, file)
		result.Documents = append(result.Documents, capabilities.DocumentEdits{DocumentID: capabilities.DocumentID{File: file}, Edits: rewrite.Edits})
	}
	for _, link := range plan.Relinks {
		link.File = documents.Shown(link.File)
		result.Relinked = append(result.Relinked, link)
	}
	noteWhatStays(documents, plan, nil, result)
}

// applyPlan saves the edits and the links, and notes each one's outcome in the result.
func applyPlan(v *view.View, documents *check.Workspace, plan check.Plan, moves check.Moves, result *capabilities.MoveResult) {
	done := func(abs string, err error) bool {
		if err != nil {
			result.Problems = append(result.Problems, fmt.Sprintf("%s: %v", documents.Shown(abs), err))
		}
		return err == nil
	}
	for _, link := range plan.Relinks {
		now := moves.After(link.File)
		place, err := v.Place(now)
		if err == nil {
			err = fileops.Relink(place.Root.Root(), place.Path, link.Old, link.New)
		}
		if done(now, err) {
			link.File = documents.Shown(now)
			result.Relinked = append(result.Relinked, link)
		}
	}
	for _, rewrite := range plan.Rewrites {
		if now := moves.After(rewrite.Path); done(now, documents.Save(rewrite, now)) {
			result.Rewritten = append(result.Rewritten, documents.Shown(now))
		}
	}
	noteWhatStays(documents, plan, moves, result)
}

func noteWhatStays(documents *check.Workspace, plan check.Plan, moves check.Moves, result *capabilities.MoveResult) {
	for _, skipped := range plan.Skipped {
		result.Problems = append(result.Problems, documents.Shown(moves.After(skipped.File))+": "+skipped.Message)
	}
	result.Left = documents.ShownLeft(plan, moves)
	slices.Sort(result.Rewritten)
}
