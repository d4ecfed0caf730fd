package expand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// maxReadBytes limits how much of one file is read, unless the budget has room for more.
	maxReadBytes = 2 << 20
	// maxBytesPerToken is more than any text but a run of one character has.
	maxBytesPerToken = 16
	maxHashedBytes   = 256 << 20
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
	if err == nil {
		p.entry, _, err = view.OrShared(ctx, e.view, place, e.view.Lookup)
	}
	if err != nil {
		p.entry = view.Entry{}
		p.fail(view.Refusal(item.Path, err))
		return
	}
	p.uri = dialect.URI(p.entry.Place().Abs())
}

// addComments extends each part that is the very lines of a definition over its comment. That is
// how a symbol is mentioned once it has been picked from a list. One with a namesake also gets its full name.
func (e *expander) addComments(ctx context.Context) {
	for _, p := range e.parts {
		if p.entry.Root == nil || p.Range == nil || p.Range.Column > 0 {
			continue
		}
		if size, _ := p.entry.Size(); size > maxReadBytes {
			continue
		}
		symbols := e.fileOf(p.entry).Outline(ctx)
		at := slices.IndexFunc(symbols, func(s index.Symbol) bool { return *view.Lines(s) == *p.Range })
		if at < 0 {
			continue
		}
		p.Range = view.Documented(symbols[at])
		if p.hasNamesake {
			p.note("it is " + symbols[at].Qualified())
		}
	}
}

func (e *expander) fileOf(entry view.Entry) excerpt.File {
	return excerpt.File{
		Name: entry.Path,
		Open: func() (*disk.Content, error) { return e.view.Open(entry.Place()) },
		Outline: func(ctx context.Context) []index.Symbol {
			outline, _ := e.resolver.Outline(ctx, entry) // A file that is withheld gets its receipt when it is opened.
			return outline.Symbols
		},
	}
}

// mergeOverlaps leaves one part for the lines that several mentions share: the whole file if that is mentioned, or else their union.
func (e *expander) mergeOverlaps() {
	byFile := map[view.Place][]*part{}
	for _, p := range e.parts {
		if p.entry.Root != nil && !p.entry.Folder {
			byFile[p.entry.Place()] = append(byFile[p.entry.Place()], p)
		}
	}
	lines := func(p *part) capabilities.Range { return *cmp.Or(p.Range, &capabilities.Range{EndLine: math.MaxInt}) }
	for _, parts := range byFile {
		slices.SortStableFunc(parts, func(a, b *part) int {
			return cmp.Or(cmp.Compare(lines(a).StartLine, lines(b).StartLine), cmp.Compare(lines(b).EndLine, lines(a).EndLine))
		})
		holder := parts[0]
		for _, p := range parts[1:] {
			if lines(p).StartLine > lines(holder).EndLine {
				holder = p
				continue
			}
			p.within = holder
			// Two spellings of a path may both name the whole file.
			if p.Range == nil {
				continue
			}
			holder.focus = append(holder.focus, *p.Range)
			if p.Range.EndLine > lines(holder).EndLine {
				holder.Range = &capabilities.Range{StartLine: holder.Range.StartLine, EndLine: p.Range.EndLine}
			}
		}
	}
}

// measure learns what each file and folder wants. A file is read once its share is known, so a set's files are never all in memory.
func (e *expander) measure(ctx context.Context) {
	for _, p := range e.parts {
		switch {
		case p.entry.Root == nil || p.within != nil:
		case p.entry.Folder:
			p.fail(view.Refusal(p.entry.Path, e.measureFolder(p)))
		default:
			p.fail(view.Refusal(p.entry.Path, e.measureFile(ctx, p, e.fileOf(p.entry))))
		}
	}
}

func (e *expander) measureFile(ctx context.Context, p *part, source excerpt.File) error {
	file, err := source.Open()
	if errors.Is(err, disk.ErrBinary) {
		p.Status = capabilities.StatusBinary
		p.note(err.Error())
		return nil
	} else if err != nil {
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
		window, err := file.Lines(ctx, p.Range.StartLine, p.Range.EndLine, maxReadBytes)
		if err != nil {
			return err
		}
		p.wants = capabilities.EstimateTokens(window.Bytes)
		if window.Bytes == 0 && p.Range.StartLine > 1 {
			return capabilities.Errorf(capabilities.NotFound, "line %d is past the end of the file", p.Range.StartLine)
		}
	}
	p.fill = func(ctx context.Context, limit int) (content, error) {
		shown, err := e.fillFile(ctx, p, source, limit)
		return shown, view.Refusal(source.Name, err)
	}
	return nil
}

func (p *part) hash(file *disk.Content) (err error) {
	if file.Size() <= maxHashedBytes && p.SHA256 == "" {
		p.SHA256, err = file.SHA256()
	}
	return err
}

func (e *expander) fillFile(ctx context.Context, p *part, source excerpt.File, limit int) (content, error) {
	file, err := source.Open()
	if err != nil {
		return content{}, err
	}
	defer file.Close()
	if file.Mime() != "" {
		return content{status: capabilities.StatusBinary}, nil
	}
	var notebookFault string
	if strings.EqualFold(path.Ext(source.Name), ".ipynb") && p.Range == nil {
		shown, err := fillNotebook(file, limit)
		if err == nil {
			return shown, p.hash(file)
		}
		notebookFault = "it is not a valid notebook (" + err.Error() + "), so it is shown as text"
	}
	text := passage{first: 1, focus: p.focus, words: e.words}
	maxBytes := max(maxReadBytes, int64(limit)*maxBytesPerToken)
	var window disk.Window
	if p.Range != nil {
		text.first = p.Range.StartLine
		window, err = file.Lines(ctx, p.Range.StartLine, p.Range.EndLine, maxBytes)
	} else {
		window, err = file.Bytes(0, maxBytes)
	}
	if err != nil {
		return content{}, err
	}
	text.text, text.unfinished = string(window.Data), window.Bytes > maxBytes-utf8.UTFMax
	if notebookFault != "" {
		text.text = withoutEncodedData(text.text)
	}
	shown := text.fit(limit, func() []index.Symbol { return slices.Clone(source.Outline(ctx)) })
	shown.note, shown.redactions = phrase.Notes(notebookFault, window.Warning, shown.note), window.Redactions
	if shown.cut {
		shown.redactions = excerpt.Redactions(shown.text, window.Redactions)
	}
	return shown, p.hash(file)
}
