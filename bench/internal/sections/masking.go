package sections

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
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

// masking counts as a finding a line on which a secret starts, or a file that is withheld. It is right if it is a password, a token,
// a private key or the hash of one, even in a test or an example. Placeholders, ids and code are wrong.
func masking(t *trial) error {
	t.Say("No rule was tuned on these repositories, and the findings are [model-labelled](../bench/labels/masking.tsv). gitleaks has its default rules.")
	if err := t.scoped(t.madeUpTokens); err != nil {
		return err
	}
	var ours, theirs, unmasked []finding
	repositories, allFiles := 0, 0
	err := t.inEach(t.Secrets, func(tree clones.Clone) error {
		files, err := tree.Files(t.ctx)
		if err != nil {
			return err
		}
		repositories, allFiles = repositories+1, allFiles+len(files)
		found, err := t.scanForSecrets(tree.Name, tree.Dir, files)
		ours, theirs, unmasked = append(ours, found.ours...), append(theirs, found.theirs...), append(unmasked, found.unmasked...)
		return err
	})
	if err != nil {
		return err
	}
	inOurs, errOurs := t.judge("masking", ours)
	inTheirs, errTheirs := t.judge("masking", theirs)
	inUnmasked, errUnmasked := t.judge("masking", unmasked)
	t.Row(fmt.Sprintf("Findings in %d repositories", repositories), inOurs.String(), fmt.Sprintf("gitleaks: %s; %d of the right are not masked", inTheirs, inUnmasked.right))
	t.Row(fmt.Sprintf("Files with a wrong finding, of %d", allFiles), strconv.Itoa(len(inOurs.wrongFiles)), fmt.Sprintf("gitleaks: %d", len(inTheirs.wrongFiles)))
	return errors.Join(errOurs, errTheirs, errUnmasked)
}

// madeUpTokens puts each form of token in code, YAML, a header and prose.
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
	found, err := t.scanForSecrets("tokens", root, files)
	t.Row(fmt.Sprintf("Made-up tokens found, of %d", len(files)), strconv.Itoa(len(found.ours)), fmt.Sprintf("gitleaks: %d", len(found.theirs)))
	return err
}

// secretsFound holds what mentionls and gitleaks find in one tree. The third list has what only gitleaks finds.
type secretsFound struct{ ours, theirs, unmasked []finding }

// withheld is the subject of a finding that is a whole file. Any other is the number of a line.
const withheld = "withheld"

func (t *trial) scanForSecrets(name, root string, files []string) (found secretsFound, err error) {
	s, err := t.connectEmpty(t.install("masking"), root)
	if err != nil {
		return found, err
	}
	// covered holds each file that is withheld, and each masked line as FILE:LINE.
	covered := map[string]bool{}
	for _, file := range files {
		if info, err := os.Lstat(filepath.Join(root, file)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, masked, err := readWhole(s, file)
		if err != nil && strings.Contains(err.Error(), "withheld") {
			found.ours, covered[file] = append(found.ours, finding{name, file, withheld, ""}), true
			continue
		}
		if err != nil {
			return found, err
		}
		if !masked {
			continue
		}
		raw, err := os.ReadFile(filepath.Join(root, file))
		if err != nil {
			return found, err
		}
		original := strings.Split(string(raw), "\n")
		for i, line := range strings.Split(text, "\n") {
			if i >= len(original) || strings.Count(line, "*") == strings.Count(original[i], "*") {
				continue
			}
			covered[fmt.Sprint(file, ":", i+1)] = true
			goesOn := covered[fmt.Sprint(file, ":", i)] && strings.HasPrefix(strings.TrimSpace(line), "*")
			if !goesOn {
				found.ours = append(found.ours, finding{name, file, strconv.Itoa(i + 1), original[i]})
			}
		}
	}
	leaks, err := t.gitleaks(root)
	seen := map[string]bool{}
	for _, leak := range leaks {
		f, line := finding{name, leak.File, strconv.Itoa(leak.StartLine), leak.Match}, fmt.Sprint(leak.File, ":", leak.StartLine)
		if covered[leak.File] {
			f.subject, line = withheld, leak.File
		}
		if seen[line] {
			continue
		}
		found.theirs, seen[line] = append(found.theirs, f), true
		if !covered[line] && !covered[fmt.Sprint(leak.File, ":", leak.EndLine)] {
			found.unmasked = append(found.unmasked, f)
		}
	}
	return found, err
}

// readWhole returns the text of a file as mentionls gives it, and whether any of it is masked.
func readWhole(s *product.Server, file string) (text string, masked bool, err error) {
	for offset := int64(0); ; {
		read, _, err := product.Call[capabilities.ReadResult](s, "mention/read", product.Params{"path": file, "offset": offset})
		if err != nil || read.Binary || read.Bytes == 0 {
			return text, masked, err
		}
		text, masked, offset = text+read.Content, masked || read.Redactions > 0, read.Offset+read.Bytes
	}
}

// leak is one finding of gitleaks.
type leak struct {
	File, Match        string
	StartLine, EndLine int
}

func (t *trial) gitleaks(root string) (leaks []leak, err error) {
	// A repository's own exceptions would hide findings from gitleaks alone.
	for _, name := range []string{".gitleaks.toml", ".gitleaksignore"} {
		if err := os.RemoveAll(filepath.Join(root, name)); err != nil {
			return nil, err
		}
	}
	cmd := exec.CommandContext(t.ctx, "gitleaks", "dir", "--no-banner", "--ignore-gitleaks-allow", "--report-format=json", "--report-path=-", ".")
	cmd.Dir = root
	output, _, err := peers.Run(cmd)
	if err == nil {
		err = json.Unmarshal([]byte(output), &leaks)
	}
	return leaks, err
}
