// Package excerpt holds what the built-in sources have for a prompt, in forms that tell
// what to keep when the budget is short. All of it is masked already.
package excerpt

import (
	"context"
	"errors"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/paging"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Material is an item's content: a [File], a [Place], a [List], a [Log] or a project's Patch.
type Material interface {
	Read(ctx context.Context, window capabilities.Window) (capabilities.ReadResult, error)
}

// Source is a source that has material. For an item that is gone it fails with not_found.
type Source interface {
	Material(ctx context.Context, id string) (Material, error)
}

// Read is the Read method of a source that has material.
func Read(ctx context.Context, source Source, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	material, err := source.Material(ctx, id)
	if gone, ok := errors.AsType[*capabilities.Error](err); ok && gone.Code == capabilities.NotFound {
		return capabilities.ReadResult{Warning: gone.Message}, nil
	} else if err != nil {
		return capabilities.ReadResult{}, err
	}
	return material.Read(ctx, window)
}

// File is a file, which need not be in the workspace.
type File struct {
	// Name tells its kind.
	Name string
	Open func() (*disk.Content, error)
	// Outline returns nothing for a file that cannot be parsed.
	Outline func(ctx context.Context) []index.Symbol
	// Lines, if set, are those that are meant.
	Lines *capabilities.Range
	// Note says what a reader must know of it, if anything.
	Note string
}

// Read implements [Material].
func (f File) Read(ctx context.Context, window capabilities.Window) (capabilities.ReadResult, error) {
	content, err := f.Open()
	if err != nil {
		return capabilities.ReadResult{}, err
	}
	defer content.Close()
	if window.Range == nil && window.Offset == 0 {
		window.Range = f.Lines
	}
	return view.ReadContent(ctx, content, window)
}

// Place is a file or a folder in a tree outside the workspace. It is attached as one of the workspace's own would be.
type Place struct {
	// View has the tree for its only root.
	View  *view.View
	Entry view.Entry
	Lines *capabilities.Range
	Note  string
}

// Read implements [Material].
func (p Place) Read(ctx context.Context, window capabilities.Window) (capabilities.ReadResult, error) {
	if window.Range == nil && window.Offset == 0 {
		window.Range = p.Lines
	}
	result, err := p.View.Read(ctx, p.Entry.Place(), window)
	result.Path = ""
	return result, err
}

// List is a text of entries, the most wanted first, such as commits or the uses of a name.
type List struct {
	Head    string
	Entries []Entry
	// Unit names the entries, in the plural.
	Unit string
	// Omitted says what the source itself left out, if anything.
	Omitted string
}

// Entry is one entry of a list. Its texts end with a line end.
type Entry struct {
	// Brief stands in for Whole where that does not fit.
	Brief, Whole string
	// Redactions counts the secrets that are masked in Whole.
	Redactions int
}

// Tail returns the line that ends a list of which the source left something out.
func (l List) Tail() string {
	if l.Omitted == "" {
		return ""
	}
	return "… " + l.Omitted + "\n"
}

// Read implements [Material].
func (l List) Read(_ context.Context, window capabilities.Window) (capabilities.ReadResult, error) {
	var text strings.Builder
	text.WriteString(l.Head)
	redactions := 0
	for _, entry := range l.Entries {
		text.WriteString(entry.Whole)
		redactions += entry.Redactions
	}
	result := paging.Window([]byte(text.String()+l.Tail()), window)
	result.Redactions = redactions
	return result, nil
}

// Log is a program's output, whose end matters most.
type Log struct {
	Head, Text string
	// Omitted says what the source itself left out, if anything.
	Omitted    string
	Redactions int
}

// Read implements [Material].
func (l Log) Read(_ context.Context, window capabilities.Window) (capabilities.ReadResult, error) {
	result := paging.Window([]byte(l.Head+l.Text), window)
	result.Redactions = l.Redactions
	return result, nil
}
