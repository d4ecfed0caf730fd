package expand

import (
	"context"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/view"
	"github.com/mentionls/mentionls/providers"
)

const (
	bytesPerToken = 4
	// widestEncoding is how many bytes on disk one byte of UTF-8 may stand for, with room for a BOM.
	widestEncoding, longestBOM = 2, 3
	largestHashed              = 256 << 20
)

func (e *expander) addEntry(ctx context.Context, m capabilities.Mention, item capabilities.Item) {
	key := view.Join(item.Root, item.Path)
	if item.Range != nil {
		key += fmt.Sprintf("\x00%d-%d", item.Range.StartLine, item.Range.EndLine)
	}
	p := e.start("\x00"+key, m)
	if p == nil {
		return
	}
	p.Path, p.Root, p.Range = item.Path, item.Root, item.Range
	place, err := e.view.Place(view.Join(item.Root, item.Path))
	if err != nil {
		p.fail(err)
		return
	}
	entry, _, err := view.OrShared(ctx, e.view, place, e.view.Lookup)
	if err == nil {
		p.uri = mention.URI(entry.Place().Abs())
		if entry.Folder {
			err = p.listFolder(e.view, entry)
		} else {
			err = p.measureFile(e.view, entry.Place(), e.budget)
		}
	}
	p.fail(view.Refusal(item.Path, err))
}

func (p *part) listFolder(v *view.View, folder view.Entry) error {
	folder, err := v.Target(folder)
	if err != nil {
		return err
	}
	entries, err := folder.Root.List(folder.Path)
	var listing strings.Builder
	for _, entry := range entries {
		listing.WriteString(printable(path.Base(entry.Path)))
		if entry.Folder {
			listing.WriteByte('/')
		}
		listing.WriteByte('\n')
	}
	p.wants = tokensOf(listing.String())
	p.fill = func(_ context.Context, p *part, tokens int) error {
		p.Status, p.Content = capabilities.StatusListing, head(listing.String(), tokens)
		if shown := strings.Count(p.Content, "\n"); shown < len(entries) {
			p.note(fmt.Sprintf("only the first %d of its %d entries fit the budget", shown, len(entries)))
		}
		return nil
	}
	return err
}

// measureFile learns what a file wants. It is read once its share is known, so a set's files are never all in memory.
func (p *part) measureFile(v *view.View, place view.Place, budget int) error {
	file, err := v.Open(place)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Mime() != "" {
		p.Status = capabilities.StatusBinary
		p.note(fmt.Sprintf("%s, %d bytes", file.Mime(), file.Size()))
		return p.hash(file)
	}
	p.wants = capabilities.EstimateTokens(file.Size())
	if p.Range != nil {
		text, _, err := p.text(file, budget)
		if err != nil {
			return err
		}
		if p.wants = tokensOf(text); text == "" && p.Range.StartLine > 1 {
			return capabilities.Errorf(capabilities.NotFound, "line %d is past the end of the file", p.Range.StartLine)
		}
	}
	p.fill = func(ctx context.Context, p *part, tokens int) error {
		return view.Refusal(place.Path, p.fillFromFile(ctx, v, place, tokens))
	}
	return nil
}

func (p *part) hash(file *disk.Content) (err error) {
	if file.Size() <= largestHashed {
		p.SHA256, err = file.SHA256()
	}
	return err
}

// text returns the mentioned text, and whether all of it fits so many tokens.
func (p *part) text(file *disk.Content, tokens int) (text string, fits bool, err error) {
	limit := int64(tokens+utf8.UTFMax)*bytesPerToken*widestEncoding + longestBOM
	var window disk.Window
	if p.Range != nil {
		window, err = file.Lines(context.TODO(), p.Range.StartLine, p.Range.EndLine, limit)
	} else {
		window, err = file.Bytes(0, limit)
	}
	return string(window.Data), len(window.Data) <= tokens*bytesPerToken, err
}

func (p *part) fillFromFile(ctx context.Context, v *view.View, place view.Place, tokens int) error {
	file, err := v.Open(place)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Mime() != "" {
		p.Status = capabilities.StatusBinary
		return nil
	}
	text, fits, err := p.text(file, tokens)
	if err != nil {
		return err
	}
	var symbols []index.Symbol
	if !fits && p.Range == nil {
		outline, err := v.Outline(ctx, view.Entry{Root: place.Root, Entry: index.Entry{Path: place.Path}})
		if err != nil {
			return err
		}
		symbols = outline.Symbols
	}
	if len(symbols) > 0 {
		p.setOutline(symbols, tokens)
	} else {
		p.setText(text, !fits, tokens)
	}
	return p.hash(file)
}

func (p *part) setText(text string, cut bool, tokens int) {
	if p.Status, p.Content = capabilities.StatusFull, head(text, tokens); cut || len(p.Content) < len(text) {
		p.Status = capabilities.StatusTruncated
		p.note("only its start fits the budget")
	}
}

// setOutline gives up the deepest symbols first, and then the last.
func (p *part) setOutline(symbols []index.Symbol, tokens int) {
	deepest := 0
	for _, symbol := range symbols {
		deepest = max(deepest, symbol.Depth)
	}
	p.Status = capabilities.StatusOutline
	p.note("too large for the budget, so its definitions and their lines stand in")
	for depth := deepest; ; depth-- {
		var outline strings.Builder
		for _, s := range symbols {
			if s.Depth <= depth {
				fmt.Fprintf(&outline, "%s%d-%d %s %s\n", strings.Repeat("  ", s.Depth), s.StartLine, s.EndLine, s.Kind, printable(s.Name))
			}
		}
		if p.Content = head(outline.String(), tokens); len(p.Content) == outline.Len() || depth <= 1 {
			if depth < deepest || len(p.Content) < outline.Len() {
				p.note("not all of them fit")
			}
			return
		}
	}
}

// readFrom takes an item's content from a source other than the files.
func (p *part) readFrom(ctx context.Context, source providers.Source, id string, budget int) error {
	read, err := source.Read(ctx, id, capabilities.Window{Limit: new((budget + 1) * bytesPerToken)})
	switch {
	case err != nil:
		return err
	case !read.Present:
		return capabilities.Errorf(capabilities.NotFound, "it is no longer there")
	case read.Binary:
		p.Status = capabilities.StatusBinary
		p.note(fmt.Sprintf("%s, %d bytes", read.Mime, read.Size))
		return nil
	}
	p.wants = capabilities.EstimateTokens(read.Size)
	p.fill = func(_ context.Context, p *part, tokens int) error {
		p.setText(read.Content, read.Bytes < read.Size, tokens)
		return nil
	}
	return nil
}

// head returns the start of text that fits so many tokens: whole lines where there is one, or else whole characters.
func head(text string, tokens int) string {
	end := tokens * bytesPerToken
	if len(text) <= end {
		return text
	}
	if lineEnd := strings.LastIndexByte(text[:end], '\n'); lineEnd >= 0 {
		return text[:lineEnd+1]
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
