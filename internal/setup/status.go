package setup

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// standing is how far an agent is connected.
type standing struct {
	// present names the parts that are there. due names those that init would add or mend.
	present, due []string
	remarks      []string
	// hasHook says that the prompt hook, or the plugin in its place, is there and starts a program that exists.
	hasHook bool
}

func (t Target) standing() (s standing) {
	s.hasHook = true
	for _, file := range t.Files(t.site("")) {
		if file.IsHidden {
			continue
		}
		raw, _ := os.ReadFile(file.Path) // A file that cannot be read connects nothing.
		if file.whole != nil {
			isThere, program := s.note(raw, file, file.whole.what), programIn(raw)
			s.hasHook = s.hasHook && isThere && (program == "" || !isGone(program))
		}
		for _, e := range file.Entries {
			one := File{Path: file.Path, Entries: []Entry{e}}
			if !e.isApproval {
				isThere := s.note(raw, one, e.what)
				s.hasHook = s.hasHook && (!e.isPromptHook || isThere && !slices.Contains(s.due, e.what))
			} else if holdsAny(raw, one) {
				s.remarks = append(s.remarks, fmt.Sprintf("uses our tools without asking, because of %s in %s. An earlier init may have added that; to take it back, run mentionls init --remove %s && mentionls init %[3]s",
					strings.Join(e.keys, "."), file.Path, t.Name))
			}
			if remark := lackOfVariables(raw, e); remark != "" {
				s.remarks = append(s.remarks, remark+" in "+file.Path)
			}
		}
	}
	return s
}

// note records whether one part is there, and whether init would change it. It reports whether it is there.
func (s *standing) note(raw []byte, file File, what string) bool {
	var plan Plan
	_, _ = plan.edit(raw, file, false) // Init reports a file that cannot be parsed.
	if plan.changed != nil && !slices.Contains(s.due, what) {
		s.due = append(s.due, what)
	}
	isThere := holdsAny(raw, file)
	if isThere && !slices.Contains(s.present, what) {
		s.present = append(s.present, what)
	}
	return isThere
}

// holdsAny reports whether a file's bytes have one of its entries.
func holdsAny(raw []byte, file File) bool {
	var removal Plan
	_, _ = removal.edit(raw, file, true) // A file that cannot be parsed has none.
	return removal.changed != nil
}

// stepLeft returns what the user must still do before the agent runs our prompt hook, or "".
func (t Target) stepLeft() string {
	if t.Obstacle == nil {
		return ""
	}
	return t.Obstacle(t.site(""))
}

// AttachesAtEnter reports whether the agent will run our prompt hook.
func (t Target) AttachesAtEnter() bool {
	return t.Files != nil && t.standing().hasHook && t.stepLeft() == ""
}

// Connection says what works in an installed agent, and what is left to do. It says nothing of an editor.
func (t Target) Connection() []string {
	if t.Files == nil || !t.installed() {
		return nil
	}
	s := t.standing()
	if s.present == nil {
		return []string{t.Label + " is not connected; run mentionls init " + t.Name}
	}
	lines := []string{t.Label + " is connected: " + strings.Join(s.present, ", ")}
	switch step := t.stepLeft(); {
	case !s.hasHook:
		lines = append(lines, t.Label+" gets no mentions at Enter")
	case step != "":
		lines = append(lines, t.Label+" gets no mentions at Enter yet: "+step)
	default:
		lines = append(lines, "In "+t.Label+", "+t.Gives)
	}
	if s.due != nil {
		lines = append(lines, fmt.Sprintf("%s needs mentionls init %s, to add or mend %s", t.Label, t.Name, strings.Join(s.due, ", ")))
	}
	for _, remark := range s.remarks {
		lines = append(lines, t.Label+" "+remark)
	}
	return lines
}
