package service

import (
	"context"
	"errors"
	"io/fs"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/fileops"
	"github.com/mentionls/mentionls/server/internal/trash"
)

// Delete implements [capabilities.Service].
func (s *Service) Delete(ctx context.Context, p capabilities.DeleteParams) (result capabilities.DeleteResult, err error) {
	err = s.write(ctx, p, p.Common, func(v *view.View) error {
		t, err := s.config.Host.locate(v, "path", p.Path)
		if err == nil {
			err = t.mayRemove()
		}
		if err != nil {
			return err
		}
		source, err := openAdmitted(t, nil)
		if err != nil {
			return err
		}
		defer source.Close()
		record := trash.Record{Root: t.Root.Root(), Path: t.Path}
		if holdsRestricted(t, source) {
			record.Rules = t.ruleFiles()
		}
		s.config.Host.trash.Sweep(ctx)
		result.Undo, err = s.config.Host.trash.Put(ctx, source, record)
		if errors.Is(err, fileops.ErrLeftBehind) {
			return capabilities.Errorf(capabilities.SourceFailed, "%q was only partly deleted: %v; a whole copy is at %s", t.spelled, err, s.config.Host.trash.Path(result.Undo))
		}
		return refusal(t, "deleted", err)
	})
	return result, err
}

// holdsRestricted reports whether an entry is or holds a restricted file. One that cannot be walked counts as doing so.
func holdsRestricted(t target, entry *fileops.Entry) bool {
	err := entry.Walk(func(below string, info fs.FileInfo) error {
		if !info.IsDir() && t.Root.Disk.Restricted(t.Path+below) {
			return fs.SkipAll
		}
		return nil
	})
	return err != nil
}

// Restore implements [capabilities.Service].
func (s *Service) Restore(ctx context.Context, p capabilities.RestoreParams) (result capabilities.RestoreResult, err error) {
	err = s.write(ctx, p, p.Common, func(v *view.View) error {
		t, err := s.config.Host.restoreTarget(v, p.Undo)
		if err == nil {
			err = put(t, func(to *fileops.Entry) error { return s.config.Host.trash.Restore(ctx, p.Undo, to) })
		}
		if err == nil {
			result.Item, err = s.itemAt(ctx, p.Common, t)
		}
		return err
	})
	return result, err
}

// restoreTarget returns where a deleted entry was, if it may go back there.
func (h *Host) restoreTarget(v *view.View, undo string) (target, error) {
	record, err := h.trash.Find(undo)
	if errors.Is(err, fs.ErrNotExist) {
		return target{}, capabilities.Errorf(capabilities.NotFound, "nothing is kept for %.80q: it is unknown, was restored, or is over seven days old", undo)
	} else if err != nil {
		return target{}, capabilities.Errorf(capabilities.SourceFailed, "the record of that deletion cannot be read (%v); the entry is at %s", err, h.trash.Path(undo))
	}
	for _, root := range v.Roots {
		if root.Root() != record.Root {
			continue
		}
		t, err := h.locate(v, "undo", view.Join(root.Shown, record.Path))
		if err != nil {
			return target{}, err
		}
		// At another path, or without the rules that it was deleted under, restricted content could become readable.
		if t.realPath() != root.Disk.Abs(record.Path) {
			return target{}, capabilities.Errorf(capabilities.InvalidParams, "a folder above %q is now a symlink; the entry is at %s", record.Path, h.trash.Path(undo))
		}
		for _, file := range record.Rules {
			if _, _, err := root.Disk.Stat(file); err != nil {
				return target{}, capabilities.Errorf(capabilities.Restricted,
					"%q holds restricted content, and %q is gone; bring that back first, or take the entry from %s", record.Path, file, h.trash.Path(undo))
			}
		}
		return t, nil
	}
	return target{}, capabilities.Errorf(capabilities.OutsideWorkspace, "that entry was deleted from a root that this connection does not have")
}

// Trash implements [capabilities.Service]. A worktree has no deletions, since its files are never changed.
func (s *Service) Trash(ctx context.Context, p capabilities.TrashParams) (capabilities.TrashResult, error) {
	result := capabilities.TrashResult{Deletions: []capabilities.Deletion{}}
	v, err := s.view(ctx, p.Common)
	if err != nil || v.Base != nil {
		return result, err
	}
	deletions, err := s.config.Host.trash.List(v.Current().Root())
	if err != nil {
		return result, capabilities.Errorf(capabilities.SourceFailed, "the trash cannot be read: %v", err)
	}
	for _, each := range deletions {
		kind := capabilities.KindFile
		if each.IsFolder {
			kind = capabilities.KindDirectory
		}
		result.Deletions = append(result.Deletions, capabilities.Deletion{
			Undo: each.Token, Path: each.Path, Kind: kind, DeletedAt: each.At.UnixMilli(), ExpiresAt: each.At.Add(trash.Retention).UnixMilli(),
		})
	}
	return result, nil
}
