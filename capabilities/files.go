package capabilities

// validateWrite checks the common parameters of a method that changes files.
func (c Common) validateWrite() error {
	if c.Scope != "" {
		return Errorf(InvalidParams, "a scope cannot be written to; leave scope out, or open its worktree as a root")
	}
	return c.Validate()
}

// MoveParams are the parameters of mention/move.
type MoveParams struct {
	Common
	Path string `json:"path"`
	// To is the entry's new path. A slash at its end puts a file into that folder.
	To string `json:"to"`
	// Rewrite makes the references in documents follow the entry. The default is true.
	Rewrite *bool `json:"rewrite,omitempty"`
	// DryRun changes nothing, and answers with what the move would do.
	DryRun bool `json:"dryRun,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p MoveParams) Validate() error {
	return first(p.validateWrite(), short("path", p.Path), short("to", p.To))
}

// MoveResult holds the entry at its new path.
type MoveResult struct {
	Item Item `json:"item"`
	// Rewritten lists the documents whose references were changed, by their paths after the move.
	Rewritten []string `json:"rewritten"`
	// Problems names each document that should have been rewritten and was not, and why.
	Problems []string `json:"problems,omitempty"`
	// Relinked lists the symlinks that were given a new target.
	Relinked []Relink `json:"relinked,omitempty"`
	// Left names each file that still seems to refer to the old place.
	Left []Leftover `json:"left,omitempty"`
	// Documents has the edits of a dry run. All the paths of a dry run's result are those from before the move.
	Documents []DocumentEdits `json:"documents,omitempty"`
}

// Relink is a symlink, and its text before and after a move.
type Relink struct {
	File string `json:"file"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// Leftover is a file with text that a move may have made wrong, and was not sure enough of to rewrite.
type Leftover struct {
	File string `json:"file"`
	// Lines count from 1. A symlink has none.
	Lines []int `json:"lines"`
	// Text is the first such text.
	Text string `json:"text"`
}

// CopyParams are the parameters of mention/copy.
type CopyParams struct {
	Common
	Path string `json:"path"`
	// To is the copy's path. A slash at its end puts a file into that folder.
	To string `json:"to"`
}

// Validate reports the first parameter that is out of its range.
func (p CopyParams) Validate() error {
	return first(p.validateWrite(), short("path", p.Path), short("to", p.To))
}

// CopyResult holds the copy.
type CopyResult struct {
	Item Item `json:"item"`
}

// DeleteParams are the parameters of mention/delete.
type DeleteParams struct {
	Common
	Path string `json:"path"`
}

// Validate reports the first parameter that is out of its range.
func (p DeleteParams) Validate() error { return first(p.validateWrite(), short("path", p.Path)) }

// DeleteResult says how to take the deletion back.
type DeleteResult struct {
	// Undo is opaque. It can be passed to mention/restore for seven days, on any connection to the same root.
	Undo string `json:"undo"`
}

// RestoreParams are the parameters of mention/restore.
type RestoreParams struct {
	Common
	Undo string `json:"undo"`
}

// Validate reports the first parameter that is out of its range.
func (p RestoreParams) Validate() error { return p.validateWrite() }

// RestoreResult holds the entry, back at its path.
type RestoreResult struct {
	Item Item `json:"item"`
}

// TrashParams are the parameters of mention/trash.
type TrashParams struct{ Common }

// Deletion is an entry that mention/delete took from the current root, and that can still be restored.
type Deletion struct {
	Undo string `json:"undo"`
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
	// DeletedAt and ExpiresAt are in Unix milliseconds.
	DeletedAt int64 `json:"deletedAt"`
	ExpiresAt int64 `json:"expiresAt"`
}

// TrashResult lists the deletions, the latest first.
type TrashResult struct {
	Deletions []Deletion `json:"deletions"`
}

// WatchParams are the parameters of mention/watch. Every root is watched, and with Scope, that worktree too.
type WatchParams struct{ Common }

// WatchResult says that every later change will be reported.
type WatchResult struct{}

// DidChangeFiles is the method of the notification that carries [FileChanges].
const DidChangeFiles = "mention/didChangeFiles"

// FileEvent is what happened to an entry.
type FileEvent string

// The events.
const (
	FileCreated FileEvent = "created"
	FileChanged FileEvent = "changed"
	FileDeleted FileEvent = "deleted"
)

// FileChange is one file or folder that changed.
type FileChange struct {
	Path string    `json:"path"`
	Type FileEvent `json:"type"`
}

// FileChanges is a batch of changes in one root, or in one of its scopes.
type FileChanges struct {
	Root string `json:"root"`
	// Scope is as mention/watch was given it.
	Scope   string       `json:"scope,omitempty"`
	Changes []FileChange `json:"changes"`
	// Overflow says that changes were missed or too many to list, so that anything may have changed.
	Overflow bool `json:"overflow,omitempty"`
	// Git says that the repository's HEAD or index changed, so that any item's Change may differ. Changes may then be empty.
	Git bool `json:"git,omitempty"`
}

// ScopesParams are the parameters of mention/scopes.
type ScopesParams struct{ Common }

// Scope is a linked git worktree. Either field can be passed as [Common.Scope].
type Scope struct {
	Path   string `json:"path"`
	Branch string `json:"branch,omitempty"`
}

// ScopesResult lists the repository's worktrees other than the root's own.
type ScopesResult struct {
	Scopes []Scope `json:"scopes"`
}

// MediaTicketParams are the parameters of mention/mediaTicket.
type MediaTicketParams struct {
	Common
	Path string `json:"path"`
}

// Validate reports the first parameter that is out of its range.
func (p MediaTicketParams) Validate() error { return first(p.Common.Validate(), short("path", p.Path)) }

// MediaTicketResult lets a page load one file, from /media?ticket=TICKET.
type MediaTicketResult struct {
	Ticket string `json:"ticket"`
	// ExpiresAt is in Unix milliseconds.
	ExpiresAt int64 `json:"expiresAt"`
}
