package windows

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/client"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// project is a folder with one file, and a client of the daemon on it.
type project struct {
	*client.Client
	t    *testing.T
	root string
}

func newProject(t *testing.T) *project {
	p := &project{t: t, root: t.TempDir()}
	t.Setenv("MENTIONLS_HOME", t.TempDir())
	p.write("src/core.py", "def one():\r\n    pass\r\n")
	p.Client = must(client.Start("mentionls", "--root", p.root))
	t.Cleanup(func() {
		if err := errors.Join(p.Close(), exec.Command("mentionls", "stop").Run()); err != nil {
			t.Error(err)
		}
	})
	return p
}

func (p *project) write(path, text string) {
	name := filepath.Join(p.root, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) status() capabilities.StatusResult {
	return must(p.Status(p.t.Context(), capabilities.StatusParams{}))
}

func (p *project) completes(path string) bool {
	items := must(p.Complete(p.t.Context(), capabilities.CompleteParams{Query: filepath.Base(path)})).Items
	return slices.ContainsFunc(items, func(item capabilities.Item) bool { return item.Path == path })
}

func (p *project) finds(text string) int {
	return must(p.Search(p.t.Context(), capabilities.SearchParams{Query: text, Mode: capabilities.ModeFind})).Total
}

func TestClientsShareADaemonAndOutliveIt(t *testing.T) {
	p := newProject(t)
	first := p.status().PID
	var other capabilities.StatusResult
	if err := json.Unmarshal(must(exec.Command("mentionls", "status", "--wait", "--json", "--root", p.root).Output()), &other); err != nil || other.PID != first {
		t.Fatalf("two clients are served by %d and %d: %v", first, other.PID, err)
	}
	if err := must(os.FindProcess(first)).Kill(); err != nil {
		t.Fatal(err)
	}
	if now := p.status(); now.PID == first || now.Roots[0].Content.State != capabilities.Fresh {
		t.Errorf("after a crash: %+v", now)
	}
}

// shows fails unless a change shows in the very next answer. Wine alone gets time for that,
// since its server passes an event on only after the call that caused it has returned.
func (p *project) shows(what string, condition func() bool) {
	p.t.Helper()
	if syscall.NewLazyDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		waittest.Until(p.t, what, condition)
	} else if !condition() {
		p.t.Fatalf("the next answer lacks %s", what)
	}
}

func TestFileEventsKeepUp(t *testing.T) {
	p := newProject(t)
	p.status()
	// Wine reports changes only in the root, and in folders that it saw being made.
	p.write("made/a.txt", "")
	p.shows("a new folder", func() bool { return p.completes("made/a.txt") })
	for i := range 30 {
		dir := fmt.Sprintf("made/d%d", i)
		file := dir + "/deep/é new.txt"
		p.write(file, "first")
		p.shows("the new "+file, func() bool { return p.completes(file) })
		p.write(file, fmt.Sprint("needle", i))
		p.shows("the write to "+file, func() bool { return p.finds("needle") == 1 })
		p.status() // Windows renames no folder while a file in it is being read.
		if err := robustio.Rename(filepath.Join(p.root, dir), filepath.Join(p.root, "moved")); err != nil {
			t.Fatal(err)
		}
		p.shows("the rename of "+dir, func() bool { return p.completes("moved/deep/é new.txt") && !p.completes(file) })
		waittest.Remove(t, filepath.Join(p.root, "moved"))
		p.shows("the removal of "+dir, func() bool { return p.finds("needle") == 0 })
	}
	if root := p.status().Roots[0]; root.Watch != "events" {
		t.Errorf("changes are found by %s: %q", root.Watch, root.Problems)
	}
}

func TestEverySpellingOfAPathResolves(t *testing.T) {
	p := newProject(t)
	file := filepath.Join(p.root, "src", "core.py")
	for _, reference := range []string{
		file + ":2", "@" + file + "#L2", filepath.ToSlash(file) + ":2", strings.ToLower(file[:1]) + file[1:] + ":2", strings.ToUpper(p.root) + `\src\core.py:2`,
		`src\core.py:2`, `File "` + file + `", line 2, in one`, "file:///" + filepath.ToSlash(file) + "#L2", file + "(2,5)",
	} {
		found, err := p.Resolve(t.Context(), capabilities.ResolveParams{Reference: reference})
		if err != nil || found.Item == nil || found.Item.Path != "src/core.py" || found.Range == nil || found.Range.StartLine != 2 {
			t.Errorf("%s: got %+v, %v", reference, found, err)
		}
		output, err := exec.Command("mentionls", "resolve", "--root", p.root, reference).CombinedOutput()
		if err != nil || !strings.Contains(string(output), "core.py") {
			t.Errorf("%s: the command printed %q, %v", reference, output, err)
		}
	}
}

func TestNoSpellingOfASecretIsRead(t *testing.T) {
	p := newProject(t)
	p.write(".env", "KEY=sesame\r\n")
	p.write("src/id_rsa", "sesame")
	p.write(".git/config", "sesame")
	for _, path := range []string{`src\id_rsa`, `.git\config`, "src/id_rsa.", ".git./config", ".env", ".ENV", ".env.", ".env ", ".env::$DATA", `src\..\.env`,
		shortName(filepath.Join(p.root, ".env")), filepath.Join(p.root, ".env"), `C:\windows\win.ini`, "NUL"} {
		if read, err := p.Read(t.Context(), capabilities.ReadParams{Path: path}); err == nil && read.Present {
			t.Errorf("%s was read: %+v", path, read)
		}
	}
}

// shortName returns a file's name in the form of eight letters and three.
func shortName(abs string) string {
	buffer := make([]uint16, 1024)
	must(syscall.GetShortPathName(must(syscall.UTF16PtrFromString(abs)), &buffer[0], uint32(len(buffer))))
	return filepath.Base(syscall.UTF16ToString(buffer))
}
