package sections

import (
	"fmt"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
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

// keystrokes types seeded queries in each way of asking, and three that no file is named for. The Linux tree has no git history, and Django's has one commit.
func keystrokes(t *trial) error {
	t.Say("Every prefix of seeded queries. fzf's time is the best that its `--bench` gives for the match alone, and fff's is its call inside Node.")
	tree, err := t.linux()
	if err != nil {
		return err
	}
	for _, step := range []func(trees.Tree, []key) error{t.typeInProcess, t.typeThroughDaemon, t.typeInEditor} {
		if err := step(tree, t.keys(tree)); err != nil {
			return err
		}
	}
	return t.typeInDjango()
}

// withPrompt returns the parameters that an editor sends.
func withPrompt(prompt string) product.Params {
	return product.Params{"context": prompt, "wait": false}
}

func (t *trial) typeInProcess(tree trees.Tree, keys []key) error {
	plain, first := t.series("A keystroke, Linux"), t.series("A bare `@` after a new prompt")
	prompted, unprompted := t.series("With a prompt and `wait: false`"), t.series("With no prompt and `wait: false`")
	err := inBatches(t, "linux", tree, t.inProcess, func(batch int, servers []*product.Server) error {
		return firstError(
			func() error { return plain.complete(servers, keys, nil) },
			func() error { return askNewPrompts(first, servers) },
			func() error { return prompted.complete(servers, keys, withPrompt(linuxPrompts[batch])) },
			func() error { return unprompted.complete(servers, keys, withPrompt("")) })
	})
	if err != nil {
		return err
	}
	t.printSlowest(keys, plain)
	err = t.rowBesidePickers(plain.name, plain, tree, keys)
	t.Row(prompted.name, prompted.String(), "no prompt: "+unprompted.String())
	t.Row(first.name, first.String())
	return err
}

// askNewPrompts asks for a bare @ after each prompt in five wordings, none of which the process has seen.
func askNewPrompts(first *series, servers []*product.Server) error {
	openings := []string{"", "Please help. ", "Urgent: ", "Next task. ", "One more thing: "}
	return first.run(len(openings)*len(linuxPrompts), 1, func(side, i int) (time.Duration, error) {
		params := withPrompt(openings[i/len(linuxPrompts)] + linuxPrompts[i%len(linuxPrompts)])
		params["query"] = ""
		paths, took, err := servers[side].Complete(params)
		if err == nil && (len(paths) == 0 || !strings.Contains(paths[0], "/")) {
			err = fmt.Errorf("the prompt %q lifted no file", params["context"])
		}
		return took, err
	})
}

func (t *trial) typeThroughDaemon(tree trees.Tree, keys []key) error {
	plain, prompted := t.series("Through the daemon"), t.series("Through the daemon, with a prompt")
	paced := t.series("Through the daemon, a key every " + report.Time(keyGap))
	err := inBatches(t, "linux", tree, t.throughDaemon, func(batch int, servers []*product.Server) error {
		return firstError(
			func() error { return plain.complete(servers, keys, nil) },
			func() error { return prompted.complete(servers, keys, withPrompt(linuxPrompts[batch])) },
			func() error { return t.typePaced(paced, servers, everyNth(keys[batch:], batches)) })
	})
	if err == nil {
		t.Row(plain.name, plain.String())
		t.Row(paced.name, paced.median())
	}
	return err
}

func (t *trial) typeInEditor(tree trees.Tree, keys []key) error {
	const sentence = "The scheduler moves a task to another queue when the load of the two is uneven.\n"
	short, long := t.series("`textDocument/completion`"), t.series("The same at the end of 1 MB")
	err := inBatches(t, "linux", tree, t.inEditor, func(_ int, editors []*product.Editor) error {
		typeKey := func(side int, k key) (bool, time.Duration, error) {
			items, took, err := editors[side].Type(k.text)
			return items > 0, took, err
		}
		if err := short.press(keys, passes, typeKey); err != nil {
			return err
		}
		for _, editor := range editors {
			if err := editor.Paste(strings.Repeat(sentence, 1_000_000/len(sentence))); err != nil {
				return err
			}
		}
		return long.press(keys, passes, typeKey)
	})
	if err == nil {
		t.Row(short.name, short.String())
		t.Row(long.name, long.String())
	}
	return err
}

func (t *trial) typeInDjango() error {
	tree, err := t.committed("django", "django", 1)
	if err != nil {
		return err
	}
	keys, typed := t.keys(tree), t.series(fmt.Sprintf("A keystroke, Django's %d files", len(tree.Paths)))
	err = inBatches(t, "django", tree, t.inProcess, func(_ int, servers []*product.Server) error { return typed.complete(servers, keys, nil) })
	if err != nil {
		return err
	}
	t.printSlowest(keys, typed)
	return t.rowBesidePickers(typed.name, typed, tree, keys)
}
