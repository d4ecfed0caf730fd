package sections

import (
	"errors"
	"fmt"
	"maps"
	"os"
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

// search gives `q` names and questions, and `sym` whole and shortened names.
func search(t *trial) error {
	t.Say("The first page and its counts. `find` gets %d patterns, and must give the lines that ripgrep does. ripgrep runs with `--count --ignore-case`.", len(patterns()))
	t.Say("A warm `zoekt-webserver` is asked for as many files, by turns with mentionls. Both stop early: it after about a hundred matches in each shard, and mentionls after 200 files.")
	tree, err := t.linux()
	if err != nil {
		return err
	}
	find, q, sym := t.series("`find`"), t.series("`q`"), t.series("`sym`")
	err = inBatches(t, "linux", tree, t.inProcess, func(_ int, servers []*product.Server) error {
		return firstError(
			func() error {
				return find.run(len(patterns()), 5, func(side, i int) (time.Duration, error) { return findPattern(servers[side], patterns()[i]) })
			},
			func() error { return searchTopics(q, servers, "q") },
			func() error { return searchTopics(sym, servers, "sym") })
	})
	if err != nil || t.Beside != "" {
		return err
	}
	err = t.findBesidePeers(tree)
	t.Row(q.name, q.String())
	t.Row(sym.name, sym.String())
	return err
}

func findPattern(s *product.Server, pattern string) (time.Duration, error) {
	result, took, err := ask(s, product.Params{"mode": "find", "query": pattern})
	if err == nil && len(result.Groups) == 0 {
		err = fmt.Errorf("no line matches %q", pattern)
	}
	return took, err
}

// findBesidePeers prints the patterns one by one, and adds their mean to the page.
func (t *trial) findBesidePeers(tree trees.Tree) error {
	s, err := t.inProcess(t.install("linux"), tree)
	if err != nil {
		return err
	}
	turns, err := t.findBesideZoekt(s, tree)
	if err != nil {
		return err
	}
	table := report.Table{{"Pattern", "Lines", "mentionls", "Zoekt", "ripgrep"}}
	inFind, inZoekt := turns.perInput(ours), turns.perInput(other)
	var inRipgrep times
	for i, pattern := range patterns() {
		lines, err := t.sameLines(s, tree, pattern)
		if err != nil {
			return err
		}
		scanned, err := t.timeRipgrep(tree, pattern)
		if err != nil {
			return err
		}
		inRipgrep = append(inRipgrep, scanned)
		table = append(table, []string{"`" + pattern + "`", strconv.Itoa(lines), report.Time(inFind[i]), report.Time(inZoekt[i]), report.Time(scanned)})
	}
	fmt.Fprintln(t.Log, table)
	slowest := slices.Index(inFind, slices.Max(inFind))
	t.Row("`find`, geometric mean", report.Time(inFind.geometricMean()), "Zoekt: "+report.Time(inZoekt.geometricMean()), "ripgrep: "+report.Time(inRipgrep.geometricMean()))
	t.Row("`find`, the slowest pattern", report.Time(inFind[slowest]), "Zoekt: "+report.Time(inZoekt[slowest]), "ripgrep: "+report.Time(inRipgrep[slowest]))
	return nil
}

// findBesideZoekt returns a series whose other side is Zoekt.
func (t *trial) findBesideZoekt(s *product.Server, tree trees.Tree) (*series, error) {
	const filesOnPage, passes = 20, 25
	if _, err := os.Stat(t.linuxShards()); err != nil {
		if _, err := t.buildInZoekt(tree); err != nil {
			return nil, err
		}
	}
	zoekt, err := peers.StartZoekt(t.ctx, t.linuxShards(), 1)
	if err != nil {
		return nil, err
	}
	turns := &series{name: "`find`", sides: 2}
	err = turns.run(len(patterns()), passes, func(side, i int) (time.Duration, error) {
		if side == ours {
			return findPattern(s, patterns()[i])
		}
		found, took, err := zoekt.FirstPage(t.ctx, patterns()[i], filesOnPage)
		if err == nil && found == 0 {
			err = fmt.Errorf("no line matches %q", patterns()[i])
		}
		return took, err
	})
	return turns, errors.Join(err, zoekt.Close())
}

func ask(s *product.Server, params product.Params) (capabilities.SearchResult, time.Duration, error) {
	return product.Call[capabilities.SearchResult](s, "mention/search", params)
}

// timeRipgrep returns the better of two runs.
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

// sameInFile compares a file that is capped with the first of ripgrep's lines only.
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

func searchTopics(asked *series, servers []*product.Server, mode string) error {
	all := topics()
	return asked.runChecked(2*len(all), 4, func(int) bool { return true }, func(side, i int) (bool, time.Duration, error) {
		topic := all[i/2]
		query := topic.name
		if i%2 == 1 {
			query = map[string]string{"q": topic.question, "sym": topic.shortened}[mode]
		}
		result, took, err := ask(servers[side], product.Params{"mode": mode, "query": query})
		return slices.ContainsFunc(result.Groups, func(g capabilities.Group) bool { return g.Path == topic.file }), took, err
	})
}
