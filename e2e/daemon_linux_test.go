package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestSixteenClientsStartOneDaemon(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(200)
	clients := make([]*client, 16)
	for i := range clients {
		clients[i] = w.serve("read; exec mentionls rpc")
	}
	answers := make([]string, len(clients))
	var asking sync.WaitGroup
	for i, c := range clients {
		asking.Go(func() {
			fmt.Fprintln(c.in, "go")
			result, err := c.try("complete", `{"query": "unit1"}`)
			answers[i] = fmt.Sprint(result["items"], err)
		})
	}
	asking.Wait()
	for i, c := range clients {
		if answers[i] != answers[0] || !strings.Contains(answers[i], sourcePath(1)) {
			t.Errorf("client %d got %.300s", i, answers[i])
		}
		if holder, daemons := c.holder(), w.daemons(); !slices.Equal(daemons, []int{holder}) {
			t.Errorf("client %d is served by %d, and the daemons are %v", i, holder, daemons)
		}
	}
	if starts := w.run(`grep -c 'daemon started' "$MENTIONLS_HOME/logs/mentionls.log"`); starts != "1\n" {
		t.Errorf("daemons started: %s", starts)
	}
}

func TestSixteenClientsEachSeeTheirOwnChanges(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(200)
	var typing sync.WaitGroup
	for i := range 16 {
		c := w.rpc("")
		typing.Go(func() {
			for round := 0; round < 20 && !t.Failed(); round++ {
				if err := createAndComplete(c, w.root, fmt.Sprintf("client%d/round%d/made_%d_%d.txt", i, round, i, round)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	typing.Wait()
	w.rpc("").expect("status", `{}`, "roots.0.files = 201")
}

// createAndComplete makes a file in a new folder, types its name a key at a time, and removes the folder.
func createAndComplete(c *client, root, path string) error {
	dir, name := filepath.Split(filepath.Join(root, path))
	err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(dir+name, []byte("words"), 0o644))
	for typed := 1; typed <= len(name) && err == nil; typed++ {
		expectation := "error absent"
		if typed == len(name) {
			expectation = "items.0.path = " + encode(path)
		}
		var result map[string]any
		if result, err = c.try("complete", fmt.Sprintf(`{"query": %q, "limit": 5}`, name[:typed])); err == nil {
			err = check(result, expectation)
		}
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func TestTheDaemonKeepsNothingOfItsStarter(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("main.go", "")
	// cat ends only when every copy of its pipe is closed.
	w.run("MENTIONLS_HOME=../home/mentionls GIT_DIR=/nowhere mentionls complete main 2>&1 7>&1 | cat")
	daemons := w.daemons()
	if len(daemons) != 1 || w.rpc("").holder() != daemons[0] {
		t.Fatalf("the daemons are %v", daemons)
	}
	dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", daemons[0]))
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", daemons[0]))
	if dir != "/" || strings.Contains(string(environment), "GIT_DIR") {
		t.Errorf("the daemon runs in %s with %q", dir, environment)
	}
}

func TestEverythingStoredIsPrivate(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	w.run("umask 0 && mentionls record docs/guide.md && mentionls status --wait")
	for _, place := range []string{"cache", "history", "logs", "run"} {
		must(t, filepath.WalkDir(filepath.Join(w.home, place), func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			// The index replaces its files as it merges them.
			if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			return nil
		}))
	}
}

func TestStopEndsEveryBuildAndClientsCarryOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	w.run("mkdir ../same ../other && cp $(type -p mentionls) ../same && cp ../same/mentionls ../other && echo more >> ../other/mentionls")
	first, same, other := w.rpc(""), w.serve("exec ../same/mentionls rpc"), w.serve("exec ../other/mentionls rpc")
	holders := []int{first.holder(), same.holder(), other.holder()}
	if holders[0] != holders[1] || holders[0] == holders[2] || len(w.daemons()) != 2 {
		t.Fatalf("a build, its copy and another build are served by %v", holders)
	}
	other.expectAnswers(1)
	w.run("mentionls stop")
	if slices.ContainsFunc(holders, alive) || len(w.daemons()) > 0 {
		t.Errorf("of %v, these are left: %v", holders, w.daemons())
	}
	first.expect("record", `{"paths": ["docs/guide.md"], "action": "used"}`)
	first.expectAnswers(2)
	// After an upgrade a client joins the new build's daemon, and so keeps the index from nobody.
	w.run("rm ../other/mentionls && cp ../same/mentionls ../other")
	other.expectAnswers(2)
	if other.holder() != first.holder() {
		t.Error("the replaced build is not served by the new one's daemon")
	}
}

func TestANewBuildTakesOverTheIndex(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	w.run("for build in second third; do mkdir ../$build; cp $(type -p mentionls) ../$build; echo $build >> ../$build/mentionls; done")
	w.run("mentionls status --wait")
	unused := w.daemons()[0]
	second := w.serve("exec ../second/mentionls rpc")
	inUse := second.holder()
	awaitEnd(t, unused)
	second.expectIndexed()

	third := w.serve("exec ../third/mentionls rpc")
	third.expectAnswers(1)
	if second.holder() != inUse {
		t.Error("a daemon was ended under its client")
	}
	second.close()
	awaitEnd(t, inUse)
	third.expectIndexed()
}

func TestALongHomeStillHasADaemon(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	w.setenv("MENTIONLS_HOME=" + w.home + "/" + strings.Repeat("long", 50))
	c := w.rpc("")
	c.expectAnswers(1)
	if holder := c.holder(); !slices.Equal(w.daemons(), []int{holder}) {
		t.Errorf("served by %d, and the daemons are %v", holder, w.daemons())
	}
}

func TestWithoutAUsableHomeAClientServesItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	// A file in the way stops root too, which a mode would not.
	w.write("../home/mentionls", "")
	c := w.rpc("")
	c.expectAnswers(1)
	status := c.expect("status", `{}`, `roots.0.problems.length >= 1`)
	if int(status["pid"].(float64)) != c.cmd.Process.Pid {
		t.Errorf("served by %v", status["pid"])
	}
	if refused := c.call("record", `{"paths": ["docs/guide.md"], "action": "used"}`); refused["error"] == nil {
		t.Error("a record that is on no disk was acknowledged")
	}
}

func TestASuspendedDaemonIsDoneWithout(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	daemon := w.rpc("").holder()
	must(t, syscall.Kill(daemon, syscall.SIGSTOP))
	defer func() { must(t, syscall.Kill(daemon, syscall.SIGCONT)) }()
	if got := w.run("mentionls complete guide --limit 1"); got != "docs/guide.md\n" {
		t.Errorf("got %q", got)
	}
}

func TestADaemonWhoseHomeIsRemovedEnds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	c := w.rpc("")
	c.expectIndexed()
	daemon := c.holder()
	must(t, os.Rename(w.home, w.home+".old"))
	awaitEnd(t, daemon)
	c.expectIndexed()
}

func TestAStuckClientHoldsUpNoOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(200)
	w.write("big.txt", strings.Repeat("a line of a large file\n", 40_000))
	good := w.rpc("")
	daemon := good.holder()

	// One never reads its replies, one is suspended with replies on the way, and some vanish mid-request.
	deaf, suspended := w.rpc(""), w.rpc("")
	for _, c := range []*client{deaf, suspended} {
		c.holder()
		for range 60 {
			must(t, c.send("read", `{"path": "big.txt"}`))
		}
		_, err := c.lines.Peek(1)
		must(t, err)
		defer c.kill()
	}
	must(t, suspended.cmd.Process.Signal(syscall.SIGSTOP))
	for i := range 10 {
		vanishing := w.rpc("")
		vanishing.holder()
		must(t, vanishing.send("search", `{"query": "ordinary words"}`))
		vanishing.kill()
		w.write(fmt.Sprintf("new%d.txt", i), "")
		good.expect("complete", fmt.Sprintf(`{"query": "new%d.txt"}`, i), fmt.Sprintf(`items.0.path = "new%d.txt"`, i))
		good.expect("record", `{"paths": ["big.txt"], "action": "used"}`)
	}
	good.expectIndexed()
	if good.holder() != daemon {
		t.Error("the daemon did not survive")
	}
	w.run("mentionls stop")
}

func TestSuggestAnswersBeforeBleveIsInitialised(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	w.run(`mkdir "odd dir" && touch "odd dir/guide é.md" "$(printf 'bell\a.md')" && mentionls status`)
	w.run(`export CLAUDE_PROJECT_DIR=$PWD
		for input in '{"query": "guide"}' '{"query": ""}' '{"query": "odd", "cwd": "x"}' '{"query": "bell"}' '{"query": "../x"}' '{"query": 1}' $'\xef\xbb\xbf{"query": "guide"}'; do
			diff <(mentionls suggest <<<"$input" 2>&1; echo $?) <(mentionls suggest --root "$PWD" <<<"$input" 2>&1; echo $?) || exit
		done
		GODEBUG=inittrace=1 mentionls suggest <<<'{"query": "guide"}' >../out 2>../trace
		grep -q guide.md ../out && grep -q '^init ' ../trace && ! grep index/scorch ../trace`)
}
