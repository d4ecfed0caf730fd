package sections

import (
	"fmt"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
)

// linuxPrompts are model-written, in the manner of the kernel's commit subjects.
var linuxPrompts = []string{
	"Fix the load balancer pulling tasks onto a throttled runqueue in ",
	"The ext4 journal deadlocks when the disk is full during a rename. Compare @fs/ext4/namei.c with ",
	"Why does tcp_retransmit_skb drop the timestamp option? See ",
	"Add runtime power management to the i2c designware driver, like ",
	"kmalloc returns NULL under memory pressure although reclaim could free slab pages. Look at @mm/slub.c and ",
	"Document the device tree binding of the new rockchip clock controller in ",
	"A use after free in the io_uring poll handler shows up with KASAN, probably in ",
	"Review the locking of the nvme queue reset path against @drivers/nvme/host/core.c and ",
	"The bpf verifier rejects a bounded loop with a variable offset. Start from ",
	"Rename the usb gadget helpers and update their callers in ",
}

func promptCost(t *trial) error {
	t.Method = "On the indexed Linux tree, which has no git history, with `wait: false` as in an editor. The keystrokes are those of\n" +
		"[the Linux tree](#a-keystroke-on-the-linux-tree), in passes with and without a prompt by turns. The first list is a bare `@` after each of ten prompts\n" +
		"in five wordings, none asked before."
	tree, s, err := t.warmLinux()
	if err != nil {
		return err
	}
	ask := func(query, prompt string) ([]string, time.Duration, error) {
		return s.Complete(product.Params{"query": query, "context": prompt, "wait": false})
	}
	first, err := repeat(5*len(linuxPrompts), func(i int) (time.Duration, error) {
		opening := []string{"", "Please help. ", "Urgent: ", "Next task. ", "One more thing: "}[i/len(linuxPrompts)]
		paths, took, err := ask("", opening+linuxPrompts[i%len(linuxPrompts)])
		if err == nil && (len(paths) == 0 || !strings.Contains(paths[0], "/")) {
			err = fmt.Errorf("the prompt %q lifted no file", linuxPrompts[i%len(linuxPrompts)])
		}
		return took, err
	})
	if err != nil {
		return err
	}
	keys, samples := t.keys(tree), map[bool]times{}
	for _, prompt := range linuxPrompts[:passes] {
		for _, prompt := range []string{"", prompt} {
			sample, err := press("mentionls", keys, 1, func(k key) (bool, time.Duration, error) {
				paths, took, err := ask(k.text, prompt)
				return k.isAnswered(paths), took, err
			})
			if err != nil {
				return err
			}
			samples[prompt != ""] = append(samples[prompt != ""], sample...)
		}
	}
	for _, percent := range []int{50, 95} {
		t.Within(fmt.Sprintf("A keystroke with a prompt, p%d", percent), samples[true].at(percent), report.Bar{Name: "without", Took: samples[false].at(percent)}, 1.5)
	}
	t.Under("The first list for a new prompt, p50", first.median(), 30*time.Millisecond)
	t.Note("The first list for a new prompt: p50, p95, p99", first.String(), "")
	return nil
}
