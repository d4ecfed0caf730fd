// Package elsewhere makes a source of read-only trees outside the workspace: another checkout, the installed
// dependencies, or the repositories of a Zoekt server.
//
// A [Shelf] says which trees there are, and gives each one's files as a root. From there on the work is done by the
// code that serves the workspace's own roots, so the ranking, the places, the maps and the secrets are the same.
// This package finds the tree that a text starts with, and turns the items of that root into the source's own.
//
// An id is the text of a mention: TREE/PATH, with a slash after a folder, and with lines in place of a symbol's name.
package elsewhere

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Shelf holds the trees of one source. It is safe for concurrent use. Each method gets the view of the request that asks.
type Shelf interface {
	// Catalog names the trees. If only some could be had, it returns those and an error. A thorough caller waits longer for the others.
	Catalog(ctx context.Context, v *view.View, thorough bool) (*Catalog, error)
	// Gather returns the files among which a search is to look.
	Gather(ctx context.Context, v *view.View, catalog *Catalog, search capabilities.SearchParams) (Gathered, error)
}

// Finder is a [Shelf] that can look for a name in all its trees at once.
type Finder interface {
	// Find returns some paths, each after its tree's name, that may match a text. With an error, they are those that could be had.
	Find(ctx context.Context, catalog *Catalog, text string) ([]string, error)
}

// Speller is a [Shelf] whose trees are libraries.
type Speller interface {
	// Spell turns the path that a library's file has on some machine into the text of its mention.
	Spell(path string) (text string, ok bool)
}

// Tree is one tree of a shelf.
type Tree struct {
	// Name starts the tree's mentions. It is empty if the shelf has no other tree.
	Name string
	// Plain is the name that several versions of the tree share, if there are several.
	// It stands for the version that is used nearest to the document.
	Plain string
	// UsedIn lists the folders of the workspace whose projects use the tree.
	UsedIn []string
	// Aliases maps further names to the folders of the tree that they stand for.
	Aliases map[string]string
	// Detail stands beside the tree in a list, and Note on each of its attachments.
	Detail, Note string
	// Preferred trees are listed before the others.
	Preferred bool
	// Absent, if set, says why the tree cannot be opened. Its code is not_found or outside_workspace.
	Absent error
	Files  Files
}

// Files gives what a tree holds.
type Files interface {
	// Open returns at least those of the files that a need covers.
	Open(ctx context.Context, v *view.View, need Need) (Opened, error)
	// MatchDefinitions returns the definitions whose names match a text, best first.
	MatchDefinitions(ctx context.Context, v *view.View, text string) ([]index.Definition, capabilities.Freshness, error)
}

// Need says what a tree is opened for, so that one that is far away need not be fetched whole.
type Need struct {
	For  Purpose
	Text string
}

// Purpose is a reason to open a tree.
type Purpose int

// The purposes, with what the text of each is.
const (
	// Matching needs the names that may match a query.
	Matching Purpose = iota
	// Reading needs the file at a path. If there is none, it needs all names.
	Reading
	// Mapping needs the names below a folder, and what the chief files there hold.
	Mapping
	// Defining needs the files that may define a name.
	Defining
)

// Opened is the files of a tree.
type Opened struct {
	Snapshot *project.Snapshot
	// Building says that some names are still on their way.
	Building bool
	// Note says what an attachment lacks, if anything.
	Note string
}

// Gathered is the files that a search covers.
type Gathered struct {
	// Parts holds them by the name of their tree.
	Parts map[string]*project.Snapshot
	// Omitted says what else there is to search, if anything.
	Omitted string
	// Include, if set, replaces the search's own.
	Include string
}

// MaxDefinitions is how many definitions are worth offering for one text.
const MaxDefinitions = 200
