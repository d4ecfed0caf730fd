package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/session"
)

// viewpoint converts between the protocol's paths, which are relative to the
// root, and the user's, which are relative to the current directory or to --root.
type viewpoint struct {
	root string
	// roots has all those of the connection.
	roots []string
	// dir is the user's folder, as a path of the protocol.
	dir string
	// hasBase says that --base names the folder that mentions count from.
	hasBase bool
}

// locate finds the user's viewpoint, given the roots that flags named.
func locate(roots []string) (viewpoint, error) {
	if len(roots) > 0 {
		return viewpoint{root: roots[0]}, nil
	}
	dir, err := realWorkingDir()
	if err != nil {
		return viewpoint{}, err
	}
	at := viewpoint{root: session.DefaultRoot(dir)}
	at.dir, _ = disk.Below(at.root, dir)
	// Keep the shell's spelling of the root, unless a symlink led into the middle of the work tree.
	if spelled, err := os.Getwd(); err == nil {
		if root := session.DefaultRoot(spelled); sameFile(root, at.root) {
			at.root = root
		}
	}
	return at, nil
}

func realWorkingDir() (string, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = disk.RealPath(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot find the current directory (%w); name a folder with --root", cause(err))
	}
	return dir, nil
}

// given converts a path from the user. One outside the root comes back
// absolute, for the Service to place in another root or to refuse.
func (v viewpoint) given(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(v.root, filepath.FromSlash(v.dir), name)
	}
	if inside, ok := disk.Below(v.root, filepath.Clean(name)); ok {
		return inside
	}
	return name
}

// shown converts a path of the given root, which is empty for the current one, for the user.
func (v viewpoint) shown(root, name string) string {
	if root != "" || filepath.IsAbs(name) {
		return filepath.Join(root, filepath.FromSlash(name))
	}
	// Rel cannot fail for two paths that are both relative and never climb.
	relative, _ := filepath.Rel(filepath.FromSlash(v.dir), filepath.FromSlash(name))
	return relative
}

// from returns the from parameter for a document. With none, it names an
// imaginary one in the user's folder, so that relative references start there.
func (v viewpoint) from(document string) string {
	switch {
	case document != "":
		return v.given(document)
	case v.dir == "" || v.hasBase:
		return ""
	}
	return path.Join(v.dir, "-")
}

// query makes a completion query that spells a path from the user's folder spell it from the root.
func (v viewpoint) query(ctx context.Context, service capabilities.Service, query string) string {
	first, rest, isPath := strings.Cut(filepath.ToSlash(query), "/")
	switch {
	case v.dir == "" || !isPath || first == "" || first == "..":
		return query
	case first == ".":
		return v.dir + "/" + rest
	}
	if itemAt(ctx, service, path.Join(v.dir, first)).Kind == capabilities.KindDirectory {
		return v.dir + "/" + query
	}
	return query
}

// include makes the globs that start with ./ start from the user's folder.
func (v viewpoint) include(globs string) string {
	if v.dir == "" {
		return globs
	}
	dir := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]", ",", "?").Replace(v.dir)
	list := strings.Split(globs, ",")
	for i, glob := range list {
		if start := strings.TrimLeft(glob, " !"); strings.HasPrefix(start, "./") {
			list[i] = strings.Replace(glob, "./", "./"+dir+"/", 1)
		}
	}
	return strings.Join(list, ",")
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// cause drops the name of the system call from a file's error.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

// absolute converts a path from the user to an absolute one.
func (v viewpoint) absolute(name string) string {
	name = filepath.FromSlash(v.given(name))
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(v.root, name)
}

// holds reports whether an absolute path is in one of the roots.
func (v viewpoint) holds(abs string) bool { return disk.Innermost(v.roots, filepath.Clean(abs)) != "" }

// fromRoot makes any path of a result count from the root.
func (v viewpoint) fromRoot(name string) string {
	if !filepath.IsAbs(name) {
		return name
	}
	return disk.Relative(v.root, name)
}

// rootFromTop returns the root's path from the top of its repository, or "" if it is in none.
func (v viewpoint) rootFromTop() string {
	root := disk.RealPathAsFarAsExists(v.root)
	if top, ok := disk.TopAround(root); ok {
		return disk.Relative(top, root)
	}
	return ""
}

// itemAt returns what the workspace has at a path of the protocol, or the zero item.
func itemAt(ctx context.Context, service capabilities.Service, path string) capabilities.Item {
	// A path that cannot be located has no items.
	found, _ := service.Locate(ctx, capabilities.LocateParams{Path: path})
	if len(found.Items) == 0 {
		return capabilities.Item{}
	}
	return found.Items[len(found.Items)-1]
}
