package document

import (
	"cmp"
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
)

// checkout converts between a root's absolute paths and git's, which count from the top of the work tree.
type checkout struct {
	repo gitrepo.Repo
	// top is the top of the work tree, spelled from the root.
	top string
}

func findCheckout(root string) (checkout, error) {
	resolved, err := disk.RealPath(root)
	if err != nil {
		return checkout{}, err
	}
	top, _ := disk.TopAround(resolved)
	repo, ok := gitrepo.At(cmp.Or(top, resolved))
	switch {
	case !ok:
		return checkout{}, fmt.Errorf("%s is in no git repository", root)
	case !gitrepo.Installed():
		return checkout{}, errors.New("git is not on the PATH")
	}
	up, err := filepath.Rel(resolved, repo.Top)
	return checkout{repo, filepath.Join(root, up)}, err
}

func (c checkout) gitPath(abs string) string {
	relative, _ := disk.Relative(c.top, abs)
	return relative
}

func (c checkout) absPath(gitPath string) string {
	return filepath.Join(c.top, filepath.FromSlash(gitPath))
}

// stage is what the next commit will hold.
type stage struct {
	checkout
	root    string
	index   gitrepo.Stage
	tracked gitrepo.Tracked
	// changed lists the files whose staged content may not be that on disk. No commit holds those in announced.
	changed, announced []string
}

func (w *Workspace) stage(ctx context.Context, root string) (*stage, error) {
	return w.stages.get(ctx, root, func() (*stage, error) {
		at, err := findCheckout(root)
		if err != nil {
			return nil, fmt.Errorf("nothing is staged: %w", err)
		}
		s := &stage{checkout: at, root: root, index: at.repo.Stage(w.IndexFile)}
		if s.tracked, err = s.index.Paths(ctx); err != nil {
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
	return isBehindEntry(s.tracked, name) && isOnDisk(abs)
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
		if _, inside := disk.Relative(folder, file); inside && isDocument(s.root, file) && !isOnDisk(file) {
			files = append(files, file)
		}
	}
	return files
}

// differs reports whether the commit holds a file, perhaps with other content than the disk.
func (s *stage) differs(abs string) bool { return slices.Contains(s.changed, s.gitPath(abs)) }

// asStaged replaces a document's text with the one that the commit will hold.
func (w *Workspace) asStaged(ctx context.Context, doc Document, onDisk bool) (Document, error) {
	staged, err := w.stage(ctx, doc.Root)
	if err != nil {
		return Document{}, err
	}
	file := w.realPath(ctx, doc.From)
	if !staged.holds(doc.From) || !staged.holds(file) {
		return Document{}, capabilities.Errorf(capabilities.NotFound, "the commit will not hold %s; stage it with git add", staged.gitPath(file))
	}
	if onDisk && !staged.differs(file) {
		return doc, nil
	}
	raw, err := staged.index.File(ctx, staged.gitPath(file))
	if err != nil {
		return Document{}, err
	}
	legacy, err := charset.Named(doc.encoding)
	text, _ := secret.MaskString(string(charset.Decode(raw, legacy).UTF8), secret.SyntaxOf(staged.gitPath(file)))
	doc.Text = NewText(text)
	return doc, err
}

// stagedProblem judges a mention by the commit, where that differs from the disk. Elsewhere it reports false.
func (c *checker) stagedProblem(ctx context.Context, r Reference) (Problem, bool) {
	staged, err := c.stage(ctx, c.doc.Root)
	if err != nil || !r.isFileMention() {
		return Problem{}, false
	}
	target := r.Target
	if target == "" {
		target = c.firstExisting(ctx, c.startsOf(r))
	}
	switch {
	case target == "" || Innermost(c.Roots, target) != c.doc.Root:
		return Problem{}, false
	case !staged.holds(target):
		return Problem{Code: Missing, Reason: "is not in the commit; stage it with git add"}, true
	case !staged.differs(target) && isOnDisk(target):
		return Problem{}, false
	}
	written := r.mention.Written()
	if written.Place == "" {
		return Problem{}, r.Target == ""
	}
	// The Service outlines only the files on disk, so a name passes if the staged text holds it.
	file, err := c.Load(ctx, target)
	switch {
	case err != nil:
		return Problem{}, r.Target == ""
	case written.Range != nil && written.Range.StartLine > file.lineCount():
		return Problem{Code: PastEnd, Reason: "starts past the end of its file, which has " + count(file.lineCount(), "line") + " in the commit"}, true
	case !strings.Contains(lettersOf(file.content), lettersOf(written.Symbol[strings.LastIndexAny(written.Symbol, ".:")+1:])):
		return Problem{Code: Missing, Reason: "is missing: the staged file has no such symbol or heading"}, true
	}
	return Problem{}, true
}
