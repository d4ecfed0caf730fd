package deps

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

// This file finds the packages that a workspace depends on. It runs no program, and downloads nothing.
//
// A repository writes its manifests and its links, so neither is trusted. A name or a version must be plain, and a
// package's folder, with its links followed, must be one that finder.mayRead accepts or lie in the user's own store.

// Package is one version of a dependency.
type Package struct {
	Ecosystem, Name, Version string
	// Dir is its absolute folder, with no symlink in it. Without one, it is not installed or is refused.
	Dir string
	// Install says how to install it, if it is not. IsRefused says that it lies where a repository may not point.
	Install   string
	IsRefused bool
	// IsDirect says that a manifest names it, and IsLive that it is a folder that somebody works on.
	IsDirect, IsLive bool
	// UsedIn lists the folders, from the root, of the projects that use it.
	UsedIn []string
	// Aliases maps the names by which code imports it to its folders.
	Aliases map[string]string
	// Where Dir holds other packages too, tops names its entries that are this one's, and owned, if set, returns the paths of its files.
	owned func() map[string]bool
	tops  []string
}

// Packages is what a workspace depends on.
type Packages struct {
	// All has the packages of the outermost project first.
	All []*Package
	// Problems names the manifests that could not be read.
	Problems []string
}

// finder gathers the packages of one workspace.
type finder struct {
	Packages
	in   *project.Inputs
	user places.User
	// mainCheckout is the top of the repository's main work tree, if the root is in a linked one.
	mainCheckout string
	followed     map[string]bool
	known        map[[4]string]*Package
}

// Find lists the packages of a workspace. user says where the package managers keep theirs.
func Find(ctx context.Context, in *project.Inputs, user places.User) Packages {
	f := &finder{in: in, user: user, followed: map[string]bool{}, known: map[[4]string]*Package{}}
	if top, ok := disk.TopAround(in.Root()); ok {
		if main := disk.MainTop(top); main != "" {
			f.mainCheckout = disk.RealPathAsFarAsExists(main)
		}
	}
	f.findNode(ctx)
	f.findPython(ctx)
	f.findGo()
	f.findRust()
	// That a project lacks a package of no particular version says little once another project has it.
	isInstalled := map[[2]string]bool{}
	for _, p := range f.All {
		isInstalled[[2]string{p.Ecosystem, p.Name}] = isInstalled[[2]string{p.Ecosystem, p.Name}] || p.Dir != ""
	}
	f.All = slices.DeleteFunc(f.All, func(p *Package) bool {
		return p.Dir == "" && p.Version == "" && isInstalled[[2]string{p.Ecosystem, p.Name}]
	})
	return f.Packages
}

// follow notes that the result depends on some paths below a folder, so that a change to one starts a new search.
func (f *finder) follow(dir string, names ...string) {
	for _, name := range names {
		if abs := filepath.Join(dir, name); !f.followed[abs] {
			f.followed[abs] = true
			f.in.OnStamp(abs)
		}
	}
}

func (f *finder) root() folder { return folder{f.in.Snapshot, f.in.Root()} }

// projectsWith returns the folders that have a manifest of one of some names, the outermost first.
// The nearest one around the root counts too, if it is in the same checkout.
func (f *finder) projectsWith(names ...string) (folders []folder) {
	const maxProjects = 2000
	files := f.in.OnPaths(func(s *project.Snapshot) (files []string) {
		for _, name := range names {
			files = append(files, slices.DeleteFunc(s.FilesNamed(name), IsInstalledAt)...)
		}
		return files
	})
	slices.SortFunc(files, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	top, _ := disk.TopAround(f.in.Root())
	for _, around := range f.root().andAbove() {
		if _, inside := disk.Below(cmp.Or(top, f.in.Root()), around.abs); !inside {
			break
		}
		f.follow(around.abs, names...)
		if slices.ContainsFunc(names, around.has) {
			folders = append(folders, around)
			break
		}
	}
	for _, file := range files[:min(len(files), maxProjects)] {
		f.follow(f.in.Root(), file)
		if at := (folder{f.in.Snapshot, filepath.Dir(f.in.Disk.Abs(file))}); !slices.Contains(folders, at) {
			folders = append(folders, at)
		}
	}
	return folders
}

// IsInstalledAt reports whether a path from the root lies in a folder that a package manager fills.
func IsInstalledAt(path string) bool {
	return isVendored(path) || strings.Contains("/"+path, "/vendor/")
}

func (f *finder) report(at folder, err error) {
	if err != nil {
		f.Problems = append(f.Problems, fmt.Sprintf("in %s, %.200v", f.root().path(at, ""), err))
	}
}

// mayRead reports whether a folder with no symlink in its path may be shown, if a manifest or a link in another folder leads to it.
// What is in the root may be, as the root's own rules hold there. A project around the root may also point below itself.
func (f *finder) mayRead(dir string, from folder) bool {
	_, inRoot := disk.Below(f.in.Root(), dir)
	_, isFromRoot := from.dir()
	_, belowFrom := disk.Below(from.abs, dir)
	if inRoot || !isFromRoot && belowFrom {
		return true
	}
	// A worktree often links to what the main checkout has installed.
	below, inMain := disk.Below(f.mainCheckout, dir)
	return f.mainCheckout != "" && inMain && isVendored(below)
}

// place gives a package the folder at a path, if that may be read. It reports whether anything is there.
func (f *finder) place(p *Package, abs string, from folder) bool {
	dir, err := disk.RealPath(abs)
	switch {
	case err != nil:
		return false
	case f.mayRead(dir, from):
		p.Dir = dir
	default:
		p.IsRefused = true
	}
	return true
}

var (
	plainName    = lazy.Pattern(`^@?[\w~][\w.~+-]*(?:/[\w~][\w.~+-]*)*$`)
	plainVersion = lazy.Pattern(`^\w[\w.+!~-]{0,99}$`)
)

// add records that a project uses a package.
func (f *finder) add(p Package, in folder) {
	const maxNameBytes = 250
	dir, _ := in.dir()
	// What an example or a fixture of tests asks for is seldom installed, and is nothing that the project lacks.
	if len(p.Name) > maxNameBytes || !plainName().MatchString(p.Name) || p.Dir == "" && index.Weight(path.Join(dir, "a.go")) < 1 {
		return
	}
	if !plainVersion().MatchString(p.Version) {
		p.Version = ""
	}
	if p.Install != "" && dir != "" {
		p.Install += " in " + dir
	}
	// Two copies of one published version are the same.
	key := [4]string{p.Ecosystem, p.Name, p.Version}
	if p.IsLive || p.Version == "" {
		key[3] = p.Dir
	}
	known := f.known[key]
	if known == nil {
		known = &p
		f.known[key], f.All = known, append(f.All, known)
	}
	if known.Dir == "" && p.Dir != "" {
		p.UsedIn, p.IsDirect = known.UsedIn, known.IsDirect || p.IsDirect
		*known = p
	}
	known.IsDirect = known.IsDirect || p.IsDirect
	if p.IsDirect && !slices.Contains(known.UsedIn, dir) {
		known.UsedIn = append(known.UsedIn, dir)
	}
}

// maxFiles limits the files of one package.
const maxFiles = 200_000

// Files lists a package's regular files, and says whether those are all. It follows no link, and leaves out the packages inside it.
func (p *Package) Files(ctx context.Context) (files []string, complete bool, err error) {
	door := disk.New(p.Dir, disk.Options{})
	var owned map[string]bool
	if p.owned != nil {
		owned = p.owned()
	}
	for queue := []string{""}; len(queue) > 0 && len(files) < maxFiles && ctx.Err() == nil; queue = queue[1:] {
		entries, err := door.List(queue[0])
		if err != nil && queue[0] == "" {
			return nil, false, fmt.Errorf("listing %s: %w", p.Name, err)
		}
		for _, e := range entries {
			switch file := path.Join(queue[0], e.Name); {
			case queue[0] == "" && p.tops != nil && !slices.Contains(p.tops, e.Name):
			case e.Type == disk.Directory && !disk.IsPrivate(e.Name) && !slices.Contains(vendored, e.Name) && e.Name != "__pycache__":
				queue = append(queue, file)
			case e.Type == disk.Regular && (owned == nil || owned[file]):
				files = append(files, file)
			}
		}
	}
	return files, len(files) < maxFiles, ctx.Err()
}

// namesIn lists a folder, and notes that the result depends on those names.
func (f *finder) namesIn(dir string) []string {
	f.follow(dir, "")
	return namesIn(dir)
}

// namesIn lists a folder, which may lie behind a link. One that cannot be read holds nothing.
func namesIn(dir string) (names []string) {
	entries, _ := disk.New(disk.RealPathAsFarAsExists(dir), disk.Options{}).List("")
	for _, e := range entries {
		names = append(names, e.Name)
	}
	slices.Sort(names)
	return names
}

// textIn returns a file that a package manager wrote in a folder, or nothing. It follows no link.
func textIn(dir, name string) []byte {
	text, _ := disk.New(dir, disk.Options{}).ReadRules(name)
	return text
}
