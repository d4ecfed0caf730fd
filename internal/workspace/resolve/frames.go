package resolve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Frame is a line of the project's own code that a trace names.
type Frame struct {
	File view.Entry
	Line int
}

// Frames returns the distinct frames of the traces in a text, in order. Mentions are not frames.
func (r *Resolver) Frames(ctx context.Context, text string) (frames []Frame) {
	for _, found := range r.placesIn(ctx, text) {
		if found.Status == capabilities.StatusResolved && found.Range != nil && !found.entry.Ignored && !filetype.IsLibrary(found.entry.Path) {
			frames = append(frames, Frame{found.entry, found.Range.StartLine})
		}
	}
	return view.Distinct(frames, func(f Frame) string { return fmt.Sprint(f.File.Place().ID(), ":", f.Line) })
}

// LibraryFrames returns the paths and lines of the frames that lie in libraries, as the traces spell them.
func (r *Resolver) LibraryFrames(ctx context.Context, text string) (frames []mention.Reading) {
	for _, found := range r.placesIn(ctx, text) {
		if found.reading.Range != nil && filetype.IsLibrary(slashed(found.reading.Path)) {
			frames = append(frames, found.reading)
		}
	}
	return frames
}

// Libraries is a source that may have the file which a path in a library stands for.
type Libraries interface {
	InLibrary(ctx context.Context, frame mention.Reading) (capabilities.Resolution, bool)
}

// orInLibrary turns a path in a library, which is outside the workspace, into the dependency's file if that is installed.
func (r *Resolver) orInLibrary(ctx context.Context, found answer) capabilities.Resolution {
	if r.sources == nil || found.Status != capabilities.StatusOutside {
		return found.Resolution
	}
	source, _ := r.sources.ByID(view.Dependencies)
	if libraries, ok := source.(Libraries); ok {
		if installed, ok := libraries.InLibrary(ctx, found.reading); ok {
			installed.Shared = found.Shared
			return installed
		}
	}
	return found.Resolution
}

// placesIn resolves each line of a text that may hold a frame. Of a very long log it looks at the first such lines, and at the last.
func (r *Resolver) placesIn(ctx context.Context, text string) (places []answer) {
	const maxLines, maxLineBytes = 2000, 1000
	if r.noFiles != nil {
		return nil
	}
	var lines []string
	for line := range strings.Lines(text) {
		if len(line) >= maxLineBytes {
			continue
		}
		line = withoutOctal(line)
		if mayHoldFrame(withoutStyles(line)) {
			lines = append(lines, line)
		}
	}
	lines = view.Distinct(lines, func(line string) string { return line })
	if len(lines) > maxLines {
		lines = slices.Delete(lines, maxLines/2, len(lines)-maxLines/2)
	}
	r.suggestions = 0
	for _, line := range lines {
		for _, token := range slices.Backward(mention.Scan(line)) {
			if dialect.Opens(line[:token.Start]) {
				line = line[:token.Start] + line[min(token.End, len(line)):]
			}
		}
		found, _ := r.inOutput(ctx, line)
		places = append(places, found)
	}
	return places
}

// mayHoldFrame is a quick test that rules out most lines before the patterns run. A frame has a file's extension, and then a mark of a place.
func mayHoldFrame(line string) bool {
	for at := 1; at < len(line); at++ {
		if strings.IndexByte(`:(["', ?`, line[at]) < 0 {
			continue
		}
		dot := strings.LastIndexByte(line[max(at-8, 0):at], '.')
		if dot >= 0 && filetype.HasCommonExtension("a"+line[max(at-8, 0)+dot:at]) && strings.ContainsAny(line[at:], "123456789:") {
			return true
		}
	}
	return false
}
