package sections

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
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

// shortPrompts returns each prompt in five wordings.
func shortPrompts() (prompts []string) {
	for _, opening := range []string{"", "Please help. ", "Urgent: ", "Next task. ", "One more thing: "} {
		for _, prompt := range linuxPrompts {
			prompts = append(prompts, opening+prompt)
		}
	}
	return prompts
}

// longPrompts have the shape of a report: a first line, prose from a drawn page of the tree's manual, and code from a drawn file.
func (t *trial) longPrompts(tree trees.Tree) (prompts []string, err error) {
	const size, codeBytes = 4 << 10, 1200
	random := rand.New(rand.NewPCG(seed, 0))
	draw := func(extension string, bytes int) (string, error) {
		for _, i := range random.Perm(len(tree.Paths)) {
			if path.Ext(tree.Paths[i]) != extension {
				continue
			}
			text, err := os.ReadFile(filepath.Join(tree.Root, tree.Paths[i]))
			if err != nil || len(text) >= bytes {
				return strings.ToValidUTF8(string(text[max(len(text)-bytes, 0):]), ""), err
			}
		}
		return "", fmt.Errorf("the tree has no %s file of %d bytes", extension, bytes)
	}
	for _, first := range shortPrompts() {
		prose, proseErr := draw(sized(t, ".rst", ".h"), size-codeBytes-len(first))
		code, codeErr := draw(".c", codeBytes)
		if err := errors.Join(proseErr, codeErr); err != nil {
			return nil, err
		}
		prompts = append(prompts, first+"\n\n"+prose+"\n```c\n"+code+"\n```\n")
	}
	return prompts, nil
}

// oddPrompts follow a first line with words of drawn letters, or of drawn kanji and kana.
func oddPrompts() (prompts []string) {
	const size = 16<<10 - 200
	random := rand.New(rand.NewPCG(seed, 0))
	letters := [][]rune{[]rune("abcdefghijklmnopqrstuvwxyzABCDEF_.(/0123456789        \n"), []rune("のにはをがとでしたます。\nメモリカーネル割込処理設定場合使用変更関数値問題発生確認時間")}
	for i, first := range linuxPrompts {
		text := []byte(first + "\n\n")
		for set := letters[i%2]; len(text) < size; {
			text = append(text, string(set[random.IntN(len(set))])...)
		}
		prompts = append(prompts, string(text)+"\n")
	}
	return prompts
}

// askNewPrompts asks for a bare @ after each of some prompts that the process has not seen.
func askNewPrompts(first *series, servers []*product.Server, prompts []string) error {
	return first.run(len(prompts), 1, func(side, i int) (time.Duration, error) {
		params := withPrompt(prompts[i])
		params["query"] = ""
		paths, took, err := servers[side].Complete(params)
		if err == nil && side == ours && (len(paths) == 0 || !strings.Contains(paths[0], "/")) {
			err = fmt.Errorf("the prompt %.100q lifted no file", prompts[i])
		}
		return took, err
	})
}
