// Package resolve finds what references stand for, and the mentions in a text.
package resolve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// Sources finds the sources that a connection may use.
type Sources interface {
	// ByID fails with unknown_source.
	ByID(id string) (providers.Source, error)
	// ByPrefix returns the source whose prefix and a colon start text, and the rest of the text.
	ByPrefix(text string) (source providers.Source, rest string, ok bool)
}

// Resolver serves one request, and remembers what it has learned of each file.
type Resolver struct {
	view    *view.View
	sources Sources
	// noFiles is why paths are not to be resolved, if they are not.
	noFiles  error
	outlines map[view.Place]view.Outline
	lines    map[view.Place]*int
	packages map[view.Place]string
	// suggestions counts down the broken references that still get candidates.
	suggestions int
}

// New returns a resolver. With no sources it resolves only paths.
func New(v *view.View, sources Sources) *Resolver {
	const maxSuggestions = 500
	r := &Resolver{
		view: v, sources: sources, suggestions: maxSuggestions,
		outlines: map[view.Place]view.Outline{}, lines: map[view.Place]*int{}, packages: map[view.Place]string{},
	}
	if sources != nil {
		_, r.noFiles = sources.ByID(view.Files)
	}
	return r
}

// answer is a resolution, and the reading of the text that led to it.
type answer struct {
	capabilities.Resolution
	reading mention.Reading
	entry   view.Entry
}

// Resolve returns what a reference stands for.
func (r *Resolver) Resolve(ctx context.Context, text string) (capabilities.Resolution, error) {
	text = withoutOctal(text)
	reference := mention.Read(text)
	found, ok, err := r.named(ctx, reference)
	// In `"a.py", line 4` the text after the quotes matters, and in a.py#4.2 there may be no such heading.
	mayBeOutput := reference.Quoted && found.reading.Trailing > 1 || found.Status == capabilities.StatusMissing && found.entry.Root != nil
	if err != nil || ok && (reference.Mention || !mayBeOutput) {
		return found.Resolution, err
	}
	if r.noFiles != nil {
		return capabilities.Resolution{}, r.noFiles
	}
	isOutput := !strings.HasPrefix(strings.TrimSpace(text), "@")
	if isOutput {
		if place, isPlace := r.inOutput(ctx, text); isPlace && (!ok || place.Status == capabilities.StatusResolved) {
			resolution := r.orInLibrary(ctx, place)
			resolution.Exact = false
			return resolution, ctx.Err()
		}
	}
	if ok {
		return found.Resolution, ctx.Err()
	}
	found = r.inferred(ctx, reference)
	if isOutput && !reference.Quoted && found.Status == capabilities.StatusMissing {
		if inLine, ok := r.beforeWords(ctx, text); ok {
			found = inLine
		}
	}
	return r.orInLibrary(ctx, found), ctx.Err()
}

// File returns the file that a path names, exactly or by its tail.
func (r *Resolver) File(ctx context.Context, path string) (view.Entry, bool) {
	reading := mention.Reading{Path: path}
	reference := mention.Reference{Mention: true, Readings: []mention.Reading{reading}, Likeliest: reading}
	found, ok := r.exact(ctx, reference)
	if !ok {
		found, _ = r.byTail(ctx, reference)
	}
	return found.entry, found.Status == capabilities.StatusResolved && found.entry.Root != nil && !found.entry.Folder
}

// CutLines splits a place such as "#L5-10", ":12" or "(12,3)" off the end of a text. The lines are nil if it has none.
func CutLines(text string) (string, *capabilities.Range) {
	// No place is longer, and trying every mark of a long text would take seconds.
	const maxPlaceBytes = 64
	// The reader would take quotes and escapes for a mention's own, so it is shown only what may be the place.
	for at := max(len(text)-maxPlaceBytes, 1); at < len(text); at++ {
		if strings.IndexByte("#:(", text[at]) < 0 {
			continue
		}
		if reading := mention.Read("x" + text[at:]).Likeliest; reading.Path == "x" && reading.Range != nil && reading.Trailing == 0 {
			return text[:at], reading.Range
		}
	}
	return text, nil
}

// named resolves a reference that is a path as it stands, or else belongs to another source.
func (r *Resolver) named(ctx context.Context, reference mention.Reference) (answer, bool, error) {
	if r.noFiles == nil {
		if found, ok := r.exact(ctx, reference); ok {
			return found, true, ctx.Err()
		}
	}
	return r.fromSource(ctx, reference)
}

// firstFound returns the first answer that find gives for a reading. A symbol
// that a file lacks may be there once its punctuation is dropped, so that is the last resort.
func firstFound(reference mention.Reference, find func(mention.Reading) (answer, bool)) (answer, bool) {
	var last answer
	for i, reading := range reference.Readings {
		found, ok := find(reading)
		if ok && found.Status != capabilities.StatusMissing {
			// Symbols are matched loosely, so punctuation that does not change which one is named is the sentence's.
			for _, shorter := range reference.Readings[i+1:] {
				if found.Range == nil || reading.Symbol == "" || shorter.Symbol == "" || shorter.Path != reading.Path {
					continue
				}
				if same, _ := find(shorter); same.Range != nil && *same.Range == *found.Range {
					found = same
				}
			}
			return found, true
		} else if ok {
			last = found
		}
	}
	return last, last.Status != ""
}

// exact resolves a reference that is a path as it stands, or else a glob. In "src/*" the star is no punctuation after a folder.
func (r *Resolver) exact(ctx context.Context, reference mention.Reference) (answer, bool) {
	found, ok := r.existing(ctx, reference)
	if !ok || found.entry.Folder {
		if group, isGlob := firstFound(reference, r.glob); isGlob && (!ok || group.reading.Trailing < found.reading.Trailing) {
			return group, true
		}
	}
	return found, ok
}

func (r *Resolver) existing(ctx context.Context, reference mention.Reference) (answer, bool) {
	return firstFound(reference, func(reading mention.Reading) (answer, bool) {
		for _, start := range r.starts(reading.Path) {
			entry, shared, err := view.OrShared(ctx, r.view, start.Place, r.view.Lookup)
			if err == nil {
				_, err = r.view.Target(entry)
			}
			if _, outside := errors.AsType[*index.OutsideError](err); outside {
				// All is outside behind such a link, so only the likeliest reading says where the mention ends.
				return r.unresolved(capabilities.StatusOutside, reference.Likeliest, view.Refusal(start.Path, err).Error()), true
			}
			if err != nil || !entry.Folder && namesFolder(reading.Path) {
				continue
			}
			found := r.at(ctx, entry, reading)
			found.Exact = found.Status == capabilities.StatusResolved && !start.respelled
			found.Shared, found.FromRoot = shared, start.fromRoot && found.Exact
			return found, true
		}
		return answer{}, false
	})
}

func namesFolder(path string) bool { return strings.HasSuffix(path, "/") }

func (r *Resolver) unresolved(status capabilities.Status, reading mention.Reading, reason string) answer {
	return answer{Resolution: capabilities.Resolution{Status: status, Shared: r.view.Base == nil, Reason: reason}, reading: reading}
}

// at resolves the place that a reading names in an entry.
func (r *Resolver) at(ctx context.Context, entry view.Entry, reading mention.Reading) answer {
	found := r.unresolved(capabilities.StatusResolved, reading, "")
	found.entry = entry
	switch {
	case reading.Symbol != "":
		outline, err := r.Outline(ctx, entry)
		if errors.Is(err, disk.ErrRestricted) {
			break // whether it has such a symbol is part of what is withheld
		}
		if capabilities.CodeOf(err) != "" {
			return r.unresolved(capabilities.StatusFailed, reading, err.Error())
		}
		selected := view.Meant(outline.Symbols, reading.Symbol)
		if len(selected) == 0 {
			found.Status, found.Reason = capabilities.StatusMissing, fmt.Sprintf("%s has no symbol or heading %q", entry.Path, reading.Symbol)
			found.Candidates = r.nearSymbols(ctx, outline, reading.Symbol)
			return found
		}
		found.Range = view.Lines(selected[0])
		for _, namesake := range selected[1:] {
			found.Also = append(found.Also, r.view.FullyNamed(entry, namesake))
		}
	case reading.Range != nil && !entry.Folder:
		found.Range, found.Lines = reading.Range, r.countLines(ctx, entry.Place())
	}
	found.Item = new(r.view.Item(entry, found.Range))
	return found
}

// Outline returns a file's symbols, which the caller must not change.
func (r *Resolver) Outline(ctx context.Context, entry view.Entry) (view.Outline, error) {
	if outline, ok := r.outlines[entry.Place()]; ok {
		return outline, nil
	}
	outline, err := r.view.Outline(ctx, entry)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		r.outlines[entry.Place()] = outline
	}
	return outline, err
}

// countLines returns nil for a file that is not readable text, or is too large to count for a mere check.
func (r *Resolver) countLines(ctx context.Context, place view.Place) *int {
	const maxCountedBytes = 64 << 20
	if count, ok := r.lines[place]; ok {
		return count
	}
	r.lines[place] = nil
	file, err := r.view.Open(place)
	if err != nil {
		return nil
	}
	defer file.Close()
	if file.Mime() == "" && file.Size() <= maxCountedBytes {
		if count, err := file.CountLines(ctx); err == nil {
			r.lines[place] = &count
		}
	}
	return r.lines[place]
}
