package workbench

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/document"
	"github.com/mentionls/mentionls/server/internal/fileops"
)

// Move implements [capabilities.Workbench]. References are found before the move, while
// they still resolve, and rewritten after it, so that a move that fails changes nothing.
func (s *Session) Move(ctx context.Context, p capabilities.MoveParams) (result capabilities.MoveResult, err error) {
	result.Rewritten = []string{}
	err = s.write(ctx, p, p.Common, func(v *view.View) error {
		t, err := s.host.beginTransfer(v, p.Path, p.To)
		if err != nil {
			return err
		}
		defer t.source.Close()
		if err := t.from.mayRemove(); err != nil {
			return err
		}
		var plan rewritePlan
		if p.Rewrite == nil || *p.Rewrite {
			if plan, err = s.planRewrites(ctx, v, t); err != nil {
				return fmt.Errorf("nothing was moved, because the references to %q cannot be found: %w", t.from.spelled, err)
			}
		}
		if err := put(t.to, func(to *fileops.Entry) error { return fileops.Move(ctx, t.source, to) }); err != nil {
			return err
		}
		plan.apply(v, &result)
		result.Item, err = s.itemAt(ctx, p.Common, t.to)
		return err
	})
	return result, err
}

// rewritePlan holds the edits that make references follow a move.
type rewritePlan struct {
	moves    document.Moves
	rewrites []document.Rewrite
	skipped  []document.Skipped
}

func (s *Session) planRewrites(ctx context.Context, v *view.View, t transfer) (plan rewritePlan, err error) {
	workspace := document.Workspace{Service: s}
	for _, root := range v.Roots {
		workspace.Roots = append(workspace.Roots, filepath.FromSlash(root.Shown))
	}
	plan.moves = document.Moves{filepath.FromSlash(t.from.Abs()): filepath.FromSlash(t.to.Abs())}
	plan.rewrites, plan.skipped, err = workspace.Rewrites(ctx, plan.moves)
	return plan, err
}

// apply saves the edits, and notes each document's outcome in the result.
func (plan rewritePlan) apply(v *view.View, result *capabilities.MoveResult) {
	// A document of another root keeps its absolute path.
	shown := func(before string) string {
		abs := filepath.ToSlash(plan.moves.After(before))
		if place, err := v.Place(abs); err == nil && place.Root == v.Current() {
			return place.Path
		}
		return abs
	}
	for _, rewrite := range plan.rewrites {
		if err := rewrite.Save(plan.moves.After(rewrite.Path)); err != nil {
			result.Problems = append(result.Problems, fmt.Sprintf("%s: %v", shown(rewrite.Path), err))
		} else {
			result.Rewritten = append(result.Rewritten, shown(rewrite.Path))
		}
	}
	for _, skipped := range plan.skipped {
		result.Problems = append(result.Problems, fmt.Sprintf("%s: %v", shown(skipped.Path), skipped.Reason))
	}
	slices.Sort(result.Rewritten)
}
