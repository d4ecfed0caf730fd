package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/lazy"
)

// ownMark stands in each file that is wholly ours. A file without it is never replaced or removed.
const ownMark = "mentionls init writes this file"

// whole is a file that holds nothing of the user's, such as a plugin.
type whole struct {
	what string
	// text returns the file for a path of the program.
	text    func(program string) string
	program string
	// top is the agent's folder. Those below it are removed with the file, if it was their last.
	top string
}

// programLine matches the place in such a file that names the program.
var programLine = lazy.Pattern(`(const program = |"program": )("(?:[^"\\]|\\.)*")`)

// Plugin returns a file of a plugin, at a path from the agent's folder.
func (s Site) Plugin(name, source string) File {
	return s.wholeFile("the plugin", name, func(program string) string {
		quoted, _ := json.Marshal(program) // Strings always encode.
		return strings.Replace(source, `const program = "mentionls"`, "const program = "+string(quoted), 1)
	})
}

// HookFile returns a JSON file of hooks, at a path from the agent's folder.
func (s Site) HookFile(name string, hooks func(Site) Object) File {
	return s.wholeFile("the prompt hook", name, func(program string) string {
		s.Program = program
		value := hooks(s)
		value["description"], value["program"] = ownMark+", and replaces any change to it.", program
		return format(value, "", "") + "\n"
	})
}

func (s Site) wholeFile(what, name string, text func(program string) string) File {
	return File{Path: filepath.Join(s.Dir, filepath.FromSlash(name)), whole: &whole{what: what, text: text, program: s.Program, top: s.Dir}}
}

// programIn returns the program that one of our files names, or "".
func programIn(raw []byte) (program string) {
	if match := programLine().FindSubmatch(charset.Decode(raw, charset.Charset{}).UTF8); match != nil {
		_ = json.Unmarshal(match[2], &program) // A string that is not valid names none.
	}
	return program
}

// replace is [Plan.edit] for a file that is wholly ours. With no program given, the file's own stays unless it is gone.
func (p *Plan) replace(raw []byte, w *whole, remove bool) ([]byte, error) {
	isOurs := strings.Contains(string(charset.Decode(raw, charset.Charset{}).UTF8), ownMark)
	named := programIn(raw)
	if named != "" && isGone(named) {
		named = ""
	}
	text, step := []byte(w.text(cmp.Or(w.program, named))), "writes "
	switch {
	case remove && !isOurs, !remove && slices.Equal(text, raw):
		return raw, nil
	case remove:
		text, step = nil, "removes "
	case len(raw) > 0 && !isOurs:
		return nil, errors.New("mentionls did not write it; move it away")
	}
	p.Steps, p.changed = append(p.Steps, step+w.what), append(p.changed, w.what)
	return text, nil
}

// tidy removes what the agent has generated beside a file that is gone, and the folders that are then empty.
func (p Plan) tidy() error {
	for _, path := range p.file.Generated {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	// Remove refuses a folder that is not empty, but would take a link to one.
	for dir := filepath.Dir(p.Path); dir != p.file.whole.top; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			return nil //nolint:nilerr // The folder is the user's.
		}
	}
	return nil
}

// Refresh brings the target's plugin up to date, if it starts this very program. An upgrade then needs no init.
func (t Target) Refresh() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var plans []Plan
	startsThis := false
	for _, file := range t.Files(t.site("")) {
		plan := Plan{Path: file.Path, file: file}
		if file.whole == nil || plan.prepare(false) != nil || plan.before == nil {
			continue
		}
		startsThis = startsThis || disk.StampOf(programIn(plan.before)) == disk.StampOf(self)
		plans = append(plans, plan)
	}
	if !startsThis {
		return nil
	}
	for _, plan := range plans {
		err = errors.Join(err, plan.Apply())
	}
	return err
}
