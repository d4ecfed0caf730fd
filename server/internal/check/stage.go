package check

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/text"
)

// checkout converts between a root's absolute paths and git's, which count from the top of the work tree.
type checkout struct {
	workspace *Workspace
	root      *view.Root
	// top is the top of the work tree, spelled from the root.
	top string
}

func (w *Workspace) checkoutOf(root *view.Root) (checkout, error) {
	switch {
	case root.State().WorkTree == "":
		return checkout{}, fmt.Errorf("%s is in no git repository", root.Shown)
	case !root.InRepository():
		return checkout{}, errors.New("git is not on the PATH")
	}
	up := disk.Relative(root.Root(), root.Repo().Top)
	return checkout{w, root, filepath.Join(filepath.FromSlash(root.Shown), filepath.FromSlash(up))}, nil
}

func (c checkout) gitPath(abs string) string {
	return disk.Relative(c.top, abs)
}

func (c checkout) absPath(gitPath string) string {
	return filepath.Join(c.top, filepath.FromSlash(gitPath))
}

// stage is what the next commit will hold.
type stage struct {
	checkout
	index   gitrepo.Repo
	tracked gitrepo.Tracked
	// changed lists the files whose staged content may not be that on disk. announced lists those of
	// "git add --intent-to-add", which the commit will not hold.
	changed, announced []string
}

func (w *Workspace) stage(ctx context.Context, root string) (*stage, error) {
	return w.stages.get(ctx, root, func() (*stage, error) {
		at, err := w.checkoutOf(w.root(root))
		if err != nil {
			return nil, fmt.Errorf("nothing is staged: %w", err)
		}
		s := &stage{checkout: at, index: at.root.Repo().WithIndex(w.IndexFile)}
		if s.tracked, err = s.index.Tracked(ctx); err != nil {
			return nil, err
		}
		s.changed, s.announced, err = s.index.Unstaged(ctx)
		return s, err
	})
}

func (s *stage) holds(abs string) bool {
	name := s.gitPath(abs)
	if name == "." || s.tracked.Has(name) {
		return !slices.Contains(s.announced, name)
	}
	return isBehindEntry(s.tracked, name) && s.workspace.isOnDisk(abs)
}

// isBehindEntry reports whether a path leads through a tracked link or submodule, of whose content the index says nothing.
func isBehindEntry(tracked gitrepo.Tracked, name string) bool {
	for folder := path.Dir(name); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if tracked.Has(folder) {
			return tracked.HasEntry(folder)
		}
	}
	return false
}

// documents turns the documents on disk below a folder into those of the commit.
func (s *stage) documents(folder string, onDisk []string) []string {
	files := slices.DeleteFunc(onDisk, func(file string) bool { return !s.holds(file) })
	for _, name := range s.changed {
		file := s.absPath(name)
		if _, inside := disk.Below(folder, file); inside && isDocument(filepath.FromSlash(s.root.Shown), file) && !s.workspace.isOnDisk(file) {
			files = append(files, file)
		}
	}
	return files
}

// differs reports whether the commit holds a file, perhaps with other content than the disk.
func (s *stage) differs(abs string) bool { return slices.Contains(s.changed, s.gitPath(abs)) }

// readStaged returns the text that the commit will hold for a file, given the one on disk if there is one.
func (w *Workspace) readStaged(ctx context.Context, place view.Place, onDisk string, isOnDisk bool) (string, error) {
	staged, err := w.stage(ctx, filepath.FromSlash(place.Root.Shown))
	if err != nil {
		return "", err
	}
	file := w.realPath(absOf(place))
	switch {
	case !staged.holds(absOf(place)) || !staged.holds(file):
		return "", capabilities.Errorf(capabilities.NotFound, "the commit will not hold %s; stage it with git add", staged.gitPath(file))
	case isOnDisk && !staged.differs(file):
		return onDisk, nil
	case place.Root.Disk.RestrictedName(place.Path):
		return "", disk.ErrRestricted
	}
	raw, err := staged.index.StagedFile(ctx, staged.gitPath(file))
	content, _ := secret.MaskString(string(charset.Decode(raw, place.Root.Disk.Legacy).UTF8), secret.SyntaxOf(staged.gitPath(file)))
	return content, err
}

// stagedProblem judges a mention by the commit, where that differs from the disk. Elsewhere it reports false.
func (c *checker) stagedProblem(ctx context.Context, r reference) (finding, bool) {
	staged, err := c.stage(ctx, c.doc.Root)
	if err != nil || !r.isFileMention() {
		return finding{}, false
	}
	target := r.Target
	if target == "" {
		target = c.firstExisting(ctx, c.startsOf(r))
	}
	switch {
	case target == "" || disk.Innermost(c.roots, target) != c.doc.Root:
		return finding{}, false
	case !staged.holds(target):
		return finding{Code: capabilities.FindingMissing, Reason: "is not in the commit; stage it with git add"}, true
	case !staged.differs(target) && c.isOnDisk(target):
		return finding{}, false
	}
	written := r.mention.Written()
	if written.Place == "" {
		return finding{}, r.Target == ""
	}
	// Only the files on disk are outlined, so a name passes if the staged text holds it.
	file, err := c.load(ctx, target)
	switch {
	case err != nil:
		return finding{}, r.Target == ""
	case written.Range != nil && written.Range.StartLine > file.LineCount():
		return finding{Code: capabilities.FindingPastEnd, Reason: "starts past the end of its file, which has " + text.Count(file.LineCount(), "line") + " in the commit"}, true
	case !strings.Contains(lettersOf(file.String()), lettersOf(written.Symbol[strings.LastIndexAny(written.Symbol, ".:")+1:])):
		return finding{Code: capabilities.FindingMissing, Reason: "is missing: the staged file has no such symbol or heading"}, true
	}
	return finding{}, true
}
