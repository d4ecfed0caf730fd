package outline

import (
	"slices"
	"strconv"
	"strings"
)

// Select returns the symbols of one file's outline that name stands for, best first.
//
// The name is a symbol's own, one qualified with "." or "::", a heading's text
// or a heading's anchor, with or without its emoji. Case is ignored only if nothing matches with it.
func Select(all []Symbol, name string) []Symbol {
	found := selectAsWritten(all, name)
	if called, isCall := strings.CutSuffix(name, "()"); isCall && found == nil {
		return selectAsWritten(all, called)
	}
	return found
}

func selectAsWritten(all []Symbol, name string) []Symbol {
	if name == "" {
		return nil
	}
	anchors, containers := anchorsOf(all), containerIndexes(all)
	slug, plain := slugOf(name), plainSlug(name)
	exact := func(a, b string) bool { return a == b }
	tiers := []func(i int) bool{
		func(i int) bool { return all[i].Anchor == name },
		func(i int) bool { return anchors[i] == name },
		func(i int) bool { return isNamed(all, containers, i, name, exact) },
		func(i int) bool { return isNamed(all, containers, i, name, strings.EqualFold) },
		func(i int) bool { return anchors[i] != "" && anchors[i] == slug },
		func(i int) bool { return anchors[i] != "" && plain != "" && plainSlug(all[i].Name) == plain },
		// GitHub does not know {#id}, and takes it for part of the title.
		func(i int) bool { return all[i].Anchor != "" && plainSlug(all[i].Name+" "+all[i].Anchor) == plain },
	}
	for _, matches := range tiers {
		var found []Symbol
		for i, symbol := range all {
			if matches(i) {
				found = append(found, symbol)
			}
		}
		if len(found) > 0 {
			slices.SortStableFunc(found, func(a, b Symbol) int { return selectionRank(a, name) - selectionRank(b, name) })
			return found
		}
	}
	return nil
}

// selectionRank puts definitions before declarations, and for a bare name a
// file's own function before some type's method.
func selectionRank(s Symbol, name string) int {
	switch {
	case s.Declaration:
		return 2
	case s.Kind == KindMethod && strings.EqualFold(s.Name, name):
		return 1
	}
	return 0
}

// anchorsOf returns each heading's slug, with "-1", "-2" and so on after a
// repeated one, and "" for each other symbol.
func anchorsOf(all []Symbol) []string {
	anchors := make([]string, len(all))
	repeats := map[string]int{}
	for i, symbol := range all {
		if symbol.Kind != KindHeading {
			continue
		}
		slug := slugOf(symbol.Name)
		anchor := slug
		for repeats[anchor] > 0 {
			anchor = slug + "-" + strconv.Itoa(repeats[slug])
			repeats[slug]++
		}
		repeats[anchor] = 1
		anchors[i] = anchor
	}
	return anchors
}

// isNamed reports whether name is the end of the qualified name of all[i].
func isNamed(all []Symbol, containers []int, i int, name string, equal func(a, b string) bool) bool {
	if equal(all[i].Name, name) {
		return true
	}
	want := splitQualified(name)
	if all[i].Kind == KindHeading || len(want) == 0 || !equal(lastPart(all[i].Name), want[len(want)-1]) {
		return false
	}
	have := splitQualified(all[i].Name)
	for len(have) < len(want) && all[i].Container != "" {
		have = append(splitQualified(all[i].Container), have...)
		i = containers[i]
		if i < 0 {
			// The container is defined elsewhere, so what encloses it cannot be checked.
			want = want[max(len(want)-len(have), 0):]
			break
		}
	}
	return len(have) >= len(want) && slices.EqualFunc(have[len(have)-len(want):], want, equal)
}

// containerIndexes returns where in the outline each symbol's container is, or -1.
func containerIndexes(all []Symbol) []int {
	indexes := make([]int, len(all))
	after := map[string]int{}
	for i, symbol := range all {
		indexes[i] = after[symbol.Container] - 1
		if symbol.Kind != KindMethod {
			after[symbol.Name] = i + 1
		}
	}
	return indexes
}

func splitQualified(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' || r == '\\' })
}

func lastPart(name string) string {
	return name[strings.LastIndexAny(name, `.:\`)+1:]
}

// Enclosing returns the innermost symbol of an outline that spans line.
func Enclosing(all []Symbol, line int) (Symbol, bool) {
	var best Symbol
	found := false
	for _, s := range all {
		if s.StartLine <= line && line <= s.EndLine && (!found || s.Depth > best.Depth || s.StartLine > best.StartLine) {
			best, found = s, true
		}
	}
	return best, found
}
