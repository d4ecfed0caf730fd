package expand

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// defuser puts a backslash before each @ on which an agent would act against the user's wish. That
// is the smallest change that stops every agent, and the model reads through it.
//
// Whatever the agent, a mention of a restricted file is defused. For a named agent,
// so is each @ for which it would attach something a second time, or rewrite the text.
type defuser struct {
	view *view.View
	// agent is nil if the reader is not known.
	agent *dialect.Traits
	// isIdle says that the text goes where no agent looks for mentions.
	isIdle bool
	// folders are those that the agent may have been started in.
	folders []view.Place
	// secret remembers the verdict on each path, and live holds the media that the prompt itself mentions.
	secret map[string]bool
	live   map[view.Place]bool
}

func newDefuser(v *view.View, reader capabilities.Dialect, format capabilities.Format) *defuser {
	d := &defuser{view: v, folders: slices.Compact([]view.Place{v.Home(), v.Origin(), {Root: v.Current()}}), secret: map[string]bool{}, live: map[view.Place]bool{}}
	d.isIdle = format == capabilities.FormatContext
	if reader != "" {
		d.agent = agents.Dialect(reader)
	}
	return d
}

func (d *defuser) prompt(text string) string     { return d.defuse(text, true) }
func (d *defuser) attachment(text string) string { return d.defuse(text, false) }

// secrets defuses only the mentions of restricted files, as any agent would read them.
func (d *defuser) secrets(text string) string {
	return (&defuser{view: d.view, isIdle: d.isIdle, folders: d.folders, secret: d.secret}).defuse(text, false)
}

func (d *defuser) defuse(text string, isPrompt bool) string {
	if d.isIdle || !strings.Contains(text, "@") {
		return text
	}
	var offsets []int
	for _, traits := range agents.Dialects() {
		if traits.Scan == nil || d.agent != nil && traits != d.agent {
			continue
		}
		for _, live := range traits.Scan(text) {
			if d.namesSecret(live) || d.agent != nil && d.actsAgain(live, isPrompt) {
				offsets = append(offsets, live.At)
			}
		}
	}
	// An agent that attaches nothing today may be followed by one that does, so a secret is defused for it too.
	if d.agent != nil && d.agent.Scan == nil {
		return d.secrets(text)
	}
	slices.Sort(offsets)
	var out strings.Builder
	copied := 0
	for _, at := range slices.Compact(offsets) {
		out.WriteString(text[copied:at] + `\`)
		copied = at
	}
	return out.String() + text[copied:]
}

// entries returns what an agent finds in the workspace for one path of a mention.
func (d *defuser) entries(live dialect.Live, name string) (found []view.Entry) {
	for _, folder := range d.folders {
		if place, inside := d.view.Follow(folder, view.ExpandHome(name)); inside && place.Root.Has(place.Path) {
			if entry, err := d.view.Lookup(place); err == nil {
				found = append(found, entry)
			}
		}
		if live.Glob && strings.ContainsAny(name, "*?[{") {
			found = append(found, d.view.Glob(folder, name)...)
		}
	}
	return found
}

func (d *defuser) namesSecret(live dialect.Live) bool {
	return slices.ContainsFunc(live.Paths, func(name string) bool {
		key := fmt.Sprint(live.Glob, name)
		secret, known := d.secret[key]
		if !known {
			secret = d.isSecret(live, name)
			d.secret[key] = secret
		}
		return secret
	})
}

func (d *defuser) isSecret(live dialect.Live, name string) bool {
	root := d.view.Current()
	found := d.entries(live, name)
	if live.Fragment != "" && found == nil {
		// The agent searches the project for such a name.
		for _, entry := range root.Named(path.Base(name)) {
			found = append(found, view.Entry{Root: root, Entry: entry})
		}
	}
	if found == nil {
		abs, exists := d.onDisk(name)
		return exists && disk.RestrictionByName(abs) != ""
	}
	return slices.ContainsFunc(found, func(entry view.Entry) bool {
		if target, err := d.view.Target(entry); err == nil {
			return entry.Restricted() || target.Restricted()
		}
		return true // A link that leaves the workspace may lead to anything.
	})
}

// onDisk returns where a path leads from the agent's folder, in the workspace or outside it.
func (d *defuser) onDisk(name string) (abs string, exists bool) {
	abs = view.ExpandHome(name)
	if !dialect.IsAbsolute(abs) {
		abs = path.Join(d.view.Origin().Abs(), abs)
	}
	_, err := os.Lstat(abs)
	return filepath.FromSlash(abs), err == nil && name != ""
}

// actsAgain reports whether the named agent would attach something for a mention, or rewrite it.
func (d *defuser) actsAgain(live dialect.Live, isPrompt bool) bool {
	if live.Rewrites || live.Fragment != "" {
		return true
	}
	for _, name := range live.Paths {
		found := d.entries(live, name)
		if isPrompt && len(found) > 0 && d.attachesMedia(found[0]) {
			d.live[found[0].Place()] = true
			return false
		}
		// What the prompt names outside the workspace is not attached here, so the agent may still do that.
		if _, exists := d.onDisk(name); len(found) > 0 || exists && !isPrompt {
			return true
		}
	}
	return false
}

func (d *defuser) attachesMedia(entry view.Entry) bool {
	return !d.isIdle && d.agent != nil && d.agent.AttachesMedia && !entry.Restricted() &&
		slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}, strings.ToLower(path.Ext(entry.Path)))
}

// mediaMention returns a line on which the agent attaches an image itself, unless the prompt already has one that it reads.
func (d *defuser) mediaMention(entry view.Entry) string {
	if !d.attachesMedia(entry) || d.live[entry.Place()] {
		return ""
	}
	written := d.agent.Write(dialect.File{Path: entry.Place().Abs()})
	if written.Warning != "" {
		return ""
	}
	return written.Text + "\n"
}
