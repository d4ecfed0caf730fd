package capabilities

import (
	"encoding/json"
	"strings"
)

// SourcesParams are the parameters of mention/sources.
type SourcesParams struct{ Common }

// SourceCapabilities says what a source can do.
type SourceCapabilities struct {
	Browse          bool `json:"browse"`
	Search          bool `json:"search"`
	Read            bool `json:"read"`
	CreateDirectory bool `json:"createDirectory"`
	// SearchText says that mention/search may name it. The server sets it.
	SearchText bool `json:"searchText,omitempty"`
	// Provenance lists the filters that it enforces: "agents" and "members".
	Provenance []string `json:"provenance"`
}

// The ids of the two sources whose items are places in the workspace's own files.
const (
	FilesSource   = "files"
	SymbolsSource = "symbols"
)

// SourceInfo describes a source.
type SourceInfo struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Prefix, and a colon after it, start the source's mentions.
	Prefix       string             `json:"prefix,omitempty"`
	Capabilities SourceCapabilities `json:"capabilities"`
}

// Author is an agent or a member that wrote files.
type Author struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// Authors lists the values that a [Provenance] filter can take.
type Authors struct {
	Agents  []Author `json:"agents"`
	Members []Author `json:"members"`
}

// SourcesResult lists the available sources, files first.
type SourcesResult struct {
	Sources    []SourceInfo `json:"sources"`
	Provenance Authors      `json:"provenance"`
	Shared     bool         `json:"shared,omitempty"`
}

// ShortcutsParams are the parameters of mention/shortcuts.
type ShortcutsParams struct {
	Common
	Paging
	Source string `json:"source"`
}

// Validate reports the first parameter that is out of its range.
func (p ShortcutsParams) Validate() error {
	return first(p.Common.Validate(), positive("limit", p.Limit))
}

// ShortcutsResult holds the groups to show under a source's heading.
type ShortcutsResult struct {
	Items  []Item `json:"items"`
	Cursor string `json:"cursor,omitempty"`
	Shared bool   `json:"shared,omitempty"`
}

// ChildrenParams are the parameters of mention/children. At most one of Ref,
// Path and Source is set; with none, the root is listed.
type ChildrenParams struct {
	Common
	Filter
	Paging
	Ref    *Ref   `json:"ref,omitempty"`
	Path   string `json:"path,omitempty"`
	Source string `json:"source,omitempty"`
	// Query keeps the entries whose paths or labels match it, the best first.
	Query string `json:"query,omitempty"`
	// From is the path of the document being written.
	From string `json:"from,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p ChildrenParams) Validate() error {
	named := p.Ref != nil
	if named && p.Path != "" || named && p.Source != "" && p.Source != p.Ref.Source || p.Path != "" && p.Source != "" && p.Source != FilesSource {
		return Errorf(InvalidParams, "give only one of ref, path and source")
	}
	return first(p.Common.Validate(), p.validate(), positive("limit", p.Limit), short("query", p.Query))
}

// ChildrenResult is a page of direct entries. Total counts all pages.
type ChildrenResult struct {
	Items  []Item `json:"items"`
	Total  int    `json:"total"`
	Cursor string `json:"cursor,omitempty"`
	// Errors says, on the first page, that a part of the source did not answer.
	Errors []SourceError `json:"errors,omitempty"`
	Shared bool          `json:"shared,omitempty"`
}

// TreeParams are the parameters of mention/tree.
type TreeParams struct {
	Common
	Path  string `json:"path,omitempty"`
	Limit *int   `json:"limit,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p TreeParams) Validate() error {
	return first(p.Common.Validate(), positive("limit", p.Limit))
}

// TreeNode is an entry and what lies below it.
type TreeNode struct {
	Item
	// Children is nil when the entry was not opened.
	Children []TreeNode `json:"children,omitzero"`
	// Hidden counts the children that were cut.
	Hidden int `json:"hidden,omitempty"`
}

// TreeResult is the top of a folder's tree.
type TreeResult struct {
	Root   string     `json:"root"`
	Tree   []TreeNode `json:"tree"`
	Hidden int        `json:"hidden"`
	Shared bool       `json:"shared,omitempty"`
}

// LocateParams are the parameters of mention/locate.
type LocateParams struct {
	Common
	Path string `json:"path"`
	// From is the path of the document being written.
	From string `json:"from,omitempty"`
}

// LocateResult holds each folder from the top down, then the entry itself.
type LocateResult struct {
	Items  []Item `json:"items"`
	Shared bool   `json:"shared,omitempty"`
}

// Parent is a folder, named by Ref if that is set and else by Path. In JSON it
// is a ref or a string.
type Parent struct {
	Ref  *Ref
	Path string
}

// MarshalJSON implements [json.Marshaler].
func (p Parent) MarshalJSON() ([]byte, error) {
	if p.Ref != nil {
		return json.Marshal(p.Ref)
	}
	return json.Marshal(p.Path)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (p *Parent) UnmarshalJSON(data []byte) error {
	*p = Parent{}
	if json.Unmarshal(data, &p.Path) == nil {
		return nil
	}
	if json.Unmarshal(data, &p.Ref) != nil || p.Ref.Source == "" {
		return Errorf(InvalidParams, "parent must be a path, or a ref with source and id")
	}
	return nil
}

// CreateDirectoryParams are the parameters of mention/createDirectory.
type CreateDirectoryParams struct {
	Common
	Parent Parent `json:"parent"`
	// Name is one path segment.
	Name string `json:"name"`
}

// Validate reports the first parameter that is out of its range.
func (p CreateDirectoryParams) Validate() error {
	const maxName = 255
	if strings.TrimSpace(p.Name) == "" || len(p.Name) > maxName || p.Name == "." || p.Name == ".." || strings.ContainsAny(p.Name, "/\\\x00") {
		return Errorf(InvalidParams, "name must be one path segment of at most %d bytes, not %.80q", maxName, p.Name)
	}
	return p.validateWrite()
}

// CreateDirectoryResult holds the new folder.
type CreateDirectoryResult struct {
	Item Item `json:"item"`
}
