package expand

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// usefulShare is the least that a part gets. An equal share among very many would be of no use to any.
	usefulShare = 300
	// minContent is the least content that is worth its tags.
	minContent = 12
)

// spend shares the budget out, and returns the text to add to the prompt.
//
// The parts with no content, such as a missing file, come first, as each takes one line. The others are
// filled smallest first, so that a large one never starves a small one, and what a small one leaves goes to
// the larger. One last element names those that got no room at all.
func (e *expander) spend(ctx context.Context, budget int) string {
	var waiting []*part
	// The line end after the prompt is paid for here.
	left, forReceipts := budget-1, max(budget/4, min(budget-1, usefulShare))
	for _, p := range e.parts {
		switch {
		case p.within != nil:
		case p.fill != nil:
			waiting = append(waiting, p)
		default:
			e.write(p)
			if p.cost > forReceipts {
				p.element, p.cost = "", 0
			}
			left, forReceipts = left-p.cost, forReceipts-p.cost
		}
	}
	slices.SortStableFunc(waiting, func(a, b *part) int { return cmp.Compare(a.wants, b.wants) })
	forNames := 0
	if len(waiting) > 1 && len(waiting)*usefulShare > left || len(e.unwritten()) > len(waiting) {
		forNames = min(max(left/20, 40), left/2, 1000)
	}
	left -= forNames

	notes := map[*part]string{}
	var cut []*part
	for i, p := range waiting {
		notes[p] = p.Reason
		if e.fill(ctx, p, notes[p], max(left/(len(waiting)-i), min(left, usefulShare))) {
			cut = append(cut, p)
		}
		left -= p.cost
	}
	if len(e.unwritten()) == 0 {
		left, forNames = left+forNames, 0
	}
	// A part may have taken less than its estimate. Those that were cut get what is over.
	for i := 0; i < len(cut) && left > budget/25; i++ {
		p := cut[i]
		left += p.cost
		e.fill(ctx, p, notes[p], p.cost+max((left-p.cost)/(len(cut)-i), min(left-p.cost, usefulShare)))
		left -= p.cost
	}

	var added strings.Builder
	for _, p := range e.parts {
		added.WriteString(p.element)
	}
	return added.String() + e.nameUnwritten(left+forNames)
}

// fill gives a part content that costs at most its share, with its tags. It reports whether a larger share would show more.
func (e *expander) fill(ctx context.Context, p *part, note string, share int) (cut bool) {
	// What the tags cost depends on the content's status and note, so a first try may be over by that much.
	const maxTries = 5
	p.Status, p.Content, p.Reason = capabilities.StatusFull, "", note
	if share > minContent {
		e.write(p)
	}
	for try, limit := 0, share-p.cost; try < maxTries && share > minContent && limit >= min(p.wants, minContent) && ctx.Err() == nil; try++ {
		shown, err := p.fill(ctx, limit)
		p.Status, p.Content, p.Reason, p.Redactions = shown.status, shown.text, phrase.Notes(note, shown.note), shown.redactions
		p.Tokens = tokens.Count(shown.text)
		p.fail(err)
		e.write(p)
		if p.cost <= share {
			return shown.cut
		}
		if err != nil {
			p.element, p.cost = "", 0
			return false
		}
		limit = min(limit, p.Tokens) - (p.cost - share) - try*share/20
	}
	p.Status, p.Content, p.Tokens, p.Redactions, p.element, p.cost = capabilities.StatusOmitted, "", 0, 0, "", 0
	p.Reason = phrase.Notes(note, "no budget was left for it")
	return true
}

// unwritten returns the parts that nothing in the output stands for.
func (e *expander) unwritten() []*part {
	return slices.DeleteFunc(slices.Clone(e.parts), func(p *part) bool { return p.element != "" || p.within != nil })
}

// nameUnwritten returns one element of at most so many tokens, which counts the parts that got no room and names the first.
func (e *expander) nameUnwritten(limit int) string {
	var names []string
	for _, p := range e.unwritten() {
		names = append(names, cmp.Or(view.Join(p.Root, p.Path), p.Mention))
	}
	element := func(named int) string {
		summary := &part{}
		summary.Status, summary.Reason = capabilities.StatusOmitted, fmt.Sprintf("no budget was left for %d more", len(names))
		if named > 0 {
			summary.Reason += ": " + strings.Join(names[:named], ", ")
		}
		e.write(summary)
		if summary.cost > limit {
			return ""
		}
		return summary.element
	}
	if len(names) == 0 {
		return ""
	}
	return element(sort.Search(min(len(names), max(limit, 0)), func(n int) bool { return element(n+1) == "" }))
}
