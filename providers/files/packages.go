package files

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/manifest"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// maxManifests limits the manifests of one kind that are read.
const maxManifests = 2000

// workspacePackage is a folder below the root that has a manifest.
type workspacePackage struct{ name, folded, dir string }

var packages = project.Derived[[]workspacePackage]{Make: readPackages}

func readPackages(_ context.Context, in *project.Inputs, _ []workspacePackage) (found []workspacePackage) {
	for _, name := range manifest.NamingFiles {
		files := in.OnPaths(func(s *project.Snapshot) []string { return s.FilesNamed(name) })
		for _, file := range files[:min(len(files), maxManifests)] {
			if path.Dir(file) == "." {
				continue
			}
			in.OnFile(file)
			text, _, _ := in.Disk.ReadText(file, 256<<10, nil) // One that cannot be read or parsed names nothing.
			parsed, _ := manifest.Parse(name, text)
			if parsed.Name != "" {
				found = append(found, workspacePackage{parsed.Name, strings.ToLower(strings.TrimPrefix(parsed.Name, "@")), path.Dir(file)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b workspacePackage) int { return len(a.name) - len(b.name) })
	return found
}

// packageRows returns the packages whose name, or its last part, the text is. With the scope typed, the start of the last part is enough.
func (s source) packageRows(ctx context.Context, root *view.Root, text string, keep func(view.Entry) bool) (rows []row) {
	const minLength = 3
	if len(text) < minLength || root.State().Building || root.IsListed() {
		return nil
	}
	text = strings.ToLower(strings.TrimPrefix(text, "@"))
	// In a large tree there may be thousands of manifests, which are too many to look at for each key.
	all, _ := packages.Get(ctx, root.Snapshot, s.view.Wait && root.IsSmall(), project.Forever)
	for _, p := range all {
		if p.folded != text && path.Base(p.folded) != text && (!strings.Contains(text, "/") || !strings.HasPrefix(p.folded, text)) {
			continue
		}
		if entry, err := root.Lookup(p.dir); err == nil && (keep == nil || keep(view.Entry{Root: root, Entry: entry})) {
			rows = append(rows, row{root: root, Match: index.Match{Entry: entry, Strength: index.Literal}, packageName: p.name})
		}
	}
	return rows
}
