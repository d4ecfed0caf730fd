package editor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// maxDocumentBytes limits what is read of a file, for its problems' lines or for a selection.
	maxDocumentBytes = 4 << 20
	// maxReadFiles limits the files whose problems get their lines.
	maxReadFiles    = 200
	maxMessageBytes = 2000
)

// problem is a diagnostic, and the file that it is in.
type problem struct {
	capabilities.SharedProblem
	place   view.Place
	unsaved *string
}

func (p problem) gravity() int { return slices.Index(capabilities.Severities(), p.Severity) }

// document is a file's text as the editor has it, masked.
type document struct {
	excerpt.Lines
	redactions int
}

// problems lists the diagnostics, the gravest first.
func (s source) problems(ctx context.Context, editor state) (excerpt.Material, error) {
	if editor.Problems == nil {
		return nil, capabilities.Errorf(capabilities.NotFound, "%s has not shared its problems", editor.name())
	}
	var all []problem
	withheld, outside := 0, 0
	for _, file := range editor.Problems.Files {
		place, err := s.place(file.Path)
		switch {
		case capabilities.CodeOf(err) == capabilities.Restricted:
			withheld += len(file.Problems)
		case err != nil:
			outside += len(file.Problems)
		default:
			for _, each := range file.Problems {
				all = append(all, problem{each, place, file.Text})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b problem) int {
		return cmp.Or(a.gravity()-b.gravity(), strings.Compare(a.place.Path, b.place.Path), a.Line-b.Line, a.Column-b.Column)
	})
	list := excerpt.List{Head: fmt.Sprintf("Problems in %s: %d.", editor.name(), len(all)), Unit: "problems"}
	if withheld > 0 {
		list.Head += fmt.Sprintf(" Withheld, in restricted files: %d.", withheld)
	}
	if outside > 0 {
		list.Head += fmt.Sprintf(" Left out, in files outside the workspace: %d.", outside)
	}
	list.Head += "\n"
	if editor.Problems.Omitted > 0 {
		list.Omitted = fmt.Sprintf("the editor left out %d more", editor.Problems.Omitted)
	}
	copies, err := s.copies(ctx)
	if err != nil {
		return nil, err
	}
	documents := map[view.Place]document{}
	for _, p := range all {
		if _, isRead := documents[p.place]; !isRead && len(documents) < maxReadFiles {
			documents[p.place] = s.documentOf(p)
		}
		list.Entries = append(list.Entries, s.entryOf(p, documents[p.place], copies))
	}
	return list, nil
}

// documentOf returns no lines for a file that cannot be read, whose problems still say much.
func (s source) documentOf(p problem) document {
	content, err := s.open(p.place, p.unsaved)
	if err != nil {
		return document{}
	}
	defer content.Close()
	window, err := content.Bytes(0, maxDocumentBytes)
	if err != nil || content.Mime() != "" {
		return document{}
	}
	return document{excerpt.Split(string(window.Data)), window.Redactions}
}

func (s source) entryOf(p problem, in document, copies *disk.Copies) excerpt.Entry {
	message := strings.TrimSpace(p.Message)
	if origin := strings.TrimSpace(p.Source + " " + p.Code); origin != "" {
		message += " (" + origin + ")"
	}
	// A message may quote the secret of its line, with nothing around it to tell it by.
	message, masked := copies.Mask(plain(message), secret.Prose)
	if excerpt.Redactions(in.At(p.Line), in.redactions) > 0 {
		message, masked = withoutQuotations(message), masked+1
	}
	at := fmt.Sprintf("%s:%d", s.shown(p.place), p.Line)
	if p.Column > 0 {
		at += fmt.Sprintf(":%d", p.Column)
	}
	message = strings.ReplaceAll(excerpt.Clip(message, maxMessageBytes), "\n", "\n  ")
	brief := fmt.Sprintf("\n%s: %s: %s\n", at, p.Severity, message)
	lines := in.Numbered(capabilities.Range{StartLine: p.Line - 1, EndLine: p.Line + 1})
	return excerpt.Entry{Brief: brief, Whole: brief + lines, Redactions: masked + excerpt.Redactions(lines, in.redactions)}
}

// selection is the selected text, under its place.
func (s source) selection(ctx context.Context, editor state) (excerpt.Material, error) {
	selected := cmp.Or(editor.Selection, &capabilities.SharedSelection{})
	if selected.Path == "" {
		return nil, capabilities.Errorf(capabilities.NotFound, "nothing is selected in %s", editor.name())
	}
	place, err := s.place(selected.Path)
	if err != nil {
		return nil, err
	}
	content, err := s.open(place, selected.Text)
	if err != nil {
		return nil, view.Refusal(place.Path, err)
	}
	defer content.Close()
	r := *selected.Region
	window, err := content.Lines(ctx, r.Line, r.EndLine, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	lines := excerpt.Split(string(window.Data)).All
	if len(lines) == 0 || content.Mime() != "" {
		return nil, capabilities.Errorf(capabilities.NotFound, "the lines that are selected in %s are not in %s as it is saved", editor.name(), s.shown(place))
	}
	if last := r.EndLine - r.Line; last < len(lines) {
		lines[last] = lines[last][:offsetOf(lines[last], r.EndColumn)]
	}
	lines[0] = lines[0][offsetOf(lines[0], r.Column):]
	text := strings.TrimSuffix(strings.Join(lines, ""), "\n") + "\n"
	heading := fmt.Sprintf("Selected in %s: %s, lines %d-%d", editor.name(), s.shown(place), r.Line, r.Line+strings.Count(text, "\n")-1)
	if selected.Text != nil {
		heading += ", with unsaved changes"
	}
	heading += "\n"
	entry := excerpt.Entry{Brief: heading, Whole: heading + text, Redactions: excerpt.Redactions(text, window.Redactions)}
	return excerpt.List{Entries: []excerpt.Entry{entry}, Unit: "selections"}, nil
}

// offsetOf returns the offset in a line of a column, which counts UTF-16 code units from 1.
func offsetOf(line string, column int) int {
	for at, r := range line {
		if column <= 1 {
			return at
		}
		column -= utf16.RuneLen(r)
	}
	return len(line)
}
