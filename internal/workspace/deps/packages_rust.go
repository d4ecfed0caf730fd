package deps

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/manifest"
	"github.com/mentionls/mentionls/internal/places"
)

const cargoLock, cargoFetch = "Cargo.lock", "run `cargo fetch`"

// findRust finds the crates of each Cargo.lock.
func (f *finder) findRust() {
	home := f.user.Path(places.Place{Variable: "CARGO_HOME", Default: ".cargo"})
	done := map[folder]bool{}
	for _, at := range f.projectsWith("Cargo.toml") {
		around := at.andAbove()
		i := slices.IndexFunc(around, func(top folder) bool {
			f.follow(top.abs, cargoLock)
			return top.has(cargoLock) && top.has("Cargo.toml")
		})
		if i < 0 {
			declared, err := at.read("Cargo.toml", "Cargo.toml")
			f.report(at, err)
			for _, name := range declared.Required {
				f.add(Package{Ecosystem: rust, Name: name, IsDirect: true, Install: cargoFetch}, at)
			}
		} else if !done[around[i]] {
			done[around[i]] = true
			f.addCrates(around[i], home)
		}
	}
}

func (f *finder) addCrates(top folder, home string) {
	crates, err := parseIn(top, cargoLock, manifest.Crates)
	f.report(top, err)
	direct := map[string]bool{}
	for _, crate := range crates {
		for _, dependency := range crate.Dependencies {
			versioned, _, _ := strings.Cut(dependency, " (")
			direct[versioned] = direct[versioned] || crate.Source == ""
		}
	}
	sources := filepath.Join(home, "registry", "src")
	registries := f.namesIn(sources)
	for _, registry := range registries {
		f.follow(sources, registry)
	}
	for _, crate := range crates {
		if crate.Source == "" || strings.Contains(crate.Name, "/") || !plainName().MatchString(crate.Name) || !plainVersion().MatchString(crate.Version) {
			continue
		}
		p := Package{Ecosystem: rust, Name: crate.Name, Version: crate.Version, IsDirect: direct[crate.Name] || direct[crate.Name+" "+crate.Version]}
		switch origin, _ := url.Parse(crate.Source); {
		case f.placeVendored(&p, top), origin == nil:
		case strings.HasPrefix(origin.Scheme, "git+"):
			p.Dir = f.checkedOut(crate.Name, origin, home)
		default:
			p.Dir = unpacked(crate, origin.Hostname(), sources, registries)
		}
		if p.Dir == "" {
			p.Install = cargoFetch
		}
		f.add(p, top)
	}
}

// placeVendored looks where "cargo vendor" puts a crate. Only the newest of several versions has a folder without one in its name.
func (f *finder) placeVendored(p *Package, top folder) bool {
	f.follow(top.abs, "vendor")
	for _, name := range []string{p.Name + "-" + p.Version, p.Name} {
		if text, err := top.text("vendor/" + name + "/Cargo.toml"); err == nil && strings.Contains(string(text), `version = "`+p.Version+`"`) {
			return f.place(p, filepath.Join(top.abs, "vendor", name), top)
		}
	}
	return false
}

// unpacked returns a crate's folder in Cargo's registries, or "". A registry's folder is named after its host, or after that of its mirror.
func unpacked(crate manifest.Crate, host, sources string, registries []string) (found string) {
	for _, registry := range registries {
		isOwn := strings.HasPrefix(registry, host+"-") || host == "github.com" && strings.HasPrefix(registry, "index.crates.io-")
		if dir, err := disk.RealPath(filepath.Join(sources, registry, crate.Name+"-"+crate.Version)); err == nil && (found == "" || isOwn) {
			found = dir
		}
	}
	return found
}

// checkedOut returns the folder of a crate that comes from a git repository, or "". It is at the top, or up to two folders down.
func (f *finder) checkedOut(name string, origin *url.URL, home string) string {
	const shortHash, maxDepth = 7, 2
	if len(origin.Fragment) < shortHash || strings.Trim(origin.Fragment, "0123456789abcdef") != "" {
		return ""
	}
	checkouts := filepath.Join(home, "git", "checkouts")
	for _, repository := range f.namesIn(checkouts) {
		if !strings.HasPrefix(strings.ToLower(repository), strings.ToLower(strings.TrimSuffix(path.Base(origin.Path), ".git"))+"-") {
			continue
		}
		f.follow(checkouts, repository)
		door := disk.New(disk.RealPathAsFarAsExists(filepath.Join(checkouts, repository, origin.Fragment[:shortHash])), disk.Options{})
		for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
			// A folder without a manifest, or one that cannot be listed, holds no crate.
			if described, _ := manifest.Parse("Cargo.toml", textIn(door.Abs(queue[0]), "Cargo.toml")); described.Name == name {
				return door.Abs(queue[0])
			}
			entries, _ := door.List(queue[0])
			for _, e := range entries {
				if below := path.Join(queue[0], e.Name); e.Type == disk.Directory && !disk.IsPrivate(e.Name) && strings.Count(below, "/") < maxDepth {
					queue = append(queue, below)
				}
			}
		}
	}
	return ""
}
