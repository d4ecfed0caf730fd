package deps

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
)

// findPython finds the distributions in each project's environment.
func (f *finder) findPython(ctx context.Context) {
	folders := f.projectsWith("pyproject.toml", "requirements.txt", "Pipfile", "setup.py")
	projects := pythonProjects(folders)
	// A folder of scripts may have an environment, and no manifest that asks for anything.
	for _, at := range append(folders, f.root()) {
		if !slices.ContainsFunc(projects, func(p Project) bool { return p.top == at }) {
			bare := Project{top: at}
			bare.Dir, _ = at.dir()
			projects = append(projects, bare)
		}
	}
	installedIn := map[string][]Package{}
	for _, p := range projects {
		in := folder{f.in.Snapshot, f.in.Disk.Abs(p.Dir)}
		site, isRefused := f.sitePackages(p.top, slices.Contains(folders, p.top) || p.required != nil)
		if _, known := installedIn[site]; !known && site != "" {
			installedIn[site] = f.distributions(ctx, site, p.top)
		}
		lacking := map[string]bool{}
		for _, name := range p.required {
			lacking[normalize(name)] = true
		}
		for _, each := range installedIn[site] {
			each.IsDirect = lacking[each.Name]
			delete(lacking, each.Name)
			f.add(each, in)
		}
		for _, name := range p.required {
			if lacking[normalize(name)] {
				f.add(Package{Ecosystem: python, Name: normalize(name), IsDirect: true, IsRefused: isRefused, Install: "run `" + p.manager.command() + "`"}, in)
			}
		}
	}
}

// sitePackages returns the real folder of a project's distributions, or "". An environment
// in the project comes first, then one that its manager keeps for it, and then the active one.
// isRefused says that the only one is behind a link that may not be followed.
func (f *finder) sitePackages(top folder, isProject bool) (site string, isRefused bool) {
	var usersOwn []string
	if isProject {
		usersOwn = f.usersEnvironments(top)
	}
	var sites []string
	for _, environment := range usersOwn {
		sites = append(sites, f.siteOf(environment))
	}
	// To follow the project's folder itself would have every file that is saved there start the search again.
	f.follow(top.abs, usualEnvironments...)
	for _, environment := range top.environments() {
		site = f.siteOf(environment)
		if site != "" && (f.mayRead(site, top) || slices.Contains(sites, site)) {
			return site, false
		}
		isRefused = isRefused || site != ""
	}
	site = cmp.Or(sites...)
	return site, isRefused && site == ""
}

// usersEnvironments lists the environments outside a project that the user's own tools would use for it.
func (f *finder) usersEnvironments(top folder) (environments []string) {
	cache := f.user.Path(places.Place{Variable: "XDG_CACHE_HOME", Default: places.BySystem(".cache", "Library/Caches", "AppData/Local")})
	ofPoetry := cmp.Or(f.user.Path(places.Place{Variable: "POETRY_VIRTUALENVS_PATH"}), filepath.Join(cache, "pypoetry", places.BySystem(".", ".", "Cache"), "virtualenvs"))
	spelled := top.abs
	if runtime.GOOS == "windows" {
		spelled = strings.ToLower(spelled)
	}
	// Poetry names an environment after the project, the hash of its folder and the version of Python.
	hash := sha256.Sum256([]byte(spelled))
	mark := "-" + base64.URLEncoding.EncodeToString(hash[:])[:8] + "-py"
	for _, name := range slices.Backward(f.namesIn(ofPoetry)) {
		if strings.Contains(name, mark) {
			environments = append(environments, filepath.Join(ofPoetry, name))
		}
	}
	if top.has("Pipfile") {
		data := f.user.Path(places.Place{Variable: "XDG_DATA_HOME", Default: ".local/share", Below: "virtualenvs"})
		ofPipenv := cmp.Or(f.user.Path(places.Place{Variable: "WORKON_HOME", Default: places.BySystem("", "", ".virtualenvs")}), data)
		for _, name := range f.namesIn(ofPipenv) {
			environment := disk.RealPathAsFarAsExists(filepath.Join(ofPipenv, name))
			if strings.TrimSpace(string(textIn(environment, ".project"))) == top.abs {
				environments = append(environments, environment)
			}
		}
	}
	for _, variable := range []string{"UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV", "CONDA_PREFIX"} {
		if active := f.user.Getenv(variable); filepath.IsAbs(active) {
			environments = append(environments, active)
		}
	}
	return environments
}

// siteOf finds an environment's site-packages, and notes that the result depends on that folder's presence.
func (f *finder) siteOf(environment string) string {
	f.follow(environment, "lib")
	return siteOf(environment)
}

func (f *finder) distributions(ctx context.Context, site string, top folder) []Package {
	infos := slices.DeleteFunc(f.namesIn(site), func(name string) bool { return !isMetadata(name) })
	found := make([]Package, len(infos))
	// It fails only when the search has been cancelled, and the result is then dropped.
	_ = cores.Each(ctx, cores.Count(), len(infos), func(_, i int) error {
		found[i] = f.distribution(site, infos[i], top)
		return nil
	})
	// The project itself is often installed, and is no dependency.
	return slices.DeleteFunc(found, func(p Package) bool { return p.Dir == top.abs })
}

// distribution describes the one whose metadata is in a folder of site-packages. Where it has
// a single package, that is its folder, so that its files go by the paths that imports give them.
func (f *finder) distribution(site, info string, top folder) Package {
	name, version := nameAndVersion(info)
	p := Package{Ecosystem: python, Name: normalize(name), Version: version, Aliases: map[string]string{}}
	var origin struct {
		URL     string
		DirInfo struct{ Editable bool } `json:"dir_info"`
	}
	if json.Unmarshal(textIn(site, info+"/direct_url.json"), &origin) == nil && origin.DirInfo.Editable {
		p.IsLive = true
		if !f.place(&p, filepath.FromSlash(dialect.PathOfURI(origin.URL)), top) {
			p.Install = "its editable folder is gone, so install it again"
		}
		return p
	}
	record := textIn(site, info+"/RECORD")
	p.Dir, p.tops = site, topsOf(record)
	if record == nil {
		for _, module := range append(strings.Fields(string(textIn(site, info+"/top_level.txt"))), strings.ToLower(name)) {
			if kind, _, err := disk.New(site, disk.Options{}).Stat(module); err != nil || kind != disk.Directory {
				module += ".py"
			}
			p.tops = append(p.tops, module)
		}
		p.tops = slices.Compact(p.tops)
	}
	prefix := ""
	for _, module := range p.tops {
		p.Aliases[module] = module
	}
	if len(p.tops) == 1 {
		only, door := p.tops[0], disk.New(site, disk.Options{})
		if kind, _, err := door.Stat(only); err == nil && kind == disk.Directory {
			p.Dir, p.tops, p.Aliases[only], prefix = door.Abs(only), nil, "", only+"/"
			if _, _, err := door.Stat(only + "/" + only); err != nil {
				p.Aliases[p.Name+"/"+only] = ""
			}
		}
	}
	if record != nil {
		p.owned = func() map[string]bool { return pathsIn(textIn(site, info+"/RECORD"), prefix) }
	}
	return p
}

// topsOf returns the entries of site-packages that hold the code in a RECORD.
func topsOf(record []byte) []string {
	tops, last := []string{}, []byte(nil)
	for line := range bytes.Lines(record) {
		line = bytes.TrimPrefix(line, []byte(`"`))
		top := line[:max(bytes.IndexAny(line, "/,"), 0)]
		if bytes.Equal(top, last) {
			continue
		}
		name := string(top)
		isCode := plainName().MatchString(name) && name != "__pycache__" && name != "bin" && !slices.Contains([]string{".dist-info", ".libs", ".data", ".pth"}, path.Ext(name))
		if isCode && !slices.Contains(tops, name) {
			tops = append(tops, name)
		}
		last = top
	}
	return tops
}

// pathsIn returns the paths in a RECORD, without a prefix.
func pathsIn(record []byte, prefix string) map[string]bool {
	reader := csv.NewReader(bytes.NewReader(record))
	reader.FieldsPerRecord, reader.LazyQuotes = -1, true
	paths := map[string]bool{}
	for row, err := reader.Read(); err == nil; row, err = reader.Read() {
		paths[strings.TrimPrefix(row[0], prefix)] = true
	}
	return paths
}
