package promptbox

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// The headings of a receipt, in their order. What the user must not miss comes first.
const (
	sentUnmasked = "the agent sends secrets unmasked in"
	withheld     = "withheld"
	masked       = "masked secrets in"
	attached     = "attached"
	cut          = "cut to fit"
	wholeFile    = "the agent sends the whole file for"
	namedOnly    = "sent only the name of"
	noRoom       = "no room for"
	ambiguous    = "several match"
	notFound     = "not found:"
	outside      = "outside the project:"
	failed       = "could not read"
)

var headings = []string{sentUnmasked, withheld, masked, attached, cut, wholeFile, namedOnly, noRoom, ambiguous, notFound, outside, failed}

var headingOf = map[capabilities.Status]string{
	capabilities.StatusFull: attached, capabilities.StatusListing: attached, capabilities.StatusOutline: cut, capabilities.StatusTruncated: cut,
	capabilities.StatusBinary: namedOnly, capabilities.StatusOmitted: noRoom, capabilities.StatusRestricted: withheld, capabilities.StatusFailed: failed,
	capabilities.StatusAmbiguous: ambiguous, capabilities.StatusMissing: notFound, capabilities.StatusOutside: outside,
}

func headingFor(attachment capabilities.Attachment) string {
	if attachment.Status == capabilities.StatusLeft && attachment.Reason != "" {
		return wholeFile
	}
	return headingOf[attachment.Status]
}

// receipt says in one line what became of a prompt's mentions. It says nothing of those that the agent attaches rightly by itself.
func receipt(attachments []capabilities.Attachment, own []capabilities.OwnAttachment, verdicts []capabilities.OwnVerdict) string {
	names := map[string][]string{}
	addWith := func(heading, name, remark string) {
		if !slices.Contains(names[heading], shown(name)+remark) {
			names[heading] = append(names[heading], shown(name)+remark)
		}
	}
	add := func(heading, name string) { addWith(heading, name, "") }
	for i, verdict := range verdicts {
		switch {
		case verdict.Secrets > 0 && verdict.Text != nil:
			add(masked, filepath.Base(own[i].Path))
		case verdict.Secrets > 0 && verdict.Status == capabilities.StatusLeft:
			add(sentUnmasked, own[i].Path)
		}
	}
	for _, group := range byMention(attachments) {
		counts := map[string]int{}
		for _, each := range group {
			counts[headingFor(each)]++
		}
		for _, each := range group {
			heading, name := headingFor(each), nameOf(each, len(group))
			if each.Redactions > 0 {
				add(masked, name)
			}
			if counts[heading] > 1 {
				name = text.Count(counts[heading], "file") + " of " + strings.TrimPrefix(each.Mention, "@")
			}
			addWith(heading, name, whyAbsent(each))
		}
	}
	var clauses []string
	for _, heading := range headings {
		if names[heading] != nil {
			clauses = append(clauses, heading+" "+firstFew(names[heading]))
		}
	}
	return strings.Join(clauses, "; ")
}

// whyAbsent gives the reason for a mention that is sound and has nothing behind it now, as @editor:problems has without an editor.
func whyAbsent(attachment capabilities.Attachment) string {
	if attachment.Status != capabilities.StatusMissing || !attachment.Exact || attachment.Path != "" {
		return ""
	}
	return " (" + shown(attachment.Reason) + ")"
}

// nameOf returns the mention, or the file's path if the mention does not tell it: it stands for several files, or was a guess.
func nameOf(attachment capabilities.Attachment, ofMention int) string {
	if attachment.Path != "" && (ofMention > 1 || !strings.Contains(attachment.Mention, filepath.Base(attachment.Path)) && attachment.Range == nil) {
		return attachment.Path
	}
	return strings.Trim(strings.TrimPrefix(attachment.Mention, "@"), `"`)
}

// byMention groups the attachments that come from one mention, in their order.
func byMention(attachments []capabilities.Attachment) (groups [][]capabilities.Attachment) {
	numbers := map[string]int{}
	for _, each := range attachments {
		if _, known := numbers[each.Mention]; !known {
			numbers[each.Mention], groups = len(groups), append(groups, nil)
		}
		groups[numbers[each.Mention]] = append(groups[numbers[each.Mention]], each)
	}
	return groups
}

func firstFew(names []string) string {
	const few = 3
	if len(names) <= few+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}

// shown makes a name short, and safe for a terminal.
func shown(name string) string {
	const maxRunes = 60
	if runes := []rune(name); len(runes) > maxRunes {
		name = "…" + string(runes[len(runes)-maxRunes:])
	}
	return text.OneLine(name)
}
