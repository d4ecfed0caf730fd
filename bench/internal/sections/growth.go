package sections

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/report"
)

// growing is a file of many like pieces, and a command that has to read it. In a piece, %d stands for its number.
type growing struct {
	file, head, piece, tail string
	command                 string
}

func growingInputs() []growing {
	const mentionsIt = "expand prompts/of-"
	return []growing{
		{"big.js", "", "function f%d(a) { return a + %d }", "", mentionsIt + "big.js.txt"},
		{"big.js", "", "function f%d(a) { return f1(a) + %d }", "", "ls big.js"},
		{"big.js", "", "function f%d(a) { return f1(a) + %d }", "", "search --mode refs f1"},
		{"big.js", "", "function f%d(a) { return f1(a) + %d }", "", "expand prompts/uses.txt"},
		{"src/big.js", "", "function f%d(a) { return a + %d }", "", "expand prompts/folder.txt"},
		{"src/a.js", "", "function f%d(a) { return a + %d }", "", "expand prompts/changes.txt"},
		{"big.c", "", "int f%d(int a) { return a + %d; }", "", mentionsIt + "big.c.txt"},
		{"big.json", "[", `{"name": "n%d", "password": "x%dZq81mVw0Lp"},`, "0]", mentionsIt + "big.json.txt"},
		{"big.txt", "", "The card %d is retried.", "", "search --mode find card"},
		{"big.txt", "", "The card %d is retried.", "", "search when is a card retried"},
		{"prompt.txt", "", "See @src/a.js and word%d.", "", "expand prompt.txt"},
		{"prompt.txt", "", "Ask @nobody%d about it.", "", "expand prompt.txt"},
		{"prompt.txt", "", "    at f%d (src/a.js:1:%d)", "", "expand --traces prompt.txt"},
		{"AGENTS.md", "", "See @src/a.js and [it %d](src/a.js).", "", "check"},
		{"AGENTS.md", "", "See @src/gone%d.js and `src/lost%d.js`.", "", "check"},
		{"AGENTS.md", "", "See [it %d](SRC/A.js).", "", "check --fix"},
		{"AGENTS.md", "", "See @src/a.js and [it %d](src/a.js).", "", "mv src/a.js src/b.js"},
		{"CLAUDE.md", "", "See @src/a.js for %d.", "", "imports CLAUDE.md"},
		{"AGENTS.md", "", "> - ", " @src/a.js", "check"},
		{"CLAUDE.md", "", "[%d]: src/a.js", " @src/a.js", "check"},
		{"CLAUDE.md", "", "[a][%d] [b](", " @src/a.js", "check"},
		{"prompt.txt", "", "@src/a.js#L%d", "", "expand prompt.txt"},
		{".gitignore", "", "build%d/*.o", "", "complete a.js"},
		{".cursorignore", "", "private%d/**", "", mentionsIt + "src-a.js.txt"},
		{".mentionls.toml", "restrict = [", `"private%d/**",`, "]", mentionsIt + "src-a.js.txt"},
		{"package.json", `{"dependencies": {`, `"package%d": "1.0.0",`, `"last": "1"}}`, "complete dep:"},
	}
}

// cost is what one run of a command took.
type cost struct {
	took   time.Duration
	memory int64
}

// growth runs each command on a file and on one ten times as large, with a piece on each line and with all on one.
func growth(t *trial) error {
	pieces := sized(t, 2000, 20)
	table := report.Table{{"File", "Command", "Layout", "Time", "Ten times", "Memory"}}
	var worstTime, worstMemory float64
	var slowest time.Duration
	for _, input := range growingInputs() {
		for _, layout := range [][2]string{{"lines", "\n"}, {"one line", " "}} {
			small, errSmall := t.costOf(input, pieces, layout[1])
			large, errLarge := t.costOf(input, 10*pieces, layout[1])
			if err := errors.Join(errSmall, errLarge); err != nil {
				return fmt.Errorf("%s of %s: %w", input.command, input.file, err)
			}
			inTime, inMemory := float64(large.took)/float64(small.took), float64(large.memory)/float64(small.memory)
			worstTime, worstMemory, slowest = max(worstTime, inTime), max(worstMemory, inMemory), max(slowest, large.took)
			table = append(table, []string{input.file + ": " + input.piece, input.command, layout[0], report.Time(small.took), fmt.Sprintf("%.1fx", inTime), fmt.Sprintf("%.1fx", inMemory)})
		}
	}
	fmt.Fprintln(t.Log, table)
	t.Say("[%d commands](../bench/internal/sections/growth.go) each get a file of %d pieces, such as functions, links or rules, and one of ten times as many, on separate lines and all on one.", len(growingInputs()), pieces)
	t.Say("From launch to exit with no daemon, the larger takes at most %.1f times the time and %.1f times the memory. The slowest takes %s.", worstTime, worstMemory, report.Time(slowest))
	return nil
}

// costOf returns the better of two runs, each in a new project.
func (t *trial) costOf(input growing, pieces int, separator string) (best cost, err error) {
	text := make([]string, pieces)
	for i := range text {
		text[i] = strings.ReplaceAll(input.piece, "%d", strconv.Itoa(i))
	}
	root, in := filepath.Join(t.Work, "checkouts", "growth"), t.install("growth")
	for range 2 {
		if err := errors.Join(t.empty(in), t.smallProject(root), os.WriteFile(filepath.Join(root, input.file), []byte(input.head+strings.Join(text, separator)+input.tail+"\n"), 0o644)); err != nil {
			return best, err
		}
		cmd := in.Command(t.ctx, strings.Fields(input.command)...)
		cmd.Dir = root
		run, err := measured(cmd, in.Home+".time")
		if err != nil {
			return best, err
		}
		if best.took == 0 || run.took < best.took {
			best = run
		}
	}
	return best, os.RemoveAll(root)
}

// smallProject makes a repository with one source file, and the prompts that the commands expand.
func (t *trial) smallProject(root string) error {
	files := map[string]string{"src/a.js": "export function a() {}", "prompts/uses.txt": "@refs:f1", "prompts/folder.txt": "@src/", "prompts/changes.txt": "@git:changes"}
	for _, path := range []string{"big.js", "big.c", "big.json", "src/a.js"} {
		files["prompts/of-"+strings.ReplaceAll(path, "/", "-")+".txt"] = "@" + path
	}
	err := os.RemoveAll(root)
	for path, text := range files {
		err = errors.Join(err, os.MkdirAll(filepath.Join(root, filepath.Dir(path)), 0o755), os.WriteFile(filepath.Join(root, path), []byte(text+"\n"), 0o644))
	}
	return errors.Join(err, clones.Import(t.ctx, root))
}

// measured runs a command under GNU time. The peak that Go reports for a child would include this process's own memory.
func measured(cmd *exec.Cmd, notes string) (c cost, err error) {
	if cmd.Path, err = exec.LookPath("time"); err != nil {
		return c, err
	}
	var said strings.Builder
	cmd.Args, cmd.Stderr = append([]string{"time", "--quiet", "--format=%M", "--output=" + notes, "timeout", "60"}, cmd.Args...), &said
	start := time.Now()
	err = cmd.Run()
	c.took = time.Since(start)
	// A command that finds nothing, or finds a fault, exits with 1.
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		return c, fmt.Errorf("%w: %.300s", err, &said)
	}
	kilobytes, err := os.ReadFile(notes)
	if err == nil {
		_, err = fmt.Sscan(string(kilobytes), &c.memory)
	}
	return c, err
}
