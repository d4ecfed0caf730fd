// Package expand turns a prompt's mentions into attachments, within a budget of tokens.
package expand

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/resolve"
	"github.com/mentionls/mentionls/internal/view"
	"github.com/mentionls/mentionls/providers"
)

const (
	defaultBudget = 32_000
	// largestBudget bounds the memory of one expansion. It is beyond any model's window.
	largestBudget = 4 << 20
	mostMembers   = 1000
)

// part is one attachment on its way.
type part struct {
	capabilities.Attachment
	// uri is that of the thing mentioned.
	uri string
	// wants is about how many tokens all of it takes. fill, if set, gives it a status and at most so many tokens.
	wants int
	fill  func(ctx context.Context, p *part, tokens int) error
}

type expander struct {
	view    *view.View
	sources resolve.Sources
	budget  int
	parts   []*part
	seen    map[string]bool
}

// Expand returns the prompt, and then what it mentions.
func Expand(ctx context.Context, v *view.View, sources resolve.Sources, p capabilities.ExpandParams) (capabilities.ExpandResult, error) {
	mentions, err := resolve.New(v, sources).Parse(ctx, p.Text)
	if err != nil {
		return capabilities.ExpandResult{}, err
	}
	e := &expander{view: v, sources: sources, budget: defaultBudget, seen: map[string]bool{}}
	if p.Budget != nil {
		e.budget = min(*p.Budget, largestBudget)
	}
	result := capabilities.ExpandResult{Attachments: []capabilities.Attachment{}}
	for _, m := range mentions {
		e.add(ctx, m)
		result.Shared = result.Shared || m.Shared && v.Base != nil
	}
	e.spend(ctx)
	for _, part := range e.parts {
		result.Attachments = append(result.Attachments, part.Attachment)
	}
	result.Text = render(p.Text, e.parts)
	result.Tokens = tokensOf(result.Text)
	if p.Format == capabilities.FormatACP {
		result.Blocks, err = blocks(p.Text, e.parts)
	}
	return result, cmp.Or(ctx.Err(), err)
}

func tokensOf(text string) int { return capabilities.EstimateTokens(int64(len(text))) }

// start returns a new part, or nil if there is one with that key already.
func (e *expander) start(key string, m capabilities.Mention) *part {
	if e.seen[key] {
		return nil
	}
	e.seen[key] = true
	p := &part{Attachment: capabilities.Attachment{Mention: m.Text, Status: m.Status, Exact: m.Exact, Reason: m.Reason}}
	e.parts = append(e.parts, p)
	return p
}

func (e *expander) add(ctx context.Context, m capabilities.Mention) {
	if m.Item == nil {
		if p := e.start(m.Text, m); p != nil && m.Status == capabilities.StatusAmbiguous {
			p.Reason = "it could be " + strings.Join(candidatePaths(m.Candidates), ", ")
		}
		return
	}
	item := *m.Item
	if item.Ref.Source == view.Files && item.Kind != capabilities.KindGroup || item.Ref.Source == view.Symbols {
		e.addEntry(ctx, m, item)
		return
	}
	key := mention.GroupURI(item.Ref)
	if e.seen[key] {
		return
	}
	source, err := e.sources.ByID(item.Ref.Source)
	switch {
	case err != nil:
		e.start(key, m).fail(err)
	case item.Kind == capabilities.KindGroup && (item.Ref.Source == view.Files || !source.Info().Capabilities.Read):
		e.addMembers(ctx, m, source, key)
	default:
		p := e.start(key, m)
		p.uri = key
		p.fail(p.readFrom(ctx, source, item.Ref.ID, e.budget))
	}
}

func candidatePaths(candidates []capabilities.Item) []string {
	const most = 5
	var paths []string
	for _, item := range candidates[:min(len(candidates), most)] {
		paths = append(paths, item.InsertText)
	}
	if len(candidates) > most {
		paths = append(paths, "or others")
	}
	return paths
}

func (e *expander) addMembers(ctx context.Context, m capabilities.Mention, source providers.Source, key string) {
	page, err := source.Children(ctx, m.Item.Ref.ID, providers.List{Limit: mostMembers})
	if err != nil || len(page.Items) == 0 {
		p := e.start(key, m)
		p.Status, p.Reason = capabilities.StatusListing, "it has no members"
		p.fail(err)
		return
	}
	e.seen[key] = true
	for _, member := range page.Items {
		if member.Kind != capabilities.KindGroup {
			e.add(ctx, capabilities.Mention{Text: m.Text, Resolution: capabilities.Resolution{Status: m.Status, Exact: m.Exact, Item: &member}})
		}
	}
	if page.Next != nil {
		e.parts[len(e.parts)-1].note(fmt.Sprintf("%s has %d members, and only its first %d are attached", m.Text, page.Total, mostMembers))
	}
}

func (p *part) note(reason string) {
	p.Reason = strings.TrimPrefix(p.Reason+"; "+reason, "; ")
}

// fail gives the part the receipt for an error, if there is one.
func (p *part) fail(err error) {
	if err == nil {
		return
	}
	p.fill, p.Content, p.Tokens, p.Reason = nil, "", 0, err.Error()
	switch capabilities.CodeOf(err) {
	case capabilities.Restricted:
		p.Status, p.Reason = capabilities.StatusRestricted, "its content is withheld"
	case capabilities.NotFound:
		p.Status = capabilities.StatusMissing
	case capabilities.OutsideWorkspace:
		p.Status = capabilities.StatusOutside
	default:
		p.Status = capabilities.StatusFailed
	}
}

// spend shares the budget out, smallest part first, so that a large one never
// starves a small one and what a small one leaves goes to the larger.
func (e *expander) spend(ctx context.Context) {
	// An equal share among very many would be of no use to any, so the first get at least this much.
	const usefulShare, leastPart = 200, 10
	waiting := slices.DeleteFunc(slices.Clone(e.parts), func(p *part) bool { return p.fill == nil })
	slices.SortStableFunc(waiting, func(a, b *part) int { return cmp.Compare(a.wants, b.wants) })
	left := e.budget
	for i, p := range waiting {
		share := max(left/(len(waiting)-i), min(left, usefulShare))
		if share < min(p.wants, leastPart) || ctx.Err() != nil {
			p.Status = capabilities.StatusOmitted
			p.note("no budget was left for it")
			continue
		}
		p.fail(p.fill(ctx, p, share))
		p.Tokens = tokensOf(p.Content)
		left -= p.Tokens
	}
}
