package filetype

import (
	"strings"

	"github.com/mentionls/mentionls/internal/lazy"
)

// libraryFolder matches the places where package managers and toolchains keep code that is not the project's.
var libraryFolder = lazy.Pattern(`(?i)(?:^|/)(?:` + strings.Join([]string{
	`node_modules`, `\.pnpm`, `\.yarn`, `bower_components`, `(?:site|dist)-packages`, `__pypackages__`, `\.?venv`, `\.tox`, `lib(?:64)?/python[\d.]+`, `python\d+/lib`,
	`pkg/mod`, `[^/]+@v\d[^/]*`, `local/go`, `lib/go(?:lang)?[-\d.]*`, `(?:sdk|program files)/go[\d.]*`, `libexec/src`, `hostedtoolcache`, `\.goenv`, `\.gvm`,
	`\.cargo/(?:registry|git)`, `cargo/registry`, `\.rustup`, `rustc/[0-9a-f]{7,}`, `rustlib`,
	`gems`, `lib/ruby`, `vendor`, `\.m2`, `\.gradle`, `\.nuget`, `\.pub-cache`, `\.conan2?`, `nix/store`, `cellar`, `usr/(?:local/)?include`, `usr/lib(?:64)?/gcc`, `sysdeps`,
}, "|") + `)/|^(?:node|bun|ext|dart|internal):|^<|^library/(?:std|core|alloc|test)/`)

// IsLibrary reports whether a path with forward slashes is that of a dependency or a standard library.
func IsLibrary(path string) bool { return libraryFolder().MatchString(path) }

// InLibrary returns the part of a path below the last place where libraries are kept, or else all of it.
func InLibrary(path string) string {
	for at := libraryFolder().FindStringIndex(path); at != nil; at = libraryFolder().FindStringIndex(path) {
		path = path[at[1]:]
	}
	return path
}
