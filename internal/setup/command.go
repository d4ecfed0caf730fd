package setup

import (
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
)

// Shell is the language in which an agent runs the commands of its settings.
type Shell int

// The shells. On Windows, Bourne is Git's bash.
const (
	Bourne Shell = iota
	PowerShell
)

const (
	// HookSeconds is how long an agent waits for a prompt hook. The hook itself gives up sooner.
	HookSeconds = 12
	// DidNotRun is what the user is told if the program is missing, or crashes.
	DidNotRun = "mentionls did not run, so nothing was attached or withheld. Run mentionls status to see why."

	modulePath = "github.com/mentionls/mentionls"
)

func (s Shell) quote(word string) string {
	if s == PowerShell {
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return shellquote.Join(word)
}

// start returns what must stand before the quoted path of a program.
func (s Shell) start() string {
	if s == PowerShell {
		return "& "
	}
	return ""
}

func (s Site) shell() Shell { return places.BySystem(Bourne, Bourne, s.WindowsShell) }

// Command returns an entry under key that has a shell run one command of mentionls.
func (s Site) Command(what, key, command string, args ...string) Entry {
	e := Entry{
		what: what, keys: []string{key}, marks: []string{"mentionls", " " + command},
		program: s.Program, programAt: "/command", line: &commandLine{s.shell(), s.shell().start()},
	}
	e.value = Object{"type": "command", "command": e.line.withProgram(s.Program, " "+strings.Join(append([]string{command}, args...), " "))}
	return e
}

// RecordHook returns the hook that records the files which the agent writes. It runs at an event, for the tools that match a pattern.
func (s Site) RecordHook(event, tools string) Entry {
	e := s.Command("the record of written files", "hooks", "record", "--agent", s.Name, "--hook")
	e.keys, e.InList, e.marks = append(e.keys, event), true, append(e.marks, " record --")
	e.value, e.programAt = Object{"matcher": tools, "hooks": []any{e.value}}, "/hooks/0/command"
	return e
}

// PromptHook describes a hook that runs when the user sends a prompt.
type PromptHook struct {
	Event string
	// Part numbers it from 1, if there are several.
	Part int
	// Unless is a test of the Bourne shell. If it holds, the hook does nothing.
	Unless string
	// Notice is the reply to give in the place of a program that fails. Fields are the agent's further settings for a hook.
	Notice any
	Fields Object
}

// PromptHook returns the entry of a prompt hook.
func (s Site) PromptHook(h PromptHook) Entry {
	args := " hook " + s.Name
	if h.Part > 0 {
		args += " --part " + strconv.Itoa(h.Part)
	}
	line, rest := hookLine(s.shell(), args, h.Notice)
	if h.Unless != "" {
		line.before = h.Unless + " && exit; " + line.before
	}
	h.Fields["type"], h.Fields["command"] = "command", line.withProgram(s.Program, rest)
	return Entry{
		what: "the prompt hook", keys: []string{"hooks", h.Event}, InList: true, marks: []string{"mentionls", args}, value: Object{"hooks": []any{h.Fields}},
		program: s.Program, programAt: "/hooks/0/command", line: &line, isPromptHook: true,
	}
}

// HookCommand returns the command of the prompt hook of an agent that does not say when a hook has run out of time.
// Where the system has the timeout command, the notice comes before that.
func (s Site) HookCommand(shell Shell, notice any) string {
	line, rest := hookLine(shell, " hook "+s.Name, notice)
	if shell == Bourne {
		line.before = fmt.Sprintf("limit=; command -v timeout >/dev/null && limit='timeout %d'; %s$limit ", HookSeconds-1, line.before)
	}
	return line.withProgram(s.Program, rest)
}

// hookLine makes a command that succeeds whatever becomes of the program. An agent takes some exit codes,
// a crash's among them, for an order to throw the prompt away.
func hookLine(shell Shell, args string, notice any) (line commandLine, rest string) {
	reply, _ := json.Marshal(notice) // A notice holds only plain data.
	if shell == PowerShell {
		return commandLine{shell, "try { & "}, fmt.Sprintf("%s; if ($LASTEXITCODE) { throw } } catch { %s }; exit 0", args, shell.quote(string(reply)))
	}
	// The program gets none of the agent's pipes. Gemini CLI would wait for those after it has ended the shell.
	return commandLine{shell, "reply=$(exec "}, args + ` 2>/dev/null) && printf %s "$reply" || echo ` + shell.quote(string(reply))
}

// commandLine is the form of a command in which the program's path follows some fixed text.
type commandLine struct {
	shell  Shell
	before string
}

func (l commandLine) withProgram(program, rest string) string {
	return l.before + l.shell.quote(filepath.ToSlash(program)) + rest
}

// cutFirstWord returns the program of a command without its quotes, and what follows as it is written.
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

// withProgram returns a command with the entry's program in place of a mentionls that is gone, or is another copy.
// Any other command stays: the user wrote it, and the agent may have a PATH on which it works.
func (e Entry) withProgram(command string) string {
	old, rest := command, ""
	var line commandLine
	if e.line != nil {
		// A command of the user's, or of an earlier version, may start with the program.
		after, hasOurStart := strings.CutPrefix(command, e.line.before)
		old, rest = cutFirstWord(strings.TrimPrefix(after, e.line.shell.start()))
		line = commandLine{e.line.shell, e.line.shell.start()}
		if hasOurStart {
			line = *e.line
		}
	}
	switch {
	case !e.isPathOfProgram(old) || !isGone(old) && !e.isOtherCopy(old):
		return command
	case e.line != nil:
		return line.withProgram(e.program, rest)
	}
	return e.program
}

func isGone(program string) bool {
	_, err := os.Stat(program)
	return errors.Is(err, fs.ErrNotExist)
}

// isOtherCopy tells an earlier build from a script of the same name, which the user may have put around the program.
func (e Entry) isOtherCopy(program string) bool {
	if e.program == "" || disk.StampOf(program) == disk.StampOf(e.program) {
		return false
	}
	built, err := buildinfo.ReadFile(program)
	return err == nil && built.Main.Path == modulePath
}

// isPathOfProgram reports whether a command is the absolute path of some copy of mentionls, as init writes it.
func (e Entry) isPathOfProgram(command string) bool {
	name := func(program string) string { return strings.TrimSuffix(filepath.Base(program), ".exe") }
	return filepath.IsAbs(command) && (name(command) == "mentionls" || name(command) == name(e.program))
}
