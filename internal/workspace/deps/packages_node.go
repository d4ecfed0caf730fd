package deps

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/manifest"
)

const nodeModules = "node_modules"

// installRecords are the files that the managers write again at each install.
var installRecords = []string{"", ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"}

// nodeEntry is a name in a node_modules folder, and the project that would find it there.
type nodeEntry struct {
	Package
	// modules is that folder, which lies in holder.
	modules string
	holder  folder
	user    *nodePackage
}

// findNode finds what each project asks for as Node would, and then all else that is installed beside it.
func (f *finder) findNode(ctx context.Context) {
	all, listed := nodePackages{}, map[string]bool{}
	var direct, others []nodeEntry
	for _, at := range f.projectsWith("package.json") {
		p := all.at(at)
		if p == nil {
			continue
		}
		f.report(at, p.fault)
		holders := at.andAbove()
		for _, name := range p.manifest.Required {
			entry := nodeEntry{Package: Package{Ecosystem: node, Name: name, IsDirect: true}, user: p}
			if i := slices.IndexFunc(holders, func(holder folder) bool { return holder.has(nodeModules + "/" + name) }); i >= 0 {
				entry.holder, entry.modules = holders[i], filepath.Join(holders[i].abs, nodeModules)
			}
			direct = append(direct, entry)
		}
		for _, holder := range holders {
			modules := filepath.Join(holder.abs, nodeModules)
			f.follow(modules, "")
			if listed[modules] || len(holder.abs) < len(p.top.abs) || !holder.has(nodeModules) {
				continue
			}
			listed[modules] = true
			f.follow(modules, installRecords...)
			// pnpm keeps the dependencies of dependencies apart.
			for _, dir := range []string{modules, filepath.Join(modules, ".pnpm", nodeModules)} {
				for _, name := range f.nodeNamesIn(dir, holder, p) {
					others = append(others, nodeEntry{Package{Ecosystem: node, Name: name}, dir, holder, p})
				}
			}
		}
	}
	entries := append(direct, others...)
	f.locateAll(ctx, entries)
	commands := map[*nodePackage]string{}
	for _, e := range entries {
		if e.Dir == "" && !e.IsRefused && e.IsDirect {
			if commands[e.user] == "" {
				commands[e.user] = e.user.howToInstall()
			}
			e.Install = commands[e.user]
		}
		if e.Dir != "" || e.IsRefused || e.IsDirect {
			f.add(e.Package, e.user.folder)
		}
	}
}

// nodeNamesIn lists the packages in a node_modules folder. Behind a link that may not be followed, even their names stay unknown.
func (f *finder) nodeNamesIn(modules string, holder folder, user *nodePackage) (names []string) {
	namesIn := func(dir string) []string {
		if !f.mayReadNode(disk.RealPathAsFarAsExists(dir), holder, user) {
			return nil
		}
		return f.namesIn(dir)
	}
	for _, name := range namesIn(modules) {
		if !strings.HasPrefix(name, "@") {
			names = append(names, name)
			continue
		}
		for _, inScope := range namesIn(filepath.Join(modules, name)) {
			names = append(names, name+"/"+inScope)
		}
	}
	return names
}

// mayReadNode also accepts what a workspace around the root has installed, and that workspace's members.
func (f *finder) mayReadNode(dir string, holder folder, user *nodePackage) bool {
	below, belowTop := disk.Below(user.top.abs, dir)
	isInstalled := strings.HasPrefix(below+"/", nodeModules+"/")
	return f.mayRead(dir, holder) || belowTop && (isInstalled || user.top.names(user.top.manifest.Members, folder{abs: dir}))
}

// locateAll looks at each package once, however many members of a workspace ask for it.
func (f *finder) locateAll(ctx context.Context, entries []nodeEntry) {
	keyOf := func(e nodeEntry) [3]string { return [3]string{e.modules, e.Name, e.user.top.abs} }
	first, distinct := map[[3]string]*nodeEntry{}, []*nodeEntry(nil)
	for i, e := range entries {
		if first[keyOf(e)] == nil {
			first[keyOf(e)], distinct = &entries[i], append(distinct, &entries[i])
		}
	}
	// It fails only when the search has been cancelled, and the result is then dropped.
	_ = cores.Each(ctx, cores.Count(), len(distinct), func(_, i int) error {
		f.locate(distinct[i])
		return nil
	})
	for i, e := range entries {
		entries[i].Package = first[keyOf(e)].Package
		entries[i].IsDirect = e.IsDirect
	}
}

// locate fills in an entry's folder and version. It changes nothing else, so that many can be done at once.
func (f *finder) locate(e *nodeEntry) {
	if e.modules == "" || !plainName().MatchString(e.Name) {
		return
	}
	dir, err := disk.RealPath(filepath.Join(e.modules, e.Name))
	if err != nil {
		return
	}
	e.IsRefused = !f.mayReadNode(dir, e.holder, e.user)
	if e.IsRefused {
		return
	}
	described, _ := manifest.Parse("package.json", textIn(dir, "package.json")) // One that is broken still has its files.
	e.Dir, e.Version, e.IsLive = dir, described.Version, !strings.Contains(filepath.ToSlash(dir), "/"+nodeModules+"/")
}

func (p *nodePackage) howToInstall() string {
	if p.top.has(".pnp.cjs") {
		return "Yarn's Plug'n'Play keeps it in an archive, so run `yarn config set nodeLinker node-modules && yarn install`"
	}
	return "run `" + p.project().manager.command() + "`"
}
