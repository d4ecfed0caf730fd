package disk

import (
	"strings"
)

// PartialPrefix starts the name of the folder in which a copy is made before it gets its own name.
const PartialPrefix = ".mentionls-partial-"

// IsPrivate reports whether a name is that of a folder in which git, jj, Mercurial, Subversion or mentionls keeps its copies of files.
func IsPrivate(name string) bool {
	if len(name) < len(".hg") || name[0] != '.' {
		return false
	}
	name = plainName(name)
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, ".jj") || strings.EqualFold(name, ".hg") || strings.EqualFold(name, ".svn") ||
		len(name) > len(PartialPrefix) && strings.EqualFold(name[:len(PartialPrefix)], PartialPrefix)
}

// InPrivate reports whether a path is at or below such a folder.
func InPrivate(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if IsPrivate(segment) {
			return true
		}
	}
	return false
}

// plainName drops what Windows ignores at the end of a name: a stream, dots and spaces.
func plainName(name string) string {
	name, _, _ = strings.Cut(name, "::$")
	return strings.TrimRight(name, ". ")
}
