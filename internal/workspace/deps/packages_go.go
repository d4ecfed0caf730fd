package deps

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
)

// goModule is a go.mod, and the folder that it is in.
type goModule struct {
	folder
	*modfile.File
}

// goBuild is the modules that are built together: one, or those of a go.work.
type goBuild struct {
	// top has the go.work or the go.mod, and the vendor folder if there is one.
	top      folder
	modules  []goModule
	replaces []*modfile.Replace
}

// findGo finds the modules that each go.mod requires. Since Go 1.17 that file lists all that a build needs.
func (f *finder) findGo() {
	var builds []goBuild
	for _, at := range f.projectsWith("go.mod") {
		isAt := func(m goModule) bool { return m.abs == at.abs }
		if slices.ContainsFunc(builds, func(b goBuild) bool { return slices.ContainsFunc(b.modules, isAt) }) {
			continue
		}
		build := f.goWorkspaceOver(at)
		if !slices.ContainsFunc(build.modules, isAt) {
			build = goBuild{top: at, modules: f.readGoModule(at)}
		}
		builds = append(builds, build)
	}
	if builds == nil {
		return
	}
	cache := f.goModuleCache()
	for _, build := range builds {
		f.follow(build.top.abs, "vendor/modules.txt")
		// Modules that are built together all get the highest version that any of them asks for.
		versions := map[string]string{}
		for _, m := range build.modules {
			for _, required := range m.Require {
				if semver.Compare(required.Mod.Version, versions[required.Mod.Path]) > 0 {
					versions[required.Mod.Path] = required.Mod.Version
				}
			}
		}
		for _, m := range build.modules {
			for _, required := range m.Require {
				p := f.goPackage(build, module.Version{Path: required.Mod.Path, Version: versions[required.Mod.Path]}, cache)
				p.IsDirect = !required.Indirect
				f.add(p, m.folder)
			}
			if len(build.modules) > 1 && m.Module != nil {
				f.add(Package{Ecosystem: golang, Name: m.Module.Mod.Path, Dir: m.abs, IsLive: true}, m.folder)
			}
		}
	}
}

// readGoModule returns the module in a folder, or none if its go.mod is broken.
func (f *finder) readGoModule(at folder) []goModule {
	f.follow(at.abs, "go.mod")
	parsed, err := parseIn(at, "go.mod", func(text []byte) (*modfile.File, error) { return modfile.Parse("go.mod", text, nil) })
	if err != nil {
		f.report(at, err)
		return nil
	}
	return []goModule{{at, parsed}}
}

// goWorkspaceOver returns the build of the nearest go.work, which is empty if there is none.
func (f *finder) goWorkspaceOver(at folder) goBuild {
	for _, top := range at.andAbove() {
		f.follow(top.abs, "go.work")
		text, err := top.text("go.work")
		if err != nil {
			continue
		}
		work, err := modfile.ParseWork("go.work", text, nil)
		if err != nil {
			f.report(top, fmt.Errorf("go.work cannot be read: %w", err))
			break
		}
		build := goBuild{top: top, replaces: work.Replace}
		for _, use := range work.Use {
			if dir, err := disk.RealPath(pathFrom(top, use.Path)); err == nil && f.mayRead(dir, top) {
				build.modules = append(build.modules, f.readGoModule(folder{at.snapshot, dir})...)
			}
		}
		return build
	}
	return goBuild{}
}

func pathFrom(dir folder, written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(dir.abs, written)
}

// replacement returns what stands in for a module, and the folder of the file that says so.
func (b goBuild) replacement(of module.Version) (module.Version, folder) {
	for _, m := range b.modules {
		if m.Module != nil && m.Module.Mod.Path == of.Path {
			return module.Version{Path: m.abs}, b.top
		}
	}
	for _, m := range append([]goModule{{b.top, &modfile.File{Replace: b.replaces}}}, b.modules...) {
		for _, version := range []string{of.Version, ""} {
			if at := slices.IndexFunc(m.Replace, func(r *modfile.Replace) bool { return r.Old.Path == of.Path && r.Old.Version == version }); at >= 0 {
				return m.Replace[at].New, m.folder
			}
		}
	}
	return of, b.top
}

func (f *finder) goPackage(build goBuild, required module.Version, cache string) Package {
	used, from := build.replacement(required)
	p := Package{Ecosystem: golang, Name: required.Path, Version: used.Version, Aliases: map[string]string{}}
	// People leave out the major version: github.com/go-chi/chi/v5 is chi.
	if short, major, _ := module.SplitPathVersion(required.Path); major != "" {
		p.Aliases[short], p.Aliases[short[strings.LastIndexByte(short, '/')+1:]] = "", ""
	}
	if used.Version != "" {
		p.Aliases[used.Path+"@"+used.Version] = ""
	}
	isMember := slices.ContainsFunc(build.modules, func(m goModule) bool { return m.abs == used.Path })
	if !isMember && build.top.has("vendor/modules.txt") && build.top.has("vendor/"+required.Path) {
		f.place(&p, filepath.Join(build.top.abs, "vendor", required.Path), build.top)
		return p
	}
	if used.Version == "" {
		p.IsLive = true
		if !f.place(&p, pathFrom(from, used.Path), from) {
			// Whether anything is there outside the project is not the repository's to learn.
			p.IsRefused = !f.mayRead(pathFrom(from, used.Path), from)
			p.Install = "the folder that replaces it does not exist, so mend the go.mod"
		}
		return p
	}
	escapedPath, pathErr := module.EscapePath(used.Path)
	escapedVersion, versionErr := module.EscapeVersion(used.Version)
	dir := filepath.Join(cache, escapedPath+"@"+escapedVersion)
	if resolved, err := disk.RealPath(dir); cmp.Or(pathErr, versionErr, err) == nil {
		p.Dir = resolved
		return p
	}
	f.follow(dir, "")
	p.Install = "run `go mod download`"
	return p
}

// goModuleCache finds the folder as the go command would, by the variables and by the file that "go env -w" writes.
func (f *finder) goModuleCache() string {
	config := f.user.Path(places.Place{Variable: "XDG_CONFIG_HOME", Default: places.BySystem(".config", "Library/Application Support", "AppData/Roaming"), Below: "go/env"})
	config = cmp.Or(f.user.Path(places.Place{Variable: "GOENV"}), config)
	f.follow(config, "")
	written, _ := disk.ReadSettings(config) // Most users have none.
	setting := func(name string) string {
		_, value, _ := strings.Cut("\n"+string(written), "\n"+name+"=")
		value, _, _ = strings.Cut(value, "\n")
		return cmp.Or(f.user.Getenv(name), strings.TrimSpace(value))
	}
	gopath := cmp.Or(append(filepath.SplitList(setting("GOPATH")), filepath.Join(f.user.Home, "go"))...)
	return cmp.Or(setting("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod"))
}
