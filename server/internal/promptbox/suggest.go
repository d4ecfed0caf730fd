package promptbox

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/popup"
)

// Suggest implements [hook.Box].
func (b Box) Suggest(query hook.Query) (items []capabilities.Item, err error) {
	err = b.in(query.Project, query.Dir, func(ctx context.Context, at place) error {
		params := capabilities.CompleteParams{
			Common: at.common, Paging: capabilities.Paging{Limit: new(popup.Asked)},
			Query: query.Text, Context: query.Draft, Session: query.Session, Conversation: query.Conversation,
		}
		if popup.IsPath(query.Text) {
			params.Kinds = []capabilities.Kind{capabilities.KindFile, capabilities.KindDirectory}
		}
		if b.Options.Roots == nil && !strings.HasPrefix(query.Text, "../") {
			params.Within, _ = disk.Below(at.root, disk.RealPathAsFarAsExists(cmp.Or(query.Project, query.Dir, at.root)))
		}
		result, err := at.Complete(ctx, params)
		for _, item := range result.Items {
			if item.Restricted || len(items) == popup.Shown {
				continue
			}
			// The path counts from the agent's folder from here on.
			if item.Root != "" {
				item.Path = filepath.Join(item.Root, item.Path)
			} else if item.Path != "" {
				item.Path, _ = filepath.Rel(filepath.FromSlash(at.common.Base), filepath.FromSlash(item.Path))
			}
			items = append(items, item)
		}
		at.nameSymbols(ctx, items)
		return err
	})
	return items, err
}

// nameSymbols mentions each symbol by its name, in place of its lines, if that leads back to it alone.
func (at place) nameSymbols(ctx context.Context, items []capabilities.Item) {
	var names []string
	for _, item := range items {
		if item.Kind != capabilities.KindSymbol || item.Path == "" {
			continue
		}
		if owner, _, hasOwner := strings.Cut(item.Detail, " · "); hasOwner {
			item.Label = owner + "." + item.Label
		}
		names = append(names, "@sym:"+item.Label)
	}
	if names == nil {
		return
	}
	common := at.common
	common.Wait = new(false)
	parsed, _ := at.Parse(ctx, capabilities.ParseParams{Common: common, Text: strings.Join(names, "\n\n")}) // The lines serve as well.
	for _, m := range parsed.Mentions {
		for i, item := range items {
			if m.Item != nil && m.Item.Ref == item.Ref && slices.Contains(names, m.Text) {
				items[i].InsertText = m.Text
			}
		}
	}
}
