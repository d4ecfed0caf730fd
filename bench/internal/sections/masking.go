package sections

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
)

// tokenForms has one issued form for each row of the product's table. In {a36}, the letter picks the alphabet.
var tokenForms = strings.Fields(`ghp_{a36} github_pat_{a22}_{a59} glpat-{u20} AKIA{b16} AIza{u35} GOCSPX-{u28} ya29.{u120}
	sk-ant-api03-{u93}AA sk-proj-{u74}T3BlbkFJ{u74} sk-{a20}T3BlbkFJ{a20} sk-or-v1-{h64} gsk_{a52} xai-{a80} pplx-{a48} hf_{l34}
	xoxb-{d12}-{d13}-{a24} hooks.slack.com/services/T{b10}/B{b10}/{a24} sk_live_{a32} whsec_{a32} npm_{a36} pypi-AgEIcHlwaS5vcmc{u80}
	rubygems_{h48} dckr_pat_{u27} SG.{u22}.{u43} shpat_{h32} dop_v1_{h64} hvs.{u95} dapi{h32} glsa_{a32}_{h8} lin_api_{a40}
	ATATT3{u186} sntryu_{h64} sbp_{h40} AGE-SECRET-KEY-1{b58} eyJ{a33}.eyJ{a70}.{u43}`)

var tokenAlphabets = func() map[byte]string {
	const digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	// The letters of b are those that base 32 and Bech32 share.
	return map[byte]string{'d': digits, 'h': digits + "abcdef", 'l': lower + upper, 'a': digits + lower + upper,
		'u': digits + lower + upper + "_-", 'b': "ACDEFGHJKLMNPQRSTUVWXYZ234567"}
}()

func masking(t *trial) error {
	t.Method = "Made-up tokens, one form for each row of [the table](secrets.md#masking), stand in code, YAML, a header and prose. gitleaks runs with its default rules.\n" +
		"In the repositories of `-clones`, a finding is a file in which something is masked or withheld, or that gitleaks reports. It is right if the file holds\n" +
		"a credential or a private key in a working form, even one made for a test ([model-labelled](../bench/labels/masking.tsv)). The cost is measured on Linux's fs\n" +
		"folder, by turns with a server whose config lifts all masking."
	if err := t.scoped(t.madeUpTokens); err != nil {
		return err
	}
	var ours, theirs []finding
	err := t.inEach(t.Clones, func(tree clones.Clone) error {
		files, err := tree.Files(t.ctx)
		if err != nil {
			return err
		}
		masked, leaks, err := t.scanForSecrets(tree.Dir, files)
		for _, file := range slices.Sorted(maps.Keys(masked)) {
			ours = append(ours, finding{tree.Name, file, "*", masked[file]})
		}
		for _, file := range slices.Sorted(maps.Keys(leaks)) {
			theirs = append(theirs, finding{tree.Name, file, "*", leaks[file]})
		}
		return err
	})
	if err != nil {
		return err
	}
	inOurs, errOurs := t.judge("masking", ours)
	inTheirs, errTheirs := t.judge("masking", theirs)
	t.Note("Files flagged in real repositories", inOurs.String(), "gitleaks: "+inTheirs.String())
	return errors.Join(errOurs, errTheirs, t.maskingCost())
}

func (t *trial) madeUpTokens() error {
	root := filepath.Join(t.Work, "checkouts", "tokens")
	t.cleanup(func() error { return os.RemoveAll(root) })
	if err := os.MkdirAll(root, 0o755); err != nil {
		return err
	}
	random, part := rand.New(rand.NewPCG(seed, 0)), regexp.MustCompile(`\{\w\d+\}`)
	var files []string
	for _, form := range slices.Repeat(tokenForms, 5) {
		for _, setting := range []string{"client = connect(%q)\n", "api_token: %s\n", "curl -H 'Authorization: Bearer %s' $URL\n", "It failed with %s yesterday.\n"} {
			token := part.ReplaceAllStringFunc(form, func(spec string) string {
				length, _ := strconv.Atoi(spec[2 : len(spec)-1]) // The pattern admits digits only.
				body, letters := make([]byte, length), tokenAlphabets[spec[1]]
				for i := range body {
					body[i] = letters[random.IntN(len(letters))]
				}
				return string(body)
			})
			files = append(files, fmt.Sprintf("%d.txt", len(files)))
			if err := os.WriteFile(filepath.Join(root, files[len(files)-1]), fmt.Appendf(nil, setting, token), 0o644); err != nil {
				return err
			}
		}
	}
	masked, leaks, err := t.scanForSecrets(root, files)
	t.Note(fmt.Sprintf("Made-up tokens found, of %d", len(files)), strconv.Itoa(len(masked)), fmt.Sprintf("gitleaks: %d", len(leaks)))
	return err
}

// scanForSecrets returns the files that mentionls masks or withholds, and those that gitleaks reports, each with a sample.
func (t *trial) scanForSecrets(root string, files []string) (masked, leaks map[string]string, err error) {
	s, err := t.connectEmpty(t.install("masking"), root)
	if err != nil {
		return nil, nil, err
	}
	masked, leaks = map[string]string{}, map[string]string{}
	stars := regexp.MustCompile(`.{0,60}[^/ *]\*{3,}.{0,30}|.{0,60}\*{20}`)
	for _, file := range files {
		if info, err := os.Lstat(filepath.Join(root, file)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		read, _, err := product.Call[capabilities.ReadResult](s, "mention/read", product.Params{"path": file})
		switch {
		case err != nil && strings.Contains(err.Error(), "withheld"):
			masked[file] = "withheld"
		case err != nil:
			return nil, nil, err
		case read.Redactions > 0:
			masked[file] = stars.FindString(read.Content)
		}
	}
	gitleaks := exec.CommandContext(t.ctx, "gitleaks", "dir", "--no-banner", "--report-format=json", "--report-path=-", ".")
	gitleaks.Dir = root
	output, _, err := peers.Run(gitleaks)
	var reported []struct{ File, RuleID, Match string }
	if err == nil {
		err = json.Unmarshal([]byte(output), &reported)
	}
	for _, leak := range reported {
		leaks[leak.File] = leak.RuleID + ": " + leak.Match[:min(len(leak.Match), 100)]
	}
	return masked, leaks, err
}

func (t *trial) maskingCost() error {
	tree, err := t.linuxFolder("medium", sized(t, "fs/", "ipc/"))
	if err != nil {
		return err
	}
	lifted := t.install("unmasked")
	if err := errors.Join(os.MkdirAll(lifted.Home, 0o700), os.WriteFile(filepath.Join(lifted.Home, "config.toml"), []byte(`allow = ["*"]`), 0o600)); err != nil {
		return err
	}
	with, _, errWith := t.warm(t.install("masked"), tree)
	without, _, errWithout := t.warm(lifted, tree)
	if err := errors.Join(errWith, errWithout); err != nil {
		return err
	}
	files := trees.Sample(tree.Paths, 200, seed)
	words := []string{"spin_lock", "kmalloc", "inode", "EINVAL", "journal", "page cache", "TODO|FIXME", "brelse"}
	requests := map[string]func(i int) product.Params{
		"read": func(i int) product.Params { return product.Params{"path": files[i]} },
		"expand": func(i int) product.Params {
			return product.Params{"text": "Compare @" + strings.Join(files[i:min(i+3, len(files))], " @")}
		},
		"search": func(i int) product.Params {
			return product.Params{"query": words[i%len(words)], "mode": []string{"find", "q", "find"}[i%3]}
		},
	}
	for _, method := range slices.Sorted(maps.Keys(requests)) {
		var unmasked times
		masked, err := repeat(len(files), func(i int) (time.Duration, error) {
			a, b, err := byTurns(with, without, "mention/"+method, requests[method](i))
			unmasked = append(unmasked, b)
			return a, err
		})
		if err != nil {
			return err
		}
		t.Within("`"+method+"`, geometric mean", masked.geometricMean(), report.Bar{Name: "unmasked", Took: unmasked.geometricMean()}, 1.1)
	}
	return nil
}
