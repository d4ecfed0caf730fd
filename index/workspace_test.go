package index

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/waittest"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "dev", "GIT_AUTHOR_EMAIL": "dev@example.com", "GIT_COMMITTER_NAME": "dev", "GIT_COMMITTER_EMAIL": "dev@example.com",
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	goleak.VerifyTestMain(m, goleak.IgnoreCurrent())
}

func newRoot(t *testing.T) string {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.Mkdir(filepath.Join(parent, "root"), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(parent, "root")
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func open(t *testing.T, options Options) *Workspace {
	t.Helper()
	w := Open(options)
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	return w
}

func current(t *testing.T, w *Workspace) *Snapshot {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), waittest.Timeout)
	defer cancel()
	s, err := w.Snapshot(ctx, CurrentContent)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func awaitContent(t *testing.T, w *Workspace) error {
	ctx, cancel := context.WithTimeout(t.Context(), waittest.Timeout)
	defer cancel()
	return current(t, w).AwaitIndexed(ctx)
}

// dump describes all that a workspace holds: its entries, its listed folders, and the files that a search finds.
func dump(t *testing.T, w *Workspace) []string {
	t.Helper()
	s := current(t, w)
	lines := slices.Collect(s.table.Folders(""))
	for path, flags := range s.table.Below("") {
		lines = append(lines, fmt.Sprintf("%s %04b", path, flags))
	}
	found, err := s.Search(t.Context(), capabilities.SearchParams{Mode: capabilities.ModeFind, Query: "needle"})
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range found.Result.Groups {
		lines = append(lines, fmt.Sprintf("%s has %d", group.Path, len(group.Hits)))
	}
	slices.Sort(lines)
	return lines
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomOperation(r *rand.Rand) string {
	path := func() string {
		segments := make([]string, pick(r, 1, 1, 2, 2, 3))
		for i := range segments {
			segments[i] = pick(r, "a", "a", "b", "b", "c.log", "node_modules")
		}
		return strings.Join(segments, "/")
	}
	folder := pick(r, ".", ".", path())
	write := fmt.Sprintf("p=%s; mkdir -p $(dirname $p); test -p $p || echo %s >> $p", path(), pick(r, "needle", "hay"))
	return pick(r, write, write, write, write,
		"mkdir -p "+path(),
		"rm -rf "+path(),
		fmt.Sprintf("p=%s; rm -rf $p; mkdir $p; echo needle > $p/b", path()),
		fmt.Sprintf("mv -T %s %s", path(), path()),
		fmt.Sprintf("mv -T %s %s", path(), path()),
		fmt.Sprintf("rm -rf ../away; mv %s ../away", path()),
		"mv -T ../away "+path(),
		fmt.Sprintf("ln -sT %s %s", pick(r, "a", ".", "gone"), path()),
		"mkfifo "+path(),
		fmt.Sprintf("echo '%s' > %s/%s", pick(r, "*.log", "a/", "/b", "!c.log", "!a", ""), folder, pick(r, ".gitignore", ".gitignore", ".ignore")),
		fmt.Sprintf("rm %s/%s", folder, pick(r, ".gitignore", ".ignore")),
		"git init -q "+folder,
		fmt.Sprintf("rm -rf %s/.git", folder),
		fmt.Sprintf("test -d .git && git add -f %s", path()),
		fmt.Sprintf("test -d .git && git rm -rqf --cached %s", path()),
		fmt.Sprintf("echo '%s' > .git/info/exclude", pick(r, "b", "*.log", "")),
	)
}

func TestUpdatedIndexEqualsFreshOne(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, root := rand.New(rand.NewPCG(seed, 7)), newRoot(t)
			live := open(t, Options{Root: root, Poll: seed%3 == 2})
			var history []string
			for range 40 {
				var script string
				for range pick(r, 1, 1, 3, 8) {
					// Many operations make no sense where they land, and fail.
					script += "(" + randomOperation(r) + ") 2>/dev/null || true\n"
				}
				history = append(history, script)
				shell(t, root, script)
				fresh := open(t, Options{Root: root, OneShot: true})
				if got, want := dump(t, live), dump(t, fresh); !slices.Equal(got, want) {
					t.Fatalf("after\n%s\n got %q\nwant %q", strings.Join(history, "--\n"), got, want)
				}
			}
		})
	}
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	names := []string{"a", "ab", "B", "x.log", "a b", "#n", "!n", "[a]", "a-1", "é"}
	// Left out: a pattern such as "/a**/b", where git has let the stars cross folders against its own manual.
	parts := append([]string{"*", "*", "**", "?", "??", "*.log", "a*", "*b", "[ab]", "[!a]*", "[a-c]?", "[[:upper:]]", "[]a]", "[", `\#n`, `\!n`, `\[a]`, `a\ b`, "?**", "{a,B}"}, names...)
	root := newRoot(t)
	shell(t, root, "git init -q")
	folders := []string{""}
	for range 150 {
		path := paths.Join(pick(r, folders...), pick(r, names...))
		if r.IntN(3) == 0 && strings.Count(path, "/") < 3 && os.Mkdir(filepath.Join(root, path), 0o755) == nil {
			folders = append(folders, path)
		} else {
			_ = os.WriteFile(filepath.Join(root, path), nil, 0o644) // it may be a folder already
		}
	}
	for range 120 {
		written := map[string]string{}
		for _, file := range []string{".git/info/exclude", ".gitignore", paths.Join(folders[1], ".gitignore")} {
			for range r.IntN(4) {
				segments := make([]string, pick(r, 1, 1, 2, 3))
				for i := range segments {
					segments[i] = pick(r, parts...)
				}
				written[file] += pick(r, "", "", "!") + pick(r, "", "", "/") + strings.Join(segments, "/") + pick(r, "", "", "/") + pick(r, "\n", "\n", "  \n", "\r\n")
			}
			if err := os.WriteFile(filepath.Join(root, file), []byte(written[file]), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		w := open(t, Options{Root: root, OneShot: true})
		ours, all := map[string]bool{}, ""
		for path, flags := range current(t, w).table.Below("") {
			all += path + "\x00"
			if flags&paths.Ignored != 0 {
				ours[path] = true
			}
		}
		check := exec.Command("git", "check-ignore", "-z", "--stdin")
		check.Dir, check.Stdin = root, strings.NewReader(all)
		out, err := check.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
			t.Fatal(err)
		}
		theirs := slices.Sorted(strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }))
		if got := slices.Sorted(maps.Keys(ours)); !slices.Equal(got, theirs) {
			t.Fatalf("under %q\n got %q\nwant %q", written, got, theirs)
		}
	}
}

func TestRootInsideAWorkTree(t *testing.T) {
	top := newRoot(t)
	shell(t, top, `git init -q; mkdir -p pkg/out dist; printf '/pkg/out\n*.log\ndist\n' > .gitignore; touch pkg/{a.log,kept.log,b.go} dist/c.log; git add -f pkg/kept.log`)
	for root, want := range map[string][]string{
		"pkg":  {"", "a.log 1000", "b.go 0000", "kept.log 0000", "out 1001"},
		"dist": {"", "c.log 0000"},
	} {
		if got := dump(t, open(t, Options{Root: filepath.Join(top, root)})); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", root, got, want)
		}
	}
}

func TestRootMadeAgainUnderAProcessThatStandsInIt(t *testing.T) {
	root := newRoot(t)
	t.Chdir(root)
	w := open(t, Options{Root: root})
	current(t, w)
	for i := range 3 {
		shell(t, filepath.Dir(root), "rm -r root")
		if i == 0 {
			if got := dump(t, w); len(got) != 0 || len(w.Status().Problems) == 0 {
				t.Errorf("a deleted root holds %q, and has no problem", got)
			}
		}
		shell(t, filepath.Dir(root), fmt.Sprintf("mkdir root; touch root/%d", i))
		if got, want := dump(t, w), []string{"", fmt.Sprintf("%d 0000", i)}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestClosedWorkspaceSaysSo(t *testing.T) {
	for _, poll := range []bool{false, true} {
		w := open(t, Options{Root: newRoot(t), Poll: poll})
		if err := errors.Join(w.Close(), w.Close()); err != nil {
			t.Fatal(err)
		}
		// Go chooses at random among the channels that closing has made ready.
		for range 100 {
			if _, err := w.Snapshot(context.Background(), CurrentPaths); !errors.Is(err, ErrClosed) {
				t.Fatalf("polling %t: got %v", poll, err)
			}
		}
	}
}

func TestAWaitThatClosingCutsShortSaysSo(t *testing.T) {
	// This workspace indexes nothing until somebody waits.
	w := open(t, Options{Root: newRoot(t), CacheDir: t.TempDir(), OneShot: true})
	s := current(t, w)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if err := s.AwaitIndexed(t.Context()); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v, with the content at %+v", err, w.Status().Content)
	}
}

func TestARestartReadsNoFileAgain(t *testing.T) {
	options := Options{Root: newRoot(t), CacheDir: t.TempDir()}
	shell(t, options.Root, "mkdir src; echo 'package a' > src/a.go; echo notes > notes.txt")
	// A file that is read has its filter appended.
	storedAfterRun := func() int64 {
		w := open(t, options)
		current(t, w)
		err := errors.Join(awaitContent(t, w), w.Close())
		info, other := os.Stat(filepath.Join(options.CacheDir, "filters"))
		if err = errors.Join(err, other); err != nil {
			t.Fatal(err)
		}
		return info.Size()
	}
	first := storedAfterRun()
	if second := storedAfterRun(); second != first {
		t.Errorf("the filters grew from %d to %d bytes with nothing changed", first, second)
	}
	shell(t, options.Root, "echo other > notes.txt")
	if third := storedAfterRun(); third <= first {
		t.Error("a file that changed between two runs was not read")
	}
}

func TestASizeFollowsItsFile(t *testing.T) {
	for _, poll := range []bool{false, true} {
		root := newRoot(t)
		shell(t, root, "echo 123 > a.txt")
		w := open(t, Options{Root: root, CacheDir: t.TempDir(), Poll: poll})
		for want := int64(4); want < 20; want += 4 {
			s, err := w.Snapshot(t.Context(), CurrentPaths)
			if err != nil {
				t.Fatal(err)
			}
			entry, err := s.Lookup("a.txt")
			before, _ := entry.Size()
			err = errors.Join(err, awaitContent(t, w))
			if after, _ := entry.Size(); err != nil || before != want || after != want {
				t.Fatalf("polling %t: the size is %d, and %d once indexed, want %d (%v)", poll, before, after, want, err)
			}
			shell(t, root, "echo 123 >> a.txt")
		}
	}
}

func TestAWideFolderIsAmendedToWhatAListingGives(t *testing.T) {
	root := t.TempDir()
	write := func(name string) {
		if err := os.WriteFile(filepath.Join(root, name), []byte("*.log\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 1100 {
		write(fmt.Sprint("file", i))
	}
	write(".gitignore")
	listing := func(w *Workspace) (all []string) {
		s, err := w.Snapshot(t.Context(), CurrentPaths)
		if err != nil {
			t.Fatal(err)
		}
		for e := range s.Walk("", false) {
			all = append(all, fmt.Sprint(e.Path, e.Folder, e.Ignored))
		}
		return all
	}
	w := Open(Options{Root: root})
	defer w.Close()
	listing(w)
	write("added")
	write("ignored.log")
	waittest.Remove(t, filepath.Join(root, "file7"))
	if err := os.Rename(filepath.Join(root, "file8"), filepath.Join(root, "file9")); err != nil {
		t.Fatal(err)
	}
	fresh := Open(Options{Root: root, OneShot: true})
	defer fresh.Close()
	if got, want := listing(w), listing(fresh); !slices.Equal(got, want) || len(want) != 1101 {
		t.Errorf("the amended listing has %d entries, and a fresh one %d", len(got), len(want))
	}
}

func TestRescansBackOffWhenIdle(t *testing.T) {
	for _, c := range []struct{ quiet, scan, want time.Duration }{
		{0, 10 * time.Millisecond, 2 * time.Second}, {5 * time.Second, 10 * time.Millisecond, 5 * time.Second},
		{time.Hour, 10 * time.Millisecond, 10 * time.Second}, {time.Hour, time.Microsecond, 2 * time.Second}, {time.Hour, time.Second, 5 * time.Minute},
	} {
		if got := idlePause(c.quiet, c.scan); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
