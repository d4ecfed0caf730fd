package expand

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"os"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// This file judges the files that an agent attaches by itself. Such a file is left to the agent, unless it is
// restricted, has something to mask, is too large for the agent or not in UTF-8, or is not what the mention means.
// An attachment that cannot be taken back is left in any case, so that nothing arrives twice.

// judgeAll returns a verdict for each of the agent's own attachments, and moves the parts that those cover out of the output.
func (e *expander) judgeAll(ctx context.Context, all []capabilities.OwnAttachment, reader capabilities.Dialect) (verdicts []capabilities.OwnVerdict) {
	limits := &dialect.Traits{}
	if reader != "" {
		limits = agents.Dialect(reader)
	}
	for _, own := range all {
		verdicts = append(verdicts, e.judge(ctx, own, limits))
	}
	e.parts = slices.DeleteFunc(e.parts, func(p *part) bool {
		if p.Status == capabilities.StatusLeft {
			e.left = append(e.left, p)
		}
		return p.Status == capabilities.StatusLeft
	})
	return verdicts
}

func (e *expander) judge(ctx context.Context, own capabilities.OwnAttachment, limits *dialect.Traits) capabilities.OwnVerdict {
	var meant capabilities.Mention
	if mentions, _ := e.resolver.Parse(ctx, own.Mention); len(mentions) > 0 { // It fails only when the request has ended.
		meant = mentions[0]
	}
	entry, isListed := e.ownEntry(own.Path)
	if !isListed {
		return e.judgeUnlisted(own, meant)
	}
	isMisread := meant.Item != nil && !isSame(*meant.Item, e.view.Item(entry, own.Range))
	facts, err := e.examine(ctx, entry, own.Range, limits)
	isRestricted := capabilities.CodeOf(view.Refusal(entry.Path, err)) == capabilities.Restricted
	if !isMisread || isRestricted && meant.Item.Path != entry.Path {
		name := cmp.Or(meant.Text, own.Mention, "@"+entry.Path)
		e.addEntry(ctx, capabilities.Mention{Text: name}, e.view.Item(entry, own.Range))
	}
	if isRestricted {
		return capabilities.OwnVerdict{Status: capabilities.StatusRestricted, Reason: entry.Root.Disk.Restriction(entry.Path)}
	}
	verdict := capabilities.OwnVerdict{Status: capabilities.StatusLeft, Secrets: facts.secrets}
	switch {
	case own.Text != nil:
		verdict = e.maskOwnText(own, entry.Root.Disk.Allowed(entry.Path))
	case !own.Fixed && (isMisread || facts.secrets > 0 || facts.isTooLarge || facts.isRecoded):
		verdict.Status = capabilities.StatusReplaced
		return verdict
	// An agent lists a folder's names, and no more.
	case facts.isTooLarge, own.Unread && !facts.isBinary, entry.Folder:
		return verdict
	}
	for _, p := range e.parts {
		if p.entry.Root != nil && p.entry.Place() == entry.Place() && covers(own.Range, p.Range) {
			p.Status = capabilities.StatusLeft
			if isMisread && p.Mention == meant.Text {
				p.note("the agent attaches the whole file")
			}
		}
	}
	return verdict
}

// ownEntry returns what a path of the agent's leads to in the workspace.
func (e *expander) ownEntry(name string) (view.Entry, bool) {
	place, inside := e.view.Follow(e.view.Origin(), view.ExpandHome(view.Slashed(name)))
	if !inside {
		return view.Entry{}, false
	}
	entry, err := e.view.Lookup(place)
	if err == nil {
		_, err = e.view.Target(entry)
	}
	return entry, err == nil
}

// judgeUnlisted judges a path that the workspace does not list, by its name alone. It may lead out of the roots, or into .git.
func (e *expander) judgeUnlisted(own capabilities.OwnAttachment, meant capabilities.Mention) capabilities.OwnVerdict {
	abs, _ := e.defuser.onDisk(own.Path)
	verdict := capabilities.OwnVerdict{Status: capabilities.StatusLeft}
	info, err := os.Stat(abs)
	if err != nil && own.Text == nil {
		return verdict
	}
	if rule := disk.RestrictionByName(abs); rule != "" && (err != nil || !info.IsDir()) {
		verdict = capabilities.OwnVerdict{Status: capabilities.StatusRestricted, Reason: rule}
	} else if own.Text != nil {
		verdict = e.maskOwnText(own, false)
	}
	name := cmp.Or(meant.Text, own.Mention, "@"+own.Path)
	at := slices.IndexFunc(e.parts, func(p *part) bool { return p.Mention == name })
	switch {
	case at >= 0 && e.parts[at].Path == "":
		e.parts[at].Status, e.parts[at].Reason = verdict.Status, ""
	case at < 0 && verdict.Status == capabilities.StatusRestricted:
		e.start(name, capabilities.Mention{Text: name, Resolution: capabilities.Resolution{Status: verdict.Status}})
	}
	return verdict
}

func (e *expander) maskOwnText(own capabilities.OwnAttachment, isAllowed bool) capabilities.OwnVerdict {
	verdict, text := capabilities.OwnVerdict{Status: capabilities.StatusLeft}, *own.Text
	if !isAllowed {
		text, verdict.Secrets = secret.MaskString(text, secret.SyntaxOf(view.Slashed(own.Path)))
	}
	text = e.defuser.secrets(text)
	if text != *own.Text {
		verdict.Text = &text
	}
	return verdict
}

// ownFacts is what may keep an agent from attaching some lines of a file rightly.
type ownFacts struct {
	secrets                         int
	isBinary, isRecoded, isTooLarge bool
}

func (e *expander) examine(ctx context.Context, entry view.Entry, lines *capabilities.Range, limits *dialect.Traits) (ownFacts, error) {
	if entry.Folder {
		return ownFacts{}, nil
	}
	file, err := e.view.Open(entry.Place())
	if err != nil {
		return ownFacts{}, err
	}
	defer file.Close()
	if file.Mime() != "" {
		return ownFacts{isBinary: true}, nil
	}
	lines = cmp.Or(lines, &capabilities.Range{StartLine: 1, EndLine: math.MaxInt32})
	window, err := file.Lines(ctx, lines.StartLine, lines.EndLine, maxReadBytes)
	return ownFacts{
		secrets: window.Redactions, isRecoded: file.Encoding() != "",
		isTooLarge: limits.MaxBytes > 0 && len(window.Data) > limits.MaxBytes || limits.MaxLines > 0 && bytes.Count(window.Data, []byte("\n")) > limits.MaxLines,
	}, err
}

func isSame(a, b capabilities.Item) bool {
	return a.Root == b.Root && a.Path == b.Path && covers(a.Range, b.Range) && covers(b.Range, a.Range)
}

// covers reports whether some lines hold some others. Nil stands for the whole file.
func covers(outer, inner *capabilities.Range) bool {
	return outer == nil || inner != nil && outer.StartLine <= inner.StartLine && inner.EndLine <= outer.EndLine
}
