package check

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
)

// replacement is a way to write a reference anew.
type replacement struct {
	// Text takes the place of the reference's own.
	Text string
	// Edits are in order. A link whose label repeats its path has two.
	Edits []capabilities.Edit
}

func (r reference) replacedBy(text string) replacement {
	return replacement{Text: text, Edits: []capabilities.Edit{{Region: r.At.Region(), Old: r.Text, New: text}}}
}

// spelled returns the repair with another text, in a label that repeats it too.
func (r replacement) spelled(text string) replacement {
	for i, edit := range r.Edits {
		if edit.New == r.Text {
			r.Edits[i].New = text
		}
	}
	return replacement{text, r.Edits}
}

// pathTo returns the path with which a reference of the document names an absolute target. It starts
// where the reference's own path does, unless that would lead elsewhere among the files that exist.
func (d document) pathTo(r reference, target string, exists func(abs string) bool) string {
	fromRoot, inRoot := disk.Below(d.Root, target)
	folder := d.folder()
	switch kind := r.origin.kind; {
	case kind == fromTop && inRoot:
		return path.Join(r.origin.folder, fromRoot)
	case kind == fromTop, !inRoot && r.Form == formMention && !r.isDotted():
		return filepath.ToSlash(target)
	case kind == fromSlash && inRoot && (r.Form != formMention || len(d.grammars) == 0):
		return path.Join("/", fromRoot)
	case kind == fromTail && r.Form == formCode && r.isBareName():
		return filepath.Base(target)
	case kind == fromFolder, kind == fromTail:
		base := r.origin.folder
		if _, inside := disk.Below(base, target); !inside {
			base = d.Root
		}
		relative := disk.Relative(base, target)
		beside := filepath.Join(folder, filepath.FromSlash(relative))
		shadowed := beside != target && exists(beside) && (r.include == nil || !r.include.fromRoot)
		if !shadowed && (r.Form != formMention || len(d.grammars) == 0) {
			folder = base
		}
	}
	relative := disk.Relative(folder, target)
	_, below := disk.Below(folder, target)
	if below && relative != "." && strings.HasPrefix(r.path, "./") {
		return "./" + relative
	}
	return relative
}

// pointAt writes a reference of the document so that it names an absolute target. It reports
// false if the reference's form cannot hold the name, as a code span cannot hold a line end.
func (d document) pointAt(r reference, target string, exists func(abs string) bool) (replacement, bool) {
	name := d.pathTo(r, target, exists)
	if strings.HasSuffix(r.path, "/") {
		name = strings.TrimSuffix(name, "/") + "/"
	}
	if r.asPage && filetype.IsMarkdown(name) {
		name = strings.TrimSuffix(name, path.Ext(name)) + r.path[len(strings.TrimSuffix(r.path, ".html")):]
	}
	switch {
	case r.include != nil:
		return r.replacedBy(name + r.place), !strings.ContainsAny(name, r.include.unwritable+"\r\n")
	case r.Form == formLink:
		return d.relink(r, name, target), true
	case r.Form == formCode:
		// A space would split the word of a command.
		return r.replacedBy(name + r.place), !strings.ContainsAny(name, "`|\r\n") && (r.enclosed || !strings.Contains(name, " "))
	}
	if len(d.grammars) > 0 && !r.isLinkMention() && !strings.HasSuffix(name, "/") {
		if written := d.grammars[0].Write(dialect.File{Path: name}); !strings.ContainsAny(name, "\r\n") &&
			(written.Misread == "" || !exists(filepath.Join(d.folder(), written.Misread))) {
			return r.replacedBy(written.Text + strings.ReplaceAll(r.place, " ", `\ `)), true
		}
	}
	return r.replacedBy(r.mention.retarget(name, r.place)), !strings.ContainsAny(name, "\r\n")
}

// relink writes a link's destination, and its label too if that repeats the path or the file's name.
func (d document) relink(r reference, name, target string) replacement {
	address := escapeAddress(name, r.enclosed && !strings.Contains(r.Text, "%20"))
	if r.prefix == "file://" {
		address = strings.TrimPrefix(dialect.URI(name), r.prefix)
	}
	repair := r.replacedBy(r.prefix + address + r.place)
	label := d.String()[r.label.start:r.label.end]
	oldFromRoot := disk.Relative(d.Root, r.Target)
	newFromRoot := disk.Relative(d.Root, target)
	for _, spelling := range [][2]string{{r.path, name}, {oldFromRoot, newFromRoot}, {strings.TrimPrefix(r.path, "./"), strings.TrimPrefix(name, "./")}, {path.Base(r.path), path.Base(name)}} {
		// A label such as "guide" is a word, even if it is also the name of a folder.
		if label == spelling[0] && strings.ContainsAny(label, "./") {
			if renewed := spelling[1]; renewed != label && !strings.ContainsAny(renewed, "[]`|<*\\\r\n") {
				repair.Edits = append([]capabilities.Edit{{Region: d.rangeOf(r.label).Region(), Old: label, New: renewed}}, repair.Edits...)
			}
			break
		}
	}
	return repair
}

// escapeAddress escapes only what would end a link's destination or change its meaning, so that names in any script stay readable.
func escapeAddress(name string, keepSpaces bool) string {
	var address strings.Builder
	for i := range len(name) {
		switch c := name[i]; {
		case c == ' ' && keepSpaces:
			address.WriteByte(c)
		case c <= ' ' || strings.IndexByte("%#?()<>\\\"'`|&:", c) >= 0:
			fmt.Fprintf(&address, "%%%02X", c)
		default:
			address.WriteByte(c)
		}
	}
	return address.String()
}
