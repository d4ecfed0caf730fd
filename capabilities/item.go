// Package capabilities is the contract of the mention protocol: its
// parameters, results and error codes, and the [Service] that answers them.
// docs/protocol.md describes the behaviour.
package capabilities

// Version is the version of the protocol.
const Version = 1

// Ref names an item. ID is opaque outside its source, and stable across
// listings and restarts.
type Ref struct {
	Source string `json:"source"`
	ID     string `json:"id"`
}

// Kind says what an item is.
type Kind string

// The kinds of item.
const (
	KindFile      Kind = "file"
	KindDirectory Kind = "directory"
	KindSymbol    Kind = "symbol"
	KindCommit    Kind = "commit"
	KindGroup     Kind = "group"
	KindResource  Kind = "resource"
)

// Via says how an item was found when its name did not match as typed.
type Via string

// The ways to find an item other than by its name.
const (
	ViaTypo    Via = "typo"
	ViaSymbol  Via = "symbol"
	ViaContent Via = "content"
)

// Range is a run of lines, counted from 1, with both ends included.
type Range struct {
	StartLine int `json:"startLine"`
	EndLine   int `json:"endLine"`
	Column    int `json:"column,omitempty"`
}

// Span is a stretch of text in UTF-16 code units, with the end excluded.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// LinkState says what is wrong with a symlink.
type LinkState string

// The faults of a symlink.
const (
	LinkBroken  LinkState = "broken"
	LinkOutside LinkState = "outside"
)

// Link describes a symlink. To is its text, verbatim.
type Link struct {
	To    string    `json:"to"`
	State LinkState `json:"state,omitempty"`
}

// Change is the way in which a file differs from the last commit.
type Change string

// The ways in which a file can differ from the last commit.
const (
	ChangeAdded      Change = "added"
	ChangeModified   Change = "modified"
	ChangeDeleted    Change = "deleted"
	ChangeRenamed    Change = "renamed"
	ChangeUntracked  Change = "untracked"
	ChangeConflicted Change = "conflicted"
)

// Item is anything that can be mentioned.
type Item struct {
	Ref        Ref    `json:"ref"`
	Kind       Kind   `json:"kind"`
	Label      string `json:"label"`
	InsertText string `json:"insertText"`
	// Detail is the context to show after the label.
	Detail string `json:"detail,omitempty"`
	Path   string `json:"path,omitempty"`
	// Root is absolute, and set when the item is not from the current root.
	Root  string `json:"root,omitempty"`
	Range *Range `json:"range,omitempty"`
	// Matches are spans of Path, or of Label where there is no path.
	Matches    []Span `json:"matches,omitempty"`
	Size       *int64 `json:"size,omitempty"`
	ChildCount *int   `json:"childCount,omitempty"`
	Ignored    bool   `json:"ignored,omitempty"`
	Restricted bool   `json:"restricted,omitempty"`
	Link       *Link  `json:"link,omitempty"`
	Via        Via    `json:"via,omitempty"`
	// SymbolKind is what a symbol is, such as "function" or "heading".
	SymbolKind string `json:"symbolKind,omitempty"`
	// Language is that of the content of an item without a path, such as "diff".
	Language string `json:"language,omitempty"`
	// Members says that a group has no content of its own, and stands for its entries.
	Members bool `json:"members,omitempty"`
	// Explanation says, for people, why the item ranks where it does.
	Explanation string `json:"explanation,omitempty"`
	// Reason says in a few words why the prompt lifted the item, such as "changes with tax.ts".
	Reason string `json:"reason,omitempty"`
	// Warning says, for people, that the dialect's agent will not attach the item as InsertText names it.
	Warning string `json:"warning,omitempty"`
	// Change says how the file differs from the last commit, if it does.
	Change Change `json:"change,omitempty"`
}

// InWorkspace reports whether the item is a place in a root. Only the root itself is one and has no Path.
func (i Item) InWorkspace() bool {
	return i.Path != "" || i.Kind == KindDirectory && i.Ref.Source == FilesSource
}

// State says how far an index is from the disk.
type State string

// The states of an index.
const (
	Fresh    State = "fresh"
	Building State = "building"
	Stale    State = "stale"
)

// Freshness says how current an answer is.
type Freshness struct {
	State State `json:"state"`
	// Progress runs from 0 to 1.
	Progress float64 `json:"progress,omitempty"`
	// Behind counts the files that are yet to be indexed.
	Behind int `json:"behind,omitempty"`
	// AgeMs is how long ago a stale answer was last known to be right.
	AgeMs int64 `json:"ageMs,omitempty"`
}
