package elsewhere

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// A published JavaScript package often holds one module several times over: as source, in two builds, and as declarations.
var (
	// builds lists the endings of such files, the most readable first.
	builds = []string{".ts", ".tsx", ".mts", ".cts", ".mjs", ".jsx", ".js", ".cjs"}
	// buildFolders are the names of the folders that hold the source, or one build.
	buildFolders = []string{"src", "source", "lib", "dist", "build", "out", "es", "esm", "cjs", "mjs", "umd", "commonjs", "module", "types"}
	// buildWords matches the end of a bundle's name, as in vue.esm-browser.prod.
	buildWords = lazy.Pattern(`(?:\.(?:es|esm|cjs|umd|global|min|prod|production|development)(?:-browser|-bundler)?)+$`)
)

// WithoutBuilds keeps the first element of each module's most readable file. Its declarations stay too, as only they have its types.
func WithoutBuilds[T any](list []T, pathOf func(T) string) []T {
	slices.SortStableFunc(list, func(a, b T) int {
		x, y := pathOf(a), pathOf(b)
		return cmp.Or(cmp.Compare(index.Weight(y), index.Weight(x)), slices.Index(builds, path.Ext(x))-slices.Index(builds, path.Ext(y)), len(x)-len(y))
	})
	return view.Distinct(list, func(element T) string { return moduleOf(pathOf(element)) })
}

// MostWantedFirst orders the paths of a tree of which not all can be read: source first, and then by depth.
func MostWantedFirst(a, b string) int {
	return cmp.Or(cmp.Compare(index.Weight(b), index.Weight(a)), strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
}

// moduleOf is the same for a file and its builds.
func moduleOf(file string) string {
	if !slices.Contains(builds, path.Ext(file)) {
		return file
	}
	folders := slices.DeleteFunc(strings.Split(path.Dir(file), "/"), func(name string) bool { return slices.Contains(buildFolders, name) })
	title := buildWords().ReplaceAllString(strings.TrimSuffix(path.Base(file), path.Ext(file)), "")
	return path.Join(append(folders, title)...) + "/"
}

func isOfDeclarations(file string) bool {
	return strings.Contains(path.Base(file), ".d.") || path.Ext(file) == ".pyi"
}
