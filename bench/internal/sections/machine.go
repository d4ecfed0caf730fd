package sections

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

// Machine describes the hardware, the peers and the trees.
func (b *Bench) Machine(ctx context.Context) (string, error) {
	store := trees.Store(b.Work)
	var failures []error
	note := func(text string, err error) string {
		failures = append(failures, err)
		return text
	}
	version := func(program string, word int) (string, error) {
		output, _, err := peers.Run(exec.CommandContext(ctx, program, "--version"))
		if words := strings.Fields(output); err == nil && word < len(words) {
			return words[word], nil
		}
		return "", errors.Join(fmt.Errorf("%s did not give its version", program), err)
	}
	text := fmt.Sprintf("%s; built with %s; fzf %s, fff %s on Node %s, ripgrep %s; %s, %s",
		note(hardware()), runtime.Version(), note(version("fzf", 0)), note(b.fffVersion()), note(version("node", 0)), note(version("rg", 1)),
		note(store.Version("linux")), note(store.Version("django")))
	return text, errors.Join(failures...)
}

func hardware() (string, error) {
	processors, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		return "", fmt.Errorf("the benchmark runs on Linux only: %w", err)
	}
	model := runtime.GOARCH
	for line := range strings.Lines(string(processors)) {
		if label, value, _ := strings.Cut(line, ":"); strings.TrimSpace(label) == "model name" {
			model = strings.TrimSpace(value)
		}
	}
	kibibytes, err := product.Field("/proc/meminfo", "MemTotal")
	return fmt.Sprintf("%d cores of %s, %d GiB, Linux", runtime.NumCPU(), model, kibibytes>>20), err
}

func (b *Bench) fffDir() string { return filepath.Join(b.Work, "fff") }

func (b *Bench) fffVersion() (string, error) {
	var manifest struct{ Version string }
	data, err := os.ReadFile(filepath.Join(b.fffDir(), "node_modules", "@ff-labs", "fff-node", "package.json"))
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	return manifest.Version, err
}
