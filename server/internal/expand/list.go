package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
)

// minUsefulStart is the least room in which the start of a long entry is worth showing.
const minUsefulStart = 150

// fitList names as many entries as half of the room allows, and then shows
// whole those that hold one of the prompt's names, and the first of the others.
func fitList(list excerpt.List, names []string, limit int) content {
	moreLine := func(count int) string {
		return fmt.Sprintf("… %d more %s did not fit the budget\n", count, list.Unit)
	}
	head := passage{text: list.Head, first: 1}.fit(limit/2, nil)
	left := limit - tokens.Count(head.text+list.Tail()+moreLine(len(list.Entries)))
	var shown []string
	addBriefs := func(reserve int) {
		for _, entry := range list.Entries[len(shown):] {
			if !fits(entry.Brief, left-reserve) {
				return
			}
			shown, left = append(shown, entry.Brief), left-tokens.Count(entry.Brief)
		}
	}
	// enlarge shows an entry whole if it fits. Otherwise, if orStart is set, it shows the entry's start.
	enlarge := func(i int, orStart bool) {
		whole, room := list.Entries[i].Whole, left+tokens.Count(shown[i])
		switch {
		case len(whole) <= room*maxBytesPerToken/2 && fits(whole, room):
			shown[i] = whole
		case orStart && left >= minUsefulStart:
			shown[i] = startOfText(whole, room)
		}
		left = room - tokens.Count(shown[i])
	}
	addBriefs(left / 2)
	for _, onlyNamed := range []bool{true, false} {
		for i := 0; i < len(shown) && left > minContent; i++ {
			if !onlyNamed || holdsAny(list.Entries[i].Whole, names) {
				enlarge(i, false)
			}
		}
	}
	addBriefs(0)
	result, whole := content{status: capabilities.StatusFull, note: list.Omitted}, 0
	for i, entry := range list.Entries[:len(shown)] {
		if shown[i] != entry.Whole {
			enlarge(i, true)
		}
		if shown[i] == entry.Whole {
			whole++
		}
		result.redactions += excerpt.Redactions(shown[i], entry.Redactions)
	}
	result.text, result.cut = head.text+strings.Join(shown, ""), head.cut || whole < len(list.Entries)
	if len(shown) < len(list.Entries) {
		result.text += moreLine(len(list.Entries) - len(shown))
	}
	if result.cut {
		fitted := fmt.Sprintf("%d of its %d %s fit the budget, and %d of those are cut short", len(shown), len(list.Entries), list.Unit, len(shown)-whole)
		result.note = phrase.Notes(fitted, result.note)
	}
	if result.note != "" {
		result.status = capabilities.StatusTruncated
	}
	result.text += list.Tail()
	return result
}

// startOfText returns the first lines of a text, and says how many more it has.
func startOfText(text string, limit int) string {
	const markCost = 12
	end := 0
	for line := range strings.Lines(text) {
		limit -= tokens.Approximate(line)
		if limit < markCost {
			break
		}
		end += len(line)
	}
	return text[:end] + fmt.Sprintf("… %d more lines\n", strings.Count(text[end:], "\n"))
}

// fitLog keeps a log's end, where its outcome is, and a little of its start, where its first error is.
func fitLog(log excerpt.Log, limit int) content {
	const maxLineBytes = 2000
	result := content{status: capabilities.StatusFull, text: log.Head + log.Text, note: log.Omitted, redactions: log.Redactions}
	if !fits(result.text, limit) {
		head := passage{text: log.Head, first: 1}.fit(limit/4, nil).text
		s := newSelection(passage{text: log.Text, first: 1}, limit-tokens.Count(head))
		for i, line := range s.All {
			s.All[i] = excerpt.Clip(strings.TrimSuffix(line, "\n"), min(maxLineBytes, limit)) + "\n"
		}
		forStart := s.left / 4
		for i := range slices.Backward(s.All) {
			if !s.keep(i+1, i+1, forStart) {
				break
			}
		}
		s.keepStart(1, s.Last())
		result.text, result.note, result.cut = head+s.String(), phrase.Notes(gapNote, log.Omitted), true
		result.redactions = excerpt.Redactions(result.text, log.Redactions)
	}
	if result.note != "" {
		result.status = capabilities.StatusTruncated
	}
	return result
}
