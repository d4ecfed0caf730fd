package document

import (
	"cmp"
	"context"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
)

// Surveyed is a document of the workspace, and its references. It keeps no text, as a workspace may hold a lot of it.
type Surveyed struct {
	// Path is as the editor has it for an open document, and that of the real file for any other.
	Path string
	// Open is the document's index in the workspace's Open, or -1.
	Open       int
	Root       string
	References []Reference
}

// Survey returns the references of the open documents, and of every other document of the roots.
func (w *Workspace) Survey(ctx context.Context) ([]Surveyed, error) {
	return survey(ctx, w, Scope{}, func(_ context.Context, _ Document, found Surveyed) Surveyed { return found })
}

// survey visits each real file once, however many links lead to it. An open document stands in for its file.
func survey[T any](ctx context.Context, w *Workspace, scope Scope, visit func(context.Context, Document, Surveyed) T) ([]T, error) {
	var names []string
	for _, root := range w.Roots {
		found, err := w.Documents(ctx, root)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	files, err := w.withImports(ctx, names)
	if err != nil {
		return nil, err
	}
	var all []Surveyed
	open := map[string]bool{}
	for i, doc := range w.Open {
		// Of a link and its file that are both open, only one may be edited: an editor may hold them in one buffer.
		if file := w.realPath(ctx, doc.From); doc.From == "" || !open[file] {
			all, open[file] = append(all, Surveyed{Path: doc.From, Open: i}), true
		}
	}
	instructs := map[string]bool{}
	for _, file := range files {
		if instructs[file.real] = file.instructs; !open[file.real] {
			all = append(all, Surveyed{Path: file.real, Open: -1})
		}
	}
	slices.SortStableFunc(all, func(a, b Surveyed) int { return cmp.Compare(a.Path, b.Path) })
	return inParallel(ctx, all, func(ctx context.Context, each Surveyed) (result T, err error) {
		var doc Document
		if each.Open >= 0 {
			doc = w.Open[each.Open]
		} else if doc, err = w.Load(ctx, each.Path); capabilities.CodeOf(err) != "" {
			// A file that has gone, or is refused, has no references to offer.
			return visit(ctx, Document{}, each), nil
		} else if err != nil {
			return result, err
		}
		doc.instructs = instructs[w.realPath(ctx, doc.From)]
		if doc, err = w.place(ctx, doc); err != nil {
			return result, err
		}
		each.Root = doc.Root
		if each.References, err = (reader{w, doc, scope}).references(ctx); err != nil {
			return result, err
		}
		return visit(ctx, doc, each), nil
	})
}
