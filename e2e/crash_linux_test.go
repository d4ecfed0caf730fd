package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func recordOf(i int) string {
	return fmt.Sprintf(`{"paths": [%q], "action": "edited", "agent": "claude"}`, sourcePath(i))
}

// expectRecorded checks that the agent's files include those given.
func (c *client) expectRecorded(paths ...string) {
	c.t.Helper()
	c.expect("complete", `{"query": "", "provenance": {"agents": ["claude"]}, "limit": 1000}`, "items.*.path has "+encode(paths))
}

func TestFiftyKillsLoseNothing(t *testing.T) {
	t.Parallel()
	const files, kills, recordsPerKill = 1000, 50, 18
	w := newWorld(t)
	w.populate(files)
	random := rand.New(rand.NewPCG(1, 2))
	c := w.rpc("")
	var acknowledged []string
	for round := range kills {
		daemon := c.holder()
		// New work each round keeps the indexer writing, even once it has caught up.
		for i := range 20 {
			w.write(fmt.Sprintf("churn/%d.md", i), fmt.Sprintf("# Round %d\n%s", round, strings.Repeat("changing prose\n", 100)))
		}
		killed := make(chan error, 1)
		time.AfterFunc(time.Duration(random.IntN(120_000))*time.Microsecond, func() { killed <- syscall.Kill(daemon, syscall.SIGKILL) })
		for i := round * recordsPerKill; i < (round+1)*recordsPerKill; i++ {
			if reply := c.call("record", recordOf(i)); reply["error"] == nil {
				acknowledged = append(acknowledged, sourcePath(i))
			} else if err := check(reply, `message has ["may or may not"]`); err != nil {
				t.Fatal(err)
			}
			if i%6 == 0 {
				c.expectAnswers(random.IntN(files))
			}
		}
		must(t, <-killed)
		awaitEnd(t, daemon)
	}
	if lost := kills*recordsPerKill - len(acknowledged); lost > kills {
		t.Errorf("%d kills cost %d records", kills, lost)
	}
	c.expectRecorded(acknowledged...)
	c.expectIndexed()
	c.expect("search", `{"query": "Round 49", "mode": "find"}`, "files = 20")
}

func TestARecordOutlivesAnIdleConnectionsDaemon(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(10)
	c := w.rpc("")
	for i := range 10 {
		must(t, syscall.Kill(c.holder(), syscall.SIGKILL))
		c.expect("record", recordOf(i))
		c.expectRecorded(sourcePath(i))
	}
}

// filesUnder lists the regular files in the folders.
func filesUnder(t *testing.T, dirs ...string) []string {
	t.Helper()
	var files []string
	for _, dir := range dirs {
		must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files = append(files, path)
			}
			return err
		}))
	}
	if len(files) == 0 {
		t.Fatalf("nothing is in %v", dirs)
	}
	return files
}

func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content) // It never fails.
	return content
}

// damages are the ways to spoil a file's content. Nil deletes it.
var damages = map[string]func([]byte) []byte{
	"emptied":   func([]byte) []byte { return []byte{} },
	"truncated": func(content []byte) []byte { return content[:len(content)/2] },
	"noise":     func(content []byte) []byte { return noise(len(content)) },
	"noise within": func(content []byte) []byte {
		copy(content[len(content)/4:], noise(len(content)/2))
		return content
	},
	"deleted": func([]byte) []byte { return nil },
}

func damage(t *testing.T, file string, spoil func([]byte) []byte) {
	t.Helper()
	content, err := os.ReadFile(file)
	must(t, err)
	content = spoil(content)
	if content == nil {
		must(t, os.Remove(file))
	} else {
		must(t, os.WriteFile(file, content, 0o600))
	}
}

func TestEachDamagedCacheFileIsSurvived(t *testing.T) {
	t.Parallel()
	for name, spoil := range damages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.populate(30)
			w.run(`mentionls record --agent claude docs/guide.md && mentionls status --wait && mentionls stop && cp -a "$MENTIONLS_HOME" ../sound`)
			for _, file := range filesUnder(t, w.home+"/cache", w.home+"/run") {
				if t.Failed() {
					break
				}
				t.Log(strings.TrimPrefix(file, w.home))
				w.run(`rm -r "$MENTIONLS_HOME" && cp -a ../sound "$MENTIONLS_HOME"`)
				damage(t, file, spoil)
				c := w.rpc("")
				daemon := c.holder()
				c.expectAnswers(7)
				c.expectIndexed()
				c.expectRecorded("docs/guide.md")
				if c.holder() != daemon {
					t.Fatal("the daemon crashed")
				}
				c.close()
				w.run("mentionls stop")
			}
		})
	}
}

func TestACacheOfAnotherVersionIsRebuilt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(30)
	w.run(`mentionls status --wait && mentionls stop && cd "$MENTIONLS_HOME"/cache/*/index &&
		sed -i '1s/[0-9]\+/999/' filters words/version symbols/version`)
	c := w.rpc("")
	c.expectAnswers(7)
	c.expectIndexed()
	c.expect("status", `{}`, "roots.0.problems.length = 3", `roots.0.problems.0 has ["another version"]`)
}

func TestACacheDamagedWhileInUseIsRebuilt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(30)
	c := w.rpc("")
	c.expectIndexed()
	// Reading a mapped file past its new end faults.
	w.run(`find "$MENTIONLS_HOME/cache" -type f -exec truncate -c -s 0 {} +`)
	c.expect("search", `{"query": "bringing umbrellas"}`)
	c.expectAnswers(7)
	c.expectIndexed()
	// A fault on one of Bleve's own goroutines cannot be caught. It may cost one daemon, and no more.
	w.run(`mentionls stop && cd "$MENTIONLS_HOME/logs" && rm crash.log && test $(grep -c 'daemon started' mentionls.log) -le 2`)
}

func TestDamagedHistoryIsSetAside(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.populate(3)
	w.run("mentionls record --agent claude docs/guide.md && mentionls stop")
	garbage := append(noise(300), '\n')
	for _, file := range filesUnder(t, w.home+"/history") {
		if !strings.HasSuffix(file, "lock") {
			damage(t, file, func([]byte) []byte { return garbage })
		}
	}
	c := w.rpc("")
	c.expect("record", recordOf(1))
	c.expectRecorded(sourcePath(1))
	c.expect("status", `{}`, `roots.0.problems.0 has ["history"]`)
	for _, file := range filesUnder(t, w.home+"/history") {
		if content, _ := os.ReadFile(file); bytes.Equal(content, garbage) {
			return
		}
	}
	t.Error("no copy of the damaged history is left")
}

func TestAFullDiskIsDoneWithout(t *testing.T) {
	t.Parallel()
	// In units of 1,024 bytes: no file can grow at all, or only the small ones can.
	for _, limit := range []int{0, 40} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.populate(1000)
			w.run("mentionls record --agent claude docs/guide.md && mentionls stop")
			must(t, os.RemoveAll(w.home+"/cache"))
			c := w.serve(fmt.Sprintf("ulimit -f %d && exec mentionls rpc", limit))
			daemon := c.holder()
			c.expect("status", `{}`, `roots.0.problems.length >= 1`)
			c.expectAnswers(7)
			acknowledged := []string{"docs/guide.md"}
			for i := 0; c.call("record", recordOf(i))["error"] == nil; i++ {
				acknowledged = append(acknowledged, sourcePath(i))
				if len(acknowledged) == 1000 {
					t.Fatal("the disk never filled")
				}
			}
			if c.holder() != daemon {
				t.Error("the daemon crashed")
			}
			c.close()
			w.run("mentionls stop")

			roomy := w.rpc("")
			roomy.expect("record", recordOf(999))
			roomy.expectRecorded(append(acknowledged, sourcePath(999))...)
			roomy.expectIndexed()
		})
	}
}

func TestTheCacheOfARootThatIsGoneIsRemoved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("../old/a.txt", "words")
	w.run("cd ../old && mentionls record a.txt && mentionls status --wait && mentionls stop")
	cached, history := filesUnder(t, w.home+"/cache"), filesUnder(t, w.home+"/history")
	w.run("rm -r ../old && mentionls status --wait && mentionls stop")
	for _, file := range cached {
		if _, err := os.Stat(file); err == nil {
			t.Errorf("%s is left", file)
		}
	}
	for _, file := range history {
		_, err := os.Stat(file)
		must(t, err)
	}
}
