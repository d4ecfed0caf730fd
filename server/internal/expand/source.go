package expand

import (
	"context"
	"fmt"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/providers"
)

// readFrom takes an item's content from a source other than the files.
func (e *expander) readFrom(ctx context.Context, p *part, source providers.Source, id string) error {
	builtIn, ok := source.(excerpt.Source)
	if !ok {
		return p.readText(ctx, source, id)
	}
	material, err := builtIn.Material(ctx, id)
	if err != nil {
		return err
	}
	size := 0
	var fit func(limit int) content
	switch material := material.(type) {
	case excerpt.File:
		p.Range = material.Lines
		p.note(material.Note)
		return e.measureFile(ctx, p, material)
	case excerpt.Place:
		p.entry, p.Range = material.Entry, material.Lines
		p.note(material.Note)
		// The mention may have named only a definition in the file.
		if !strings.Contains(p.Mention, p.entry.Path) {
			p.note("it is in " + p.entry.Path)
		}
		return nil
	case project.Patch:
		size, fit = len(material.Text), func(limit int) content { return fitDiff(material, limit) }
	case excerpt.List:
		size, fit = len(material.Head), func(limit int) content { return fitList(material, codeNames(e.words), limit) }
		for _, entry := range material.Entries {
			size += len(entry.Whole)
		}
	case excerpt.Log:
		size, fit = len(material.Head)+len(material.Text), func(limit int) content { return fitLog(material, limit) }
		e.logs = append(e.logs, material.Text)
	}
	p.wants = capabilities.EstimateTokens(int64(size))
	p.fill = func(_ context.Context, limit int) (content, error) { return fit(limit), nil }
	return nil
}

// readText takes an item's content as one text, of which the start is kept.
func (p *part) readText(ctx context.Context, source providers.Source, id string) error {
	read, err := source.Read(ctx, id, capabilities.Window{})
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
	// A program's own source may not have masked its text.
	text, masked := secret.MaskString(read.Content, secret.SyntaxOf(id))
	p.wants = capabilities.EstimateTokens(read.Size)
	p.fill = func(_ context.Context, limit int) (content, error) {
		shown := passage{text: text, first: 1, unfinished: read.Bytes < read.Size}.fit(limit, nil)
		shown.redactions = read.Redactions + masked
		return shown, nil
	}
	return nil
}
