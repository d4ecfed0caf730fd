package capabilities

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Dialect is an agent's way of writing a mention.
type Dialect string

// The dialects.
const (
	Claude   Dialect = "claude"
	Opencode Dialect = "opencode"
	Gemini   Dialect = "gemini"
	Cline    Dialect = "cline"
	Codex    Dialect = "codex"
	Zed      Dialect = "zed"
	Markdown Dialect = "markdown"
)

// Dialects lists every dialect.
func Dialects() []Dialect {
	return []Dialect{Claude, Opencode, Gemini, Cline, Codex, Zed, Markdown}
}

// Validate refuses an unknown dialect. The empty one stands for the default.
func (d Dialect) Validate() error {
	if d == "" {
		return nil
	}
	return oneOf("dialect", Dialects(), d)
}

// Common holds the parameters that every method takes.
type Common struct {
	// Root is the connection's current root, as a path or a file: URI. The default is the first.
	Root string `json:"root,omitempty"`
	// Scope is a linked git worktree of the root, by branch name or path.
	Scope string `json:"scope,omitempty"`
	// StrictScope makes a scope that names no worktree an error, where the root would answer otherwise.
	StrictScope bool `json:"strictScope,omitempty"`
	// Base is the folder that the agent was started in. Mentions are written and read from there.
	Base string `json:"base,omitempty"`
	// Wait makes the answer reflect every change made before the request.
	Wait    *bool   `json:"wait,omitempty"`
	Dialect Dialect `json:"dialect,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (c Common) Validate() error { return c.Dialect.Validate() }

// Paging asks for one page of a list.
type Paging struct {
	Limit *int `json:"limit,omitempty"`
	// After is the cursor of the page before.
	After string `json:"after,omitempty"`
}

// FileType is a broad class of files, told by their names.
type FileType string

// The classes of file.
const (
	TypeCode     FileType = "code"
	TypeDocument FileType = "document"
	TypeData     FileType = "data"
	TypeImage    FileType = "image"
	TypeMedia    FileType = "media"
	TypeArchive  FileType = "archive"
	TypeOther    FileType = "other"
)

// Filter narrows a list. A nil list passes everything, and an empty one nothing.
type Filter struct {
	Kinds []Kind     `json:"kinds,omitzero"`
	Types []FileType `json:"types,omitzero"`
}

// AllowsKind reports whether items of that kind pass Kinds.
func (f Filter) AllowsKind(kind Kind) bool {
	return f.Kinds == nil || slices.Contains(f.Kinds, kind)
}

func (f Filter) validate() error {
	return first(
		oneOf("kinds", []Kind{KindFile, KindDirectory, KindSymbol, KindCommit, KindGroup, KindResource}, f.Kinds...),
		oneOf("types", []FileType{TypeCode, TypeDocument, TypeData, TypeImage, TypeMedia, TypeArchive, TypeOther}, f.Types...),
	)
}

// The limits of a request.
const (
	maxQuery         = 4096
	maxQuestion      = 64 << 10
	maxText          = 4 << 20
	maxProvenanceIDs = 100
	maxBatch         = 1000
)

func first(errs ...error) error { return cmp.Or(errs...) }

func oneOf[T ~string](name string, known []T, given ...T) error {
	for _, value := range given {
		if slices.Contains(known, value) {
			continue
		}
		names := make([]string, len(known))
		for i, each := range known {
			names[i] = string(each)
		}
		return Errorf(InvalidParams, "%s: %.80q is not one of %s", name, value, strings.Join(names, ", "))
	}
	return nil
}

func positive(name string, value *int) error {
	if value != nil && *value <= 0 {
		return Errorf(InvalidParams, "%s must be 1 or more, not %d", name, *value)
	}
	return nil
}

func atMost(name string, count, limit int, unit string) error {
	if count > limit {
		return Errorf(TooLarge, "%s has %d %s; send at most %d", name, count, unit, limit)
	}
	return nil
}

func short(name, value string) error {
	return atMost(name, utf8.RuneCountInString(value), maxQuery, "characters")
}
