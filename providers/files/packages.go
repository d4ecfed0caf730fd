package files

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// maxManifests limits the manifests of one kind that are read.
	maxManifests = 2000
	// manifestRest is how long the names serve after a change, so that a storm of changes does not have every manifest read at each key.
	manifestRest = 2 * time.Second
)

// manifestKind is a file that gives a package its name, with the pattern of that name.
type manifestKind struct {
	file string
	name *regexp.Regexp
}

var manifestKinds = sync.OnceValue(func() []manifestKind {
	inTOML := regexp.MustCompile(`(?m)^\[(?:package|project|tool\.poetry)\](?:\r?\n[^\[\n].*|\r?\n)*?\nname\s*=\s*["']([^"']+)`)
	// A field of the top object is indented least, or comes first.
	inJSON := regexp.MustCompile(`(?:\A\s*\{\s*|(?m:^(?:\t| {2}| {4})))"name"\s*:\s*"([^"]+)"`)
	return []manifestKind{
		{"package.json", inJSON}, {"composer.json", inJSON}, {"Cargo.toml", inTOML}, {"pyproject.toml", inTOML},
		{"go.mod", regexp.MustCompile(`(?m)^module\s+(\S+)`)}, {"pubspec.yaml", regexp.MustCompile(`(?m)^name:\s*(\S+)`)},
	}
})

// workspacePackage is a folder below the root that has a manifest.
type workspacePackage struct{ name, folded, dir string }

type packageCache struct {
	mu         sync.Mutex
	generation uint64
	read       time.Time
	packages   []workspacePackage
}

func packagesOf(root *view.Root) []workspacePackage {
	cache, state := project.Cache[packageCache](root.Snapshot), root.State()
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if state.Building || !cache.read.IsZero() && (cache.generation == state.Generation || !root.IsSmall() && time.Since(cache.read) < manifestRest) {
		return cache.packages
	}
	cache.generation, cache.read, cache.packages = state.Generation, time.Now(), nil
	for _, kind := range manifestKinds() {
		named := root.Named(kind.file)
		for _, manifest := range named[:min(len(named), maxManifests)] {
			if manifest.Ignored || path.Dir(manifest.Path) == "." {
				continue
			}
			text, _, _ := root.Disk.ReadText(manifest.Path, 256<<10, nil) // One that cannot be read names nothing.
			if match := kind.name.FindSubmatch(text); match != nil {
				name := string(match[1])
				cache.packages = append(cache.packages, workspacePackage{name, strings.ToLower(strings.TrimPrefix(name, "@")), path.Dir(manifest.Path)})
			}
		}
	}
	slices.SortStableFunc(cache.packages, func(a, b workspacePackage) int { return len(a.name) - len(b.name) })
	return cache.packages
}

// packageRows returns the packages whose name, or its last part, the text is. With the scope typed, the start of the last part is enough.
func packageRows(root *view.Root, text string, keep func(view.Entry) bool) (rows []row) {
	const minLength = 3
	if len(text) < minLength {
		return nil
	}
	text = strings.ToLower(strings.TrimPrefix(text, "@"))
	for _, p := range packagesOf(root) {
		if p.folded != text && path.Base(p.folded) != text && (!strings.Contains(text, "/") || !strings.HasPrefix(p.folded, text)) {
			continue
		}
		if entry, err := root.Lookup(p.dir); err == nil && (keep == nil || keep(view.Entry{Root: root, Entry: entry})) {
			rows = append(rows, row{root: root, Match: index.Match{Entry: entry, Strength: index.Literal}, packageName: p.name})
		}
	}
	return rows
}
