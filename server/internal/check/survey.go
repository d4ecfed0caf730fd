package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
)

// surveyed is a document of the workspace, and its references.
type surveyed struct {
	// path is as the editor has it for an open document, and that of the real file for any other.
	path string
	// open is the document's index among the open ones, or nil.
	open       *int
	references []reference
}

// References lists the mentions, links and code spans that name a path, or the mentions of the item with a ref.
func (w *Workspace) References(ctx context.Context, p capabilities.ReferencesParams) ([]capabilities.Location, error) {
	wanted := w.absolute(p.Path)
	found, err := survey(ctx, w, nil, p.Open, scope{}, func(doc document, each surveyed) (locations []capabilities.Location) {
		for _, r := range each.references {
			target, item := r.Target, r.mention.Item
			if item != nil {
				target = doc.Abs(*item)
			}
			if p.Ref == nil && target == wanted || p.Ref != nil && item != nil && item.Ref == *p.Ref {
				locations = append(locations, capabilities.Location{DocumentID: w.idOf(each.path, each.open), Region: r.At.Region()})
			}
		}
		return locations
	})
	return append([]capabilities.Location{}, slices.Concat(found...)...), err
}

func (w *Workspace) idOf(abs string, open *int) capabilities.DocumentID {
	return capabilities.DocumentID{File: w.Shown(abs), Open: open}
}

// survey visits each document of the roots once, however many links lead to it. An open document stands in for its file.
// The extra documents are visited even if they are ignored.
func survey[T any](ctx context.Context, w *Workspace, extra []string, open []capabilities.OpenDocument, within scope, visit func(document, surveyed) T) ([]T, error) {
	names := slices.Clone(extra)
	for _, root := range w.roots {
		found, err := w.documentsBelow(ctx, root)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	files, err := w.withImports(ctx, names)
	if err != nil {
		return nil, err
	}
	var all []surveyed
	buffers, isOpen := make([]document, len(open)), map[string]bool{}
	for i, given := range open {
		if buffers[i], err = w.opened(given); err != nil {
			return nil, err
		}
		// Of a link and its file that are both open, only one may be edited: an editor may hold them in one buffer.
		from := buffers[i].From
		if from != "" {
			resolved := w.realPath(from)
			if isOpen[resolved] {
				continue
			}
			isOpen[resolved] = true
		}
		all = append(all, surveyed{path: from, open: &i})
	}
	instructs := map[string]bool{}
	for _, file := range files {
		instructs[file.resolved] = file.instructs
		if !isOpen[file.resolved] {
			all = append(all, surveyed{path: file.resolved})
		}
	}
	slices.SortStableFunc(all, func(a, b surveyed) int { return cmp.Compare(a.path, b.path) })
	return inParallel(ctx, all, func(each surveyed) (result T, err error) {
		var doc document
		if each.open != nil {
			doc = buffers[*each.open]
		} else if doc, err = w.load(ctx, each.path); err != nil {
			// A file that has gone, or is refused, has no references to offer.
			return result, ctx.Err()
		}
		doc.instructs = doc.From != "" && instructs[w.realPath(doc.From)]
		if doc, err = w.place(ctx, doc); err != nil {
			return result, err
		}
		if each.references, err = (reader{w, doc, within}).references(ctx); err != nil {
			return result, err
		}
		return visit(doc, each), nil
	})
}
