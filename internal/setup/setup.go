// Package setup connects coding agents to mentionls, by editing their own settings, and takes that back.
//
// Package agents declares a [Target] for each. A [Plan] works out one file's new text
// without writing it, so that a dry run and a real one cannot differ. json.go and toml.go edit in place:
// every byte that is not ours stays, comments and line ends included. whole.go writes the files that are ours alone.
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
	// WindowsShell runs the agent's commands on Windows.
	WindowsShell Shell
	// Gives says what works once the agent runs our prompt hook. Obstacle, if set, returns what keeps it from doing so, or "".
	Gives    string
	Obstacle func(site Site) string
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
	// Generated lists what the agent writes because this file is there, and what goes with it.
	Generated []string

	// whole is set, in place of Entries, for a file that is ours alone.
	whole *whole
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
	// program is the path of mentionls. programAt is the JSON pointer, in the value, of the string that is that path or a shell's command with it.
	program, programAt string
	// line is the form of that command.
	line *commandLine

	isApproval, isPromptHook bool
}

// Server returns the entry of our MCP server in the object under key. programAt is the JSON pointer of the program's path in the value.
func (s Site) Server(key, programAt string, value Object) Entry {
	return Entry{what: "the MCP server", keys: []string{key, "mentionls"}, value: value, program: s.Program, programAt: programAt}
}

// Approval returns the setting that lets an agent use our tools without asking, which is known by the text in mark.
// Adding it is up to the user, so it is only ever pointed out and removed.
func Approval(mark string, keys ...string) Entry {
	return Entry{what: "the approval of its tools", keys: keys, marks: []string{mark}, isApproval: true}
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

// Plan is the change to one file.
type Plan struct {
	Path string
	// Steps say what changes, for people. Err says why the file must be left alone.
	Steps []string
	Err   error

	file    File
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
		plan := Plan{Path: file.Path, file: file, dropsBackup: remove}
		plan.Err = plan.prepare(remove)
		if plan.Err == nil && plan.Steps == nil {
			plan.Steps = []string{"nothing to change"}
		}
		plans = append(plans, plan)
	}
	return plans
}

func (p *Plan) prepare(remove bool) (err error) {
	file := p.file
	p.before, err = os.ReadFile(file.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	p.makesBackup = !remove && p.before != nil && file.whole == nil && !holdsAny(p.before, file)
	p.after, err = p.edit(p.before, file, remove)
	if err != nil || !remove || p.changed == nil || file.whole != nil {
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
	if file.whole != nil {
		return p.replace(raw, file.whole, remove)
	}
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
		if step != "" && !slices.Contains(p.Steps, step) {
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
		if err := os.Remove(p.Path); err != nil || p.file.whole == nil {
			return err
		}
		return p.tidy()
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
