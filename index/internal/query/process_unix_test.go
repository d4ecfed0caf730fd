//go:build unix

package query

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/waittest"
)

// childVariable tells a test that it runs in a process of its own, and passes it a value.
const childVariable = "SEARCH_TEST_CHILD"

func child(t *testing.T, value string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childVariable+"="+value)
	return cmd
}

func manyFiles(round int) map[string]string {
	files := project()
	for i := range 30 {
		files[fmt.Sprintf("many/%d.go", i)] = fmt.Sprintf("package p\n\nfunc renew%d() { lock(%d) }\n", i, round*(i%3))
	}
	return files
}

// beVictim indexes until it is killed, and writes a line at each step.
func beVictim(t *testing.T, root, cacheDir string) {
	w := &workspace{t: t, root: root, files: manyFiles(0)}
	w.options = indexer.Options{Disk: disk.New(root, disk.Options{}), CacheDir: cacheDir, OnChange: func() { fmt.Println("step") }}
	w.open()
	for round := 0; ; round++ {
		w.wait().write("many/0.go", fmt.Sprintf("package p\n\nfunc renewAgain%d() {}\n", round))
	}
}

func TestKilledAtAnyMoment(t *testing.T) {
	if root, cacheDir, ok := strings.Cut(os.Getenv(childVariable), "\n"); ok {
		beVictim(t, root, cacheDir)
	}
	w := newWorkspace(t, nil)
	for round := range 12 {
		check(w.Close())
		for path, text := range manyFiles(round) {
			w.writeQuietly(path, text)
		}
		victim := child(t, w.root+"\n"+w.options.CacheDir)
		steps := bufio.NewScanner(must(victim.StdoutPipe()))
		check(victim.Start())
		for range 1 + round {
			if !steps.Scan() || steps.Text() != "step" {
				t.Errorf("the process failed on its own: %s", steps.Text())
			}
		}
		check(victim.Process.Kill())
		_ = victim.Wait() // it reports the kill

		w.open()
		fresh := w.second(t.TempDir()).wait()
		if got, want := w.wait().answers(), fresh.answers(); !reflect.DeepEqual(got, want) {
			t.Fatalf("round %d:\n got %+v\nwant %+v", round, got, want)
		}
		check(fresh.Close())
	}
}

// limitFileSize makes writes past a size fail, as they do on a full disk.
func limitFileSize(t *testing.T) (lift func()) {
	var before syscall.Rlimit
	check(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	signal.Ignore(syscall.SIGXFSZ)
	lift = func() { check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before)) }
	t.Cleanup(lift)
	check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 128 << 10, Max: before.Max}))
	return lift
}

func TestFullDisk(t *testing.T) {
	if os.Getenv(childVariable) == "" { // the limit holds for a whole process
		if output, err := child(t, "limited").CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	var words strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&words, "w%x ", uint32(i)*2654435761)
	}
	files := project()
	files["words.txt"] = words.String()
	changed := make(chan struct{}, 1)
	w := newWorkspace(t, files, notify(changed))
	lift := limitFileSize(t)
	for w.wait(); !w.Status().Progress.Unavailable; {
		waittest.Receive(t, changed)
	}
	w.expectProblem("the disk may be full")
	expect(t, "def", placesOf(w.search("def", "RenewLease")), "lease/store.go:6")
	lift()
	expect(t, "with room again", w.wait().leads("kubernetes"), "docs/guide.md")
	expect(t, "problems", w.Status().Problems)
}
