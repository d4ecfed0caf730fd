package sections

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
)

// patterns are rare and common literals, then rare and common patterns.
func patterns() []string {
	return []string{
		"sched_cfs_period_timer", "try_to_wake_up", "out of memory", "copy_from_user", "spin_lock_irqsave", "EXPORT_SYMBOL_GPL",
		`futex_(wait|wake)\(`, `SYSCALL_DEFINE[0-6]\(`, `k[mz]alloc\(.*GFP_ATOMIC`, `TODO|FIXME`, `^static int \w+_init\(void\)`,
	}
}

func search(t *trial) error {
	t.Method = "`mention/search` over `rpc` on the indexed Linux tree, for the first page and its counts, the median of five, by turns with the last release. ripgrep runs with\n" +
		"`--count --ignore-case`, the better of two. Apart from the timing, all of `find`'s pages are compared with ripgrep's lines; of a file that is\n" +
		"capped at 50 hits, those must be ripgrep's first 50. `q` gets names and questions, and `sym` whole and shortened names."
	tree, s, err := t.warmLinux()
	if err != nil {
		return err
	}
	released, _, err := t.warm(t.release("linux"), tree)
	if err != nil {
		return err
	}
	table := report.Table{{"Pattern", "Lines", "mentionls", "ripgrep", "Faster by"}}
	var inFind, inRelease, inRipgrep times
	least := math.Inf(1)
	for _, pattern := range patterns() {
		lines, err := t.sameLines(s, tree, pattern)
		if err != nil {
			return err
		}
		found, before, err := byTurns(s, released, "mention/search", product.Params{"mode": "find", "query": pattern})
		if err != nil {
			return err
		}
		scanned, err := t.timeRipgrep(tree, pattern)
		if err != nil {
			return err
		}
		inRelease = append(inRelease, before)
		ratio := float64(scanned) / float64(found)
		inFind, inRipgrep, least = append(inFind, found), append(inRipgrep, scanned), min(least, ratio)
		table = append(table, []string{"`" + pattern + "`", strconv.Itoa(lines), report.Time(found), report.Time(scanned), fmt.Sprintf("%.1fx", ratio)})
	}
	ripgrep := report.Bar{Name: "ripgrep", Took: inRipgrep.geometricMean()}
	t.Faster("`find`, geometric mean", inFind.geometricMean(), ripgrep, 20)
	t.NoSlower("`find`, geometric mean", inFind.geometricMean(), report.Bar{Name: releaseName, Took: inRelease.geometricMean()})
	t.Check("`find`, at its worst", "never slower", fmt.Sprintf("%.1fx", least), "", least >= 1)
	t.Plot("Finding text, geometric mean", inFind.geometricMean(), ripgrep)
	t.Tables = append(t.Tables, table)
	return t.rankedSearch(s, released)
}

func (s times) geometricMean() time.Duration {
	var sum float64
	for _, d := range s {
		sum += math.Log(float64(d))
	}
	return time.Duration(math.Exp(sum / float64(len(s))))
}

func ask(s *product.Server, params product.Params) (capabilities.SearchResult, time.Duration, error) {
	return product.Call[capabilities.SearchResult](s, "mention/search", params)
}

// byTurns sends one request to two servers by turns, five times, and returns the median time of each.
func byTurns(a, b *product.Server, method string, params product.Params) (inA, inB time.Duration, err error) {
	var ofB times
	ofA, err := repeat(5, func(int) (time.Duration, error) {
		_, tookA, errA := product.Call[struct{}](a, method, params)
		_, tookB, errB := product.Call[struct{}](b, method, params)
		ofB = append(ofB, tookB)
		return tookA, errors.Join(errA, errB)
	})
	return ofA.median(), ofB.median(), err
}

func (t *trial) timeRipgrep(tree trees.Tree, pattern string) (time.Duration, error) {
	sample, err := repeat(2, func(int) (time.Duration, error) {
		_, took, err := peers.Run(peers.Ripgrep(t.ctx, tree.Root, "--ignore-case", "--count", "--regexp", pattern, "."))
		return took, err
	})
	return slices.Min(sample), err
}

// sameLines returns how many lines ripgrep finds, and fails unless mentionls finds the same.
func (t *trial) sameLines(s *product.Server, tree trees.Tree, pattern string) (int, error) {
	output, _, err := peers.Run(peers.Ripgrep(t.ctx, tree.Root, "--ignore-case", "--crlf", "--line-number", "--null", "--regexp", pattern, "."))
	if err != nil {
		return 0, err
	}
	lines, want := peers.Lines(output), map[string][]string{}
	if len(lines) == 0 {
		return 0, fmt.Errorf("ripgrep finds no %q", pattern)
	}
	for _, line := range lines {
		path, rest, _ := strings.Cut(strings.TrimPrefix(line, "./"), "\x00")
		number, _, _ := strings.Cut(rest, ":")
		want[path] = append(want[path], number)
	}
	params := product.Params{"mode": "find", "query": pattern, "limit": 1000}
	for more := true; more; {
		page, _, err := ask(s, params)
		if err != nil {
			return 0, err
		}
		for _, group := range page.Groups {
			if err := sameInFile(group, want[group.Path]); err != nil {
				return 0, fmt.Errorf("finding %q: %w", pattern, err)
			}
			delete(want, group.Path)
		}
		params["after"], more = page.Cursor, page.Cursor != ""
	}
	if len(want) > 0 {
		return 0, fmt.Errorf("finding %q: mentionls misses %d files, such as %s", pattern, len(want), slices.Min(slices.Collect(maps.Keys(want))))
	}
	return len(lines), nil
}

func sameInFile(group capabilities.Group, want []string) error {
	const maxHits = 50
	var got []string
	for _, hit := range group.Hits {
		got = append(got, strconv.Itoa(hit.Line))
	}
	if group.Capped && len(want) > maxHits {
		want = want[:maxHits]
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("in %s mentionls has lines %v, and ripgrep %v", group.Path, got, want)
	}
	return nil
}

// topic is a function of the kernel, asked for in three ways. The questions are model-written.
type topic struct{ name, shortened, question, file string }

func topics() []topic {
	return []topic{
		{"try_to_wake_up", "trytowake", "wake up a sleeping task on a runqueue", "kernel/sched/core.c"},
		{"copy_process", "copyproc", "create a new process as a copy of the old one", "kernel/fork.c"},
		{"load_module", "loadmodule", "how is a module loaded and its symbols resolved", "kernel/module/main.c"},
		{"futex_wait_setup", "futexwaitset", "futex wait and wake ordering", "kernel/futex/waitwake.c"},
		{"hrtimer_interrupt", "hrtimerinterr", "high resolution timer interrupt", "kernel/time/hrtimer.c"},
		{"throttle_cfs_rq", "throttlecfs", "where is cfs bandwidth throttled", "kernel/sched/fair.c"},
		{"wait_task_zombie", "waittaskzomb", "reap a zombie child", "kernel/exit.c"},
		{"request_threaded_irq", "requestthreaded", "allocate an interrupt line with a handler thread", "kernel/irq/manage.c"},
		{"process_one_work", "processonework", "worker pool rescuer thread", "kernel/workqueue.c"},
		{"console_unlock", "consoleunlock", "flush log messages to the consoles", "kernel/printk/printk.c"},
	}
}

func (t *trial) rankedSearch(s, released *product.Server) error {
	all := topics()
	for _, mode := range []string{"q", "sym"} {
		found, inRelease := 0, times{}
		sample, err := repeat(2*len(all), func(i int) (time.Duration, error) {
			topic := all[i/2]
			query := topic.name
			if i%2 == 1 {
				query = map[string]string{"q": topic.question, "sym": topic.shortened}[mode]
			}
			result, took, err := ask(s, product.Params{"mode": mode, "query": query})
			_, before, errBefore := ask(released, product.Params{"mode": mode, "query": query})
			inRelease, err = append(inRelease, before), errors.Join(err, errBefore)
			found += count(slices.ContainsFunc(result.Groups, func(g capabilities.Group) bool { return g.Path == topic.file }))
			return took, err
		})
		if err != nil {
			return err
		}
		t.Under("`"+mode+"`, p50", sample.median(), 30*time.Millisecond)
		t.NoSlower("`"+mode+"`, p50", sample.median(), report.Bar{Name: releaseName, Took: inRelease.median()})
		t.Note("`"+mode+"`, p95", report.Time(sample.at(95)), "")
		if err := mostlyFound("the mode "+mode, found, len(sample)); err != nil {
			return err
		}
	}
	return nil
}
