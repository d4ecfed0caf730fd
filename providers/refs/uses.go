package refs

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// maxUses is where the search stops. No prompt has room for nearly so many.
	maxUses = 5000
	// maxWholeLines limits a definition that is shown whole.
	maxWholeLines = 60
	// linesAround is how many lines are shown on each side of a use in a longer one.
	linesAround = 5
	// maxBriefUses limits the lines of one entry's brief form.
	maxBriefUses   = 3
	maxDefinitions = 5
)

// The classes of entry, in the order in which they are listed.
const (
	inSource = iota
	inTest
	onlyImported
)

// place is the uses in one definition.
type place struct {
	excerpt.Entry
	class int
}

// fileUses is what one file has of a name.
type fileUses struct {
	places []place
	uses   int
	// cut says that the file has more places.
	cut bool
	// definitions holds a line for each definition of the name.
	definitions []string
}

// Material implements [excerpt.Source].
func (s source) Material(ctx context.Context, name string) (excerpt.Material, error) {
	var all fileUses
	files := 0
	for _, root := range s.view.Roots {
		var byPath sync.Map
		paths, complete, err := root.Uses(ctx, ownName(name), maxUses, func(usage index.Usage) {
			shown := usage.Path
			if root != s.view.Current() {
				shown = view.Place{Root: root, Path: usage.Path}.Abs()
			}
			file := usesIn(usage, name, excerpt.OneLine(shown))
			file.countRedactions(root, usage.Path)
			byPath.Store(usage.Path, file)
		})
		if err != nil {
			return nil, err
		}
		all.cut = all.cut || !complete
		for _, path := range paths {
			stored, _ := byPath.Load(path)
			file := stored.(fileUses)
			all.places, all.definitions = append(all.places, file.places...), append(all.definitions, file.definitions...)
			all.uses, all.cut, files = all.uses+file.uses, all.cut || file.cut, files+min(file.uses, 1)
		}
	}
	if all.uses == 0 && len(all.definitions) == 0 {
		return nil, notFound(name)
	}
	slices.SortStableFunc(all.places, func(a, b place) int { return a.class - b.class })
	list := excerpt.List{Head: s.head(name, all, files), Unit: "places"}
	for _, p := range all.places {
		list.Entries = append(list.Entries, p.Entry)
	}
	if all.cut {
		list.Omitted = "the search stopped early, so there may be more uses"
	}
	return list, nil
}

func (s source) head(name string, all fileUses, files int) string {
	var out strings.Builder
	atLeast := ""
	if all.cut {
		atLeast = "at least "
	}
	fmt.Fprintf(&out, "Uses of %s: %s%d. Files: %s%d.", ownName(name), atLeast, all.uses, atLeast, files)
	if len(all.definitions) > 1 || ownName(name) != strings.TrimSuffix(name, "()") {
		out.WriteString(" They are found by the name alone, so some may be a namesake's.")
	}
	if s.view.Current().WithholdsCode() {
		out.WriteString(" Restricted files were left out.")
	}
	out.WriteByte('\n')
	for _, definition := range all.definitions[:min(len(all.definitions), maxDefinitions)] {
		out.WriteString(definition)
	}
	if more := len(all.definitions) - maxDefinitions; more > 0 {
		fmt.Fprintf(&out, "Further definitions: %d.\n", more)
	}
	return out.String()
}

func definitionsIn(usage index.Usage, own string) []index.Symbol {
	var found []index.Symbol
	for _, symbol := range usage.Symbols {
		if symbol.Name == own && !symbol.Declaration {
			found = append(found, symbol)
		}
	}
	return found
}

// usesIn groups a file's uses by the definitions that hold them.
func usesIn(usage index.Usage, name, path string) fileUses {
	lines := excerpt.Split(string(usage.Text))
	file := fileUses{uses: len(usage.Uses), cut: len(usage.Uses) > maxUses}
	for _, symbol := range definitionsIn(usage, ownName(name)) {
		file.definitions = append(file.definitions, fmt.Sprintf("Defined at %s:%d: %s\n", path, symbol.Line, lines.Signature(usage.Path, symbol)))
	}
	uses, class := usage.Uses[:min(len(usage.Uses), maxUses)], inSource
	if index.IsTest(usage.Path) {
		class = inTest
	}
	// An import says nothing beside a real use.
	if others := slices.DeleteFunc(slices.Clone(uses), func(use index.Use) bool { return use.Kind == index.UseImport }); len(others) > 0 {
		uses = others
	} else {
		class = onlyImported
	}
	var holders []excerpt.Holder
	held := map[excerpt.Holder][]int{}
	for _, use := range slices.CompactFunc(uses, func(a, b index.Use) bool { return a.Line == b.Line }) {
		holder, _ := lines.HolderOf(usage.Symbols, use.Line)
		if held[holder] == nil {
			holders = append(holders, holder)
		}
		held[holder] = append(held[holder], use.Line)
	}
	for _, holder := range holders {
		p := place{entryOf(lines, path, holder, held[holder], class == onlyImported), class}
		if holder.IsInlineTest() {
			p.class = max(class, inTest)
		}
		file.places = append(file.places, p)
	}
	return file
}

// countRedactions opens the file again only if an entry looks masked, since a row of stars may be a comment's.
func (f fileUses) countRedactions(root *view.Root, path string) {
	ofFile := sync.OnceValue(func() int {
		content, err := root.Open(path)
		if err != nil {
			return 0
		}
		defer content.Close()
		whole, _ := content.Bytes(0, content.Size())
		return whole.Redactions
	})
	for i, p := range f.places {
		if excerpt.Redactions(p.Whole, 1) > 0 {
			f.places[i].Redactions = excerpt.Redactions(p.Whole, ofFile())
		}
	}
}

// entryOf shows the lines of some uses in their holder, which is the zero value at the top of a file.
func entryOf(lines excerpt.Lines, path string, holder excerpt.Holder, uses []int, onlyBrief bool) excerpt.Entry {
	heading := "\n" + path
	if holder.Name != "" {
		heading += ", in " + holder.Name
	}
	brief, whole := []capabilities.Range{holder.Signature}, []capabilities.Range{holder.Signature}
	for i, line := range uses {
		if i < maxBriefUses {
			brief = append(brief, capabilities.Range{StartLine: line, EndLine: line})
		}
		// A statement that nothing holds needs less around it.
		around := linesAround
		if !holder.IsFunction {
			around = 2
		}
		whole = append(whole, capabilities.Range{
			StartLine: max(line-around, holder.Lines.StartLine), EndLine: min(line+around, cmp.Or(holder.Lines.EndLine, math.MaxInt)),
		})
	}
	if holder.IsFunction && holder.Lines.EndLine-holder.Lines.StartLine < maxWholeLines {
		whole = append(whole, holder.Lines)
	}
	entry := excerpt.Entry{Brief: heading + "\n" + lines.Numbered(brief...)}
	if more := len(uses) - maxBriefUses; more > 0 {
		entry.Brief += fmt.Sprintf("… %d more in it\n", more)
	}
	entry.Whole = entry.Brief
	if !onlyBrief {
		entry.Whole = heading + "\n" + lines.Numbered(whole...)
	}
	return entry
}
