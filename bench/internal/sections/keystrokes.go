package sections

import (
	"fmt"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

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
	pasted, odd := t.series("A bare `@` after a new prompt of 4 KiB"), t.series("The same after 16 KiB of noise, or of Japanese")
	reports, err := t.longPrompts(tree)
	if err != nil {
		return err
	}
	err = inBatches(t, "linux", tree, t.inProcess, func(batch int, servers []*product.Server) error {
		return firstError(
			func() error { return plain.complete(servers, keys, nil) },
			func() error { return askNewPrompts(first, servers, shortPrompts()) },
			func() error { return askNewPrompts(pasted, servers, reports) },
			func() error { return askNewPrompts(odd, servers, oddPrompts()) },
			func() error { return prompted.complete(servers, keys, withPrompt(linuxPrompts[batch])) },
			func() error { return unprompted.complete(servers, keys, withPrompt("")) })
	})
	if err != nil {
		return err
	}
	t.printSlowest(keys, plain)
	err = t.rowBesidePickers(plain.name, plain, tree, keys)
	t.Row(prompted.name, prompted.String(), "no prompt: "+unprompted.String())
	for _, s := range []*series{first, pasted, odd} {
		t.Row(s.name, s.String())
	}
	return err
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
