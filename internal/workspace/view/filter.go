package view

import (
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
)

// TypeOf tells a file's type by its name.
func TypeOf(file string) capabilities.FileType { return capabilities.FileType(filetype.Of(file).Kind) }

// Passes reports whether an entry passes a filter, in which types keep only files.
func Passes(filter capabilities.Filter, e Entry) bool {
	if e.Folder {
		return filter.Types == nil && filter.AllowsKind(capabilities.KindDirectory)
	}
	return filter.AllowsKind(capabilities.KindFile) && (filter.Types == nil || slices.Contains(filter.Types, TypeOf(e.Path)))
}

// PassesKind reports whether an item that is no file passes a filter.
func PassesKind(filter capabilities.Filter, kind capabilities.Kind) bool {
	return filter.Types == nil && filter.AllowsKind(kind)
}

// IsWithin reports whether a completion may offer an entry.
func (v *View) IsWithin(e Entry) bool {
	if v.Within.Root == nil {
		return true
	}
	rest, below := disk.Below(v.Within.Path, e.Path)
	return e.Root == v.Within.Root && below && rest != ""
}

// WithholdsCode reports whether any restricted file is code, which a search for a name then passes over.
func (r *Root) WithholdsCode() bool {
	return slices.ContainsFunc(r.Withheld(), func(file string) bool { return TypeOf(file) == capabilities.TypeCode })
}
