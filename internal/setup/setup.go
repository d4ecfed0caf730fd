// Package setup connects coding agents to mentionls, by editing their own settings, and takes that back.
//
// Package agents declares a [Target] for each. A [Plan] works out one file's new text
// without writing it, so that a dry run and a real one cannot differ. json.go and toml.go edit in place:
// every byte that is not ours stays, comments and line ends included.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
)

// backupSuffix names the copy of a file as it was before mentionls was added to it.
const backupSuffix = ".mentionls.bak"

// Target is an agent or an editor.
type Target struct {
	Name, Label string
	// Programs are its names on the PATH, and Folder is where it keeps its settings. Either shows that it is installed.
	Programs []string
	Folder   places.Place
	// Files lists an agent's files of settings, with what mentionls needs in each.
	Files func(site Site) []File
	// Variables are those that say where the rules of any agent are.
	Variables []string
	// advice holds the lines to print for an editor, whose config is not edited. PROGRAM stands for the quoted path of mentionls.
	advice string
}

// Site is the installation of an agent that is being set up.
type Site struct {
	Target
	User places.User
	// Dir is the agent's folder, and Program is the path of mentionls.
	Dir, Program string
}

// File is one file of settings, and what mentionls needs in it. It is TOML if its name says so, and otherwise JSON.
type File struct {
	Path    string
	Entries []Entry
	// IsHidden says that the agent reads another file in its place, so entries are only taken out of it.
	IsHidden bool
}

// Object is a JSON object or a TOML table.
type Object = map[string]any

// Entry is one setting.
type Entry struct {
	// InList says that the keys lead to a list, of which the entry is an element.
	InList bool
	// VariablesKey is the key in a TOML table that lists the variables which the agent passes on to a server.
	VariablesKey string

	// what names the entry for people, and keys lead to it.
	what  string
	keys  []string
	value any
	// marks are texts that only our own value holds together, whatever the path of the program.
	marks []string
	// program is the path of mentionls. programAt is the JSON pointer, in the value, of the string that is that path or starts a shell's command with it.
	program, programAt string
	isCommandLine      bool
	isApproval         bool
}

// Server returns the entry of our MCP server in the object under key. programAt is the JSON pointer of the program's path in the value.
func (s Site) Server(key, programAt string, value Object) Entry {
	return Entry{what: "the MCP server", keys: []string{key, "mentionls"}, value: value, program: s.Program, programAt: programAt}
}

// Command returns an entry under key that has a shell run one command of mentionls.
func (s Site) Command(what, key, command string, args ...string) Entry {
	return Entry{
		what: what, keys: []string{key}, marks: []string{"mentionls", " " + command}, program: s.Program, programAt: "/command", isCommandLine: true,
		value: Object{"type": "command", "command": commandLine(s.Program, append([]string{command}, args...)...)},
	}
}

// RecordHook returns the hook that records the files which the agent writes. It runs at an event, for the tools that match a pattern.
func (s Site) RecordHook(event, tools string) Entry {
	e := s.Command("the hook", "hooks", "record", "--agent", s.Name, "--hook")
	e.keys, e.InList, e.marks = append(e.keys, event), true, append(e.marks, " record --")
	e.value, e.programAt = Object{"matcher": tools, "hooks": []any{e.value}}, "/hooks/0/command"
	return e
}

// Approval returns the setting that lets an agent use our tools without asking, which is known by the text in mark.
// Adding it is up to the user, so it is only ever pointed out and removed.
func Approval(mark string, keys ...string) Entry {
	return Entry{what: "the approval of its tools", keys: keys, marks: []string{mark}, isApproval: true}
}

// commandLine writes a command for the shell in which agents run one. On Windows that is Git's bash.
func commandLine(program string, args ...string) string {
	return shellquote.Join(append([]string{filepath.ToSlash(program)}, args...)...)
}

// Targets is a list of agents and editors.
type Targets []Target

// Names lists the names of the targets.
func (all Targets) Names() (names []string) {
	for _, target := range all {
		names = append(names, target.Name)
	}
	return names
}

// Choose returns the targets with those names, or with none, all that are installed.
func (all Targets) Choose(names []string) (Targets, error) {
	for _, name := range names {
		if !slices.Contains(all.Names(), name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(all.Names(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(t Target) bool {
		return len(names) > 0 && !slices.Contains(names, t.Name) || len(names) == 0 && !t.installed()
	}), nil
}

// site locates the target for the user who runs this process.
func (t Target) site(program string) Site {
	home, _ := os.UserHomeDir() // Without one, mentionls has no places either, and has stopped before this.
	user := places.User{Home: home, Dir: ".", Getenv: os.Getenv}
	return Site{Target: t, User: user, Dir: user.Path(t.Folder), Program: program}
}

func (t Target) installed() bool {
	_, err := os.Stat(t.site("").Dir)
	return err == nil || slices.ContainsFunc(t.Programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

// Program returns the absolute path by which agents are to start mentionls. They may have another PATH than the shell.
func Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("finding this program: %w", err)
	}
	// A package manager's link on the PATH outlasts an upgrade, as the file behind it does not.
	if onPath, err := exec.LookPath("mentionls"); err == nil && disk.StampOf(onPath) == disk.StampOf(self) {
		return filepath.Abs(onPath)
	}
	if strings.Contains(self, string(filepath.Separator)+"go-build") {
		return "", errors.New("this copy was made by go run, and will not last; run go install first, and then mentionls init")
	}
	return self, nil
}

// Advice returns the lines to show for an editor, and "" for an agent.
func (t Target) Advice(program string) string {
	return strings.ReplaceAll(t.advice, "PROGRAM", strconv.Quote(program))
}

// Connection says which of an installed agent's settings use mentionls. It says nothing of an editor.
func (t Target) Connection() []string {
	if t.Files == nil || !t.installed() {
		return nil
	}
	var present, remarks []string
	for _, file := range t.Files(t.site("")) {
		if file.IsHidden {
			continue
		}
		raw, _ := os.ReadFile(file.Path) // A file that cannot be read connects nothing.
		for _, e := range file.Entries {
			switch {
			case !holdsAny(raw, File{Path: file.Path, Entries: []Entry{e}}):
			case e.isApproval:
				remarks = append(remarks, fmt.Sprintf("%s uses our tools without asking, because of %s in %s. An earlier init may have added that; to take it back, run mentionls init --remove %s && mentionls init %[4]s",
					t.Label, strings.Join(e.keys, "."), file.Path, t.Name))
			default:
				present = append(present, e.what)
			}
			if remark := lackOfVariables(raw, e); remark != "" {
				remarks = append(remarks, t.Label+" "+remark+" in "+file.Path)
			}
		}
	}
	state := "not connected; run mentionls init " + t.Name
	if present != nil {
		state = "connected: " + strings.Join(present, ", ")
	}
	return append([]string{t.Label + " is " + state}, remarks...)
}

// holdsAny reports whether a file's bytes have one of its entries.
func holdsAny(raw []byte, file File) bool {
	var removal Plan
	_, _ = removal.edit(raw, file, true) // A file that cannot be parsed has none.
	return removal.changed != nil
}

// Plan is the change to one file.
type Plan struct {
	Path string
	// Steps say what changes, for people. Err says why the file must be left alone.
	Steps []string
	Err   error

	changed []string
	// before is nil if there is no file, and after if there is to be none.
	before, after []byte
	// A file gets its backup when mentionls is first added to it, and loses that when mentionls is taken out.
	makesBackup, dropsBackup bool
}

// Plans works out the changes that connect an agent, or that disconnect it.
func (t Target) Plans(program string, remove bool) (plans []Plan) {
	for _, file := range t.Files(t.site(program)) {
		if file.IsHidden && !remove {
			continue
		}
		plan := Plan{Path: file.Path, dropsBackup: remove}
		plan.Err = plan.prepare(file, remove)
		if plan.Err == nil && plan.Steps == nil {
			plan.Steps = []string{"nothing to change"}
		}
		plans = append(plans, plan)
	}
	return plans
}

func (p *Plan) prepare(file File, remove bool) (err error) {
	p.before, err = os.ReadFile(file.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	p.makesBackup = !remove && p.before != nil && !holdsAny(p.before, file)
	p.after, err = p.edit(p.before, file, remove)
	if err != nil || !remove || p.changed == nil {
		return err
	}
	// If nothing else has changed since init, the backup is the exact undo. With no backup, init made the file.
	backup, _ := os.ReadFile(file.Path + backupSuffix)
	connected, err := new(Plan).edit(backup, file, false)
	if err != nil {
		return nil //nolint:nilerr // A backup that cannot be parsed is no undo, and the edit stands.
	}
	disconnected, _ := new(Plan).edit(connected, file, true)
	if unchanged, _ := new(Plan).edit(backup, file, true); bytes.Equal(disconnected, p.after) && bytes.Equal(unchanged, backup) {
		p.after = backup
	}
	return nil
}

// edit applies the entries to a file's bytes, in its own encoding and with its own line ends.
func (p *Plan) edit(raw []byte, file File, remove bool) ([]byte, error) {
	stored := charset.Decode(raw, charset.Charset{})
	if !stored.Sound() {
		return nil, errors.New("it is neither UTF-8 nor UTF-16")
	}
	edit := editJSON
	if filepath.Ext(file.Path) == ".toml" {
		edit = editTOML
	}
	text := string(stored.UTF8)
	for _, e := range file.Entries {
		if e.isApproval && !remove {
			continue
		}
		edited, step, err := edit(text, e, remove)
		if err != nil {
			return nil, err
		}
		if step != "" {
			p.Steps = append(p.Steps, step)
		}
		if edited != text {
			text, p.changed = edited, append(p.changed, e.what)
		}
	}
	if text == string(stored.UTF8) {
		return raw, nil
	}
	return stored.Encode([]byte(text))
}

// Apply makes the change.
func (p Plan) Apply() error {
	if p.changed != nil {
		if err := p.write(); err != nil {
			return err
		}
	}
	if !p.dropsBackup {
		return nil
	}
	if err := os.Remove(p.Path + backupSuffix); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (p Plan) write() error {
	// Agents write their settings while they run.
	if now, _ := os.ReadFile(p.Path); !bytes.Equal(now, p.before) {
		return errors.New("another program changed it just now")
	}
	if p.after == nil {
		return os.Remove(p.Path)
	}
	if err := os.MkdirAll(filepath.Dir(p.Path), 0o700); err != nil {
		return err
	}
	// Settings may hold keys, so a new file and a backup are for the user alone.
	if p.makesBackup {
		if err := disk.Replace(p.Path+backupSuffix, p.before, 0o600); err != nil {
			return fmt.Errorf("making a backup: %w", err)
		}
	}
	return disk.Replace(p.Path, p.after, 0o600)
}

// lineEnd returns the line end that a text uses.
func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// withProgram returns a command with the entry's program in place of a mentionls that is gone.
// Any other command stays: the user wrote it, and the agent may have a PATH on which it works.
func (e Entry) withProgram(command string) string {
	old, replacement, rest := command, e.program, ""
	if e.isCommandLine {
		old, rest = cutFirstWord(command)
		replacement = commandLine(e.program)
	}
	if _, err := os.Stat(old); !errors.Is(err, fs.ErrNotExist) || !e.isPathOfProgram(old) {
		return command
	}
	return replacement + rest
}

// isPathOfProgram reports whether a command is the absolute path of some copy of mentionls, as init writes it.
func (e Entry) isPathOfProgram(command string) bool {
	name := func(program string) string { return strings.TrimSuffix(filepath.Base(program), ".exe") }
	return filepath.IsAbs(command) && (name(command) == "mentionls" || name(command) == name(e.program))
}

// cutFirstWord returns the program of a shell's command without its quotes, and what follows as it is written.
func cutFirstWord(command string) (program, rest string) {
	for end := range len(command) + 1 {
		if end == len(command) || command[end] == ' ' {
			if words, err := shellquote.Split(command[:end]); err == nil && len(words) == 1 {
				return words[0], command[end:]
			}
		}
	}
	return "", command
}
