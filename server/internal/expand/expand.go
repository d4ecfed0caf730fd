// Package expand turns a prompt's mentions into attachments, within a budget of tokens.
//
// It works in three steps. Each mention becomes a part, which knows about how many tokens it wants
// and how to fill a smaller share (this file, and one file for each kind of content). budget.go shares
// the budget out. render.go writes the text, in which defuse.go disarms what an agent would attach again.
// Where the agent attaches some files by itself, own.go first decides which of those to leave to it.
package expand

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/overview"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

const (
	// maxBudget limits the memory of one expansion. It is beyond any model's window.
	maxBudget  = 4 << 20
	maxMembers = 1000
)

// part is one attachment on its way.
type part struct {
	capabilities.Attachment
	// uri is that of the thing mentioned.
	uri string
	// wants is about how many tokens all of it takes. fill, if set, makes content of at most so many tokens.
	wants int
	fill  func(ctx context.Context, limit int) (content, error)
	// entry is set for a file or a folder, and focus holds the lines of it that were mentioned besides the whole.
	entry view.Entry
	focus []capabilities.Range
	// hasNamesake says that it is one of several definitions that a name stands for.
	hasNamesake bool
	// within is the part that holds this one's lines too. Only that one is written.
	within *part
	// element is the text that stands for the part in the output, and cost counts its tokens.
	element string
	cost    int
}

// content is what a part shows in one share of the budget.
type content struct {
	status capabilities.Status
	text   string
	// note says why the text is not the whole thing as it is stored.
	note       string
	redactions int
	// cut says that a larger share would show more.
	cut bool
}

type expander struct {
	view     *view.View
	sources  resolve.Sources
	resolver *resolve.Resolver
	defuser  *defuser
	// words holds the prompt's words, in lower case.
	words map[string]bool
	// prompt is the prompt as it came, and prose is without its mentions. logs are the programs' outputs that it mentions.
	prompt, prose string
	logs          []string
	interests     map[*view.Root]overview.Interest
	// parts are to be written. left holds those that the agent attaches by itself.
	parts, left []*part
	seen        map[string]bool
}

// Expand returns the prompt, and then what it mentions.
func Expand(ctx context.Context, v *view.View, sources resolve.Sources, p capabilities.ExpandParams) (capabilities.ExpandResult, error) {
	e := &expander{view: v, sources: sources, resolver: resolve.New(v, sources), defuser: newDefuser(v, p.For, p.Format), seen: map[string]bool{}}
	mentions, err := e.resolver.Parse(ctx, p.Text)
	if err != nil {
		return capabilities.ExpandResult{}, err
	}
	e.prompt, e.prose = p.Text, proseOf(p.Text, mentions)
	e.words, e.interests = wordsIn(e.prose), map[*view.Root]overview.Interest{}
	result := capabilities.ExpandResult{Attachments: []capabilities.Attachment{}}
	for _, m := range mentions {
		e.add(ctx, m)
		result.Shared = result.Shared || m.Shared && v.Base != nil
	}
	result.Frames = e.addTraces(ctx, p.Traces)
	result.Own = e.judgeAll(ctx, p.Own, p.For)
	e.addComments(ctx)
	e.mergeOverlaps()
	e.measure(ctx)

	prompt := ""
	if p.Format != capabilities.FormatContext {
		prompt = e.defuser.prompt(p.Text)
	}
	budget := capabilities.DefaultBudget
	if p.Budget != nil {
		budget = min(*p.Budget, maxBudget)
	}
	added := e.spend(ctx, budget)
	result.Text = prompt
	if added != "" && prompt != "" && !strings.HasSuffix(prompt, "\n") {
		result.Text += "\n"
	}
	result.Tokens = tokens.Approximate(result.Text) + tokens.Count(added)
	result.Text += added
	for _, each := range slices.Concat(e.parts, e.left) {
		result.Attachments = append(result.Attachments, each.receipt())
	}
	if p.Format == capabilities.FormatACP {
		result.Blocks, err = e.blocks(prompt, p.TextBlocks)
	}
	return result, cmp.Or(ctx.Err(), err)
}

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
	if m.Status == capabilities.StatusAmbiguous && areOfOneFile(m.Candidates) {
		m.Resolution = capabilities.Resolution{Status: capabilities.StatusResolved, Exact: true, Item: &m.Candidates[0], Also: m.Candidates[1:]}
	}
	if m.Item == nil {
		if p := e.start(m.Text, m); p != nil && m.Status == capabilities.StatusAmbiguous {
			p.Reason = "it could be " + strings.Join(candidateNames(m.Candidates), ", ")
		}
		return
	}
	first := len(e.parts)
	for _, item := range slices.Concat([]capabilities.Item{*m.Item}, m.Also) {
		e.addItem(ctx, m, item)
	}
	for _, p := range e.parts[first:] {
		p.hasNamesake = len(m.Also) > 0
	}
}

// areOfOneFile reports whether the candidates for a name are all definitions in the same file.
func areOfOneFile(candidates []capabilities.Item) bool {
	return len(candidates) > 0 && !slices.ContainsFunc(candidates, func(item capabilities.Item) bool {
		return item.Kind != capabilities.KindSymbol || !view.IsEntry(item) || item.Root != candidates[0].Root || item.Path != candidates[0].Path
	})
}

func (e *expander) addItem(ctx context.Context, m capabilities.Mention, item capabilities.Item) {
	if view.IsEntry(item) {
		e.addEntry(ctx, m, item)
		return
	}
	key := mention.GroupURI(item.Ref)
	if e.seen[key] {
		return
	}
	// A list in braces means what each of its paths would: a folder's map, or a receipt for what is missing.
	if pattern, isGlob := view.GlobOf(item.Ref.ID); isGlob && item.Ref.Source == view.Files {
		if paths, isList := glob.Spelled(pattern); isList {
			for _, path := range paths[:min(len(paths), maxMembers)] {
				e.addEntry(ctx, m, capabilities.Item{Path: path})
			}
			return
		}
	}
	source, err := e.sources.ByID(item.Ref.Source)
	switch {
	case err != nil:
		e.start(key, m).fail(err)
	case item.Kind == capabilities.KindGroup && (item.Members || !source.Info().Capabilities.Read):
		e.addMembers(ctx, m, source, key)
	default:
		p := e.start(key, m)
		p.uri = key
		p.note(item.Warning)
		p.fail(e.readFrom(ctx, p, source, item.Ref.ID))
	}
}

func candidateNames(candidates []capabilities.Item) []string {
	const maxNamed = 5
	var paths []string
	for _, item := range candidates[:min(len(candidates), maxNamed)] {
		name := view.Join(item.Root, cmp.Or(item.Path, item.Label))
		switch {
		case item.Kind == capabilities.KindSymbol && item.Path != "":
			name += "#" + item.Label
		case !item.InWorkspace() && item.Kind != capabilities.KindResource:
			name = strings.TrimPrefix(item.InsertText, "@")
		}
		paths = append(paths, name)
	}
	if len(candidates) > maxNamed {
		paths = append(paths, "or others")
	}
	return paths
}

func (e *expander) addMembers(ctx context.Context, m capabilities.Mention, source providers.Source, key string) {
	page, err := source.Children(ctx, m.Item.Ref.ID, providers.List{Limit: maxMembers})
	if err != nil || len(page.Items) == 0 {
		p := e.start(key, m)
		p.Status, p.Reason = capabilities.StatusListing, "it has no members"
		p.fail(err)
		return
	}
	for _, member := range page.Items {
		if member.Kind != capabilities.KindGroup {
			e.add(ctx, capabilities.Mention{Text: m.Text, Resolution: capabilities.Resolution{Status: m.Status, Exact: m.Exact, Item: &member}})
		}
	}
	if page.Next != nil {
		p := e.start(key, m)
		p.Status, p.Reason = capabilities.StatusOmitted, fmt.Sprintf("it has %d members, and all but the first %d are left out", page.Total, maxMembers)
	}
	e.seen[key] = true
}

func (p *part) note(reason string) { p.Reason = phrase.Notes(p.Reason, reason) }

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

func (p *part) receipt() capabilities.Attachment {
	if p.within != nil {
		p.Status, p.SHA256 = p.within.Status, p.within.SHA256
		p.note("it is part of the attachment for " + p.within.Mention)
	}
	return p.Attachment
}
