package sections

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
)

// checking counts a finding as right if a reader who followed the reference would not find what is meant,
// and an edit as right if the text meant that file of the repository, and still says what it said.
func checking(t *trial) error {
	checked, err := t.timeCheck()
	if err != nil || t.Beside != "" {
		return err
	}
	var errorsFound, warnings, fixes []finding
	var moves moveCounts
	var renames repairs
	repositories, byAgnix, mostInOne := 0, 0, 0
	err = t.inEach(t.Instructions, func(tree clones.Clone) error {
		problems, _, err := t.check(t.install("check"), tree.Dir)
		if err != nil {
			return err
		}
		for _, p := range problems {
			f := finding{tree.Name, p.File, p.Mention, fmt.Sprint(p.Line, " ", p.Message)}
			if p.Certain {
				fixes = append(fixes, f)
			}
			switch {
			case p.Broken:
				errorsFound = append(errorsFound, f)
			default:
				warnings = append(warnings, f)
			}
		}
		mostInOne = max(mostInOne, len(problems))
		reported, err := t.agnixReferences(tree)
		repositories, byAgnix = repositories+1, byAgnix+reported
		return errors.Join(err, t.tryMoves(tree, &moves), t.replayRenames(tree, &renames))
	})
	if err != nil {
		return err
	}
	inErrors, errErrors := t.judge("check", errorsFound)
	inWarnings, errWarnings := t.judge("check", warnings)
	inFixes, errFixes := t.judge("edits", fixes)
	inMoves, errMoves := t.judge("edits", moves.others)
	t.Say("All the documents of %d repositories held out of tuning, half of them with a site or a vault. The [findings](../bench/labels/check.tsv) and the [edits](../bench/labels/edits.tsv) are model-labelled.", repositories)
	t.Say("`mv` makes %d moves of things that the documents name. One repository has %d of the findings.", moves.moves, mostInOne)
	t.Row("Errors that `check` reports", inErrors.String(), fmt.Sprintf("dead references that agnix reports: %d", byAgnix))
	t.Row("Warnings", inWarnings.String())
	t.Row("Edits that `--fix` makes", inFixes.String())
	t.Row(fmt.Sprintf("Repairs of %d references, after the repositories' real renames", renames.all), fmt.Sprintf("%d right, %d wrong", renames.right, renames.wrong))
	t.Row("Links that `mv` edits, and that then lead to the same file", strconv.Itoa(moves.links))
	t.Row("Its other edits", inMoves.String())
	t.Row("Files that it lists as left", strconv.Itoa(moves.left))
	t.Row("Files that still spell the whole old path, and are not listed", strconv.Itoa(moves.silent))
	t.Row("Moves whose reverse restores every byte", strconv.Itoa(moves.restored))
	t.Row("Checking 5,000 files with 1,550 references, with nothing stored", checked.median())
	return errors.Join(errErrors, errWarnings, errFixes, errMoves)
}

// check runs the command with nothing stored.
func (t *trial) check(in product.Install, root string, files ...string) ([]capabilities.Problem, time.Duration, error) {
	if err := t.empty(in); err != nil {
		return nil, 0, err
	}
	cmd := in.Command(t.ctx, append([]string{"check", "--json", "--"}, files...)...)
	cmd.Dir = root
	output, took, err := peers.Run(cmd)
	var result capabilities.CheckResult
	if err == nil {
		err = json.Unmarshal([]byte(output), &result)
	}
	return result.Problems, took, err
}

// agnixReferences counts what agnix reports about imports and links.
func (t *trial) agnixReferences(tree clones.Clone) (found int, err error) {
	cmd := exec.CommandContext(t.ctx, "agnix", "--format", "json", ".")
	cmd.Dir = tree.Dir
	output, _, err := peers.Run(cmd)
	var result struct {
		Diagnostics []struct{ Rule, File, Message string }
	}
	if err == nil {
		err = json.Unmarshal([]byte(output), &result)
	}
	for _, d := range result.Diagnostics {
		if slices.Contains([]string{"REF-001", "REF-002", "CC-MEM-001"}, d.Rule) {
			found++
			fmt.Fprintln(t.Log, "agnix:", tree.Name, d.File, d.Message)
		}
	}
	return found, err
}

// repairs counts references to renamed files, and what was proposed for them.
type repairs struct{ all, right, wrong int }

// replayRenames makes up to ten commits again, with the Markdown files of their parents. Each link or code span that names a
// renamed file in full should get the new path as its certain repair.
func (t *trial) replayRenames(tree clones.Clone, counts *repairs) error {
	commits, err := tree.Commits(t.ctx, 1500)
	replayed := 0
	for _, commit := range slices.Backward(commits) {
		if err != nil || replayed == 10 {
			break
		}
		if len(commit.Renamed) == 0 {
			continue
		}
		var stale []staleReference
		if stale, err = t.staleReferences(tree, commit); err == nil && len(stale) > 0 {
			replayed++
			err = t.judgeRepairs(tree, commit, stale, counts)
		}
	}
	return err
}

// staleReference is a link or a code span whose file a commit renames.
type staleReference struct {
	document, written, renamed string
	line                       int
}

// staleReferences scans the Markdown files from before a commit, other than those that it moves or removes.
// Logs of changes and dated plans are records, whose paths are rightly those of their day.
func (t *trial) staleReferences(tree clones.Clone, commit clones.Commit) (stale []staleReference, err error) {
	args := []string{"grep", "--files-with-matches", "--fixed-strings"}
	for _, old := range slices.Sorted(maps.Keys(commit.Renamed))[:min(len(commit.Renamed), 200)] {
		args = append(args, "-e", path.Base(old))
	}
	// git grep fails when it finds nothing.
	listing, _ := tree.Git(t.ctx, append(args, commit.ID+"^", "--", "*.md", ":(exclude,icase)*change*", ":(exclude,icase)*release*", ":(exclude)*20[0-9][0-9]-[01]*")...)
	reference := regexp.MustCompile("`([^` ]+/[^` ]+)`|\\]\\(([^)#: ]+)[)#]")
	for _, object := range peers.Lines(listing) {
		_, document, _ := strings.Cut(object, ":")
		if _, gone := tree.Git(t.ctx, "cat-file", "-e", commit.ID+":"+document); gone != nil {
			continue
		}
		text, err := tree.Git(t.ctx, "show", object)
		if err != nil {
			return nil, err
		}
		fenced := false
		for i, line := range strings.Split(text, "\n") {
			fenced = fenced != strings.HasPrefix(strings.TrimSpace(line), "```")
			if fenced {
				continue
			}
			for _, match := range reference.FindAllStringSubmatch(line, -1) {
				old := match[1]
				if old == "" {
					old = path.Join(path.Dir(document), match[2])
				}
				if renamed, ok := commit.Renamed[old]; ok {
					stale = append(stale, staleReference{document, match[1] + match[2], renamed, i + 1})
				}
			}
		}
	}
	return stale, nil
}

func (t *trial) judgeRepairs(tree clones.Clone, commit clones.Commit, stale []staleReference, counts *repairs) error {
	var documents []string
	for _, s := range stale {
		documents = append(documents, s.document)
	}
	documents = slices.Compact(documents)
	if err := tree.Reset(t.ctx, commit.ID); err != nil {
		return err
	}
	if _, err := tree.Git(t.ctx, append([]string{"--literal-pathspecs", "restore", "--source", commit.ID + "^", "--"}, documents...)...); err != nil {
		return err
	}
	if err := tree.Amend(t.ctx); err != nil {
		return err
	}
	problems, _, err := t.check(t.install("check"), tree.Dir, documents...)
	for _, s := range stale {
		counts.all++
		at := slices.IndexFunc(problems, func(p capabilities.Problem) bool {
			return p.File == s.document && p.Line == s.line && p.Certain && strings.Contains(p.Mention, s.written)
		})
		if at < 0 {
			fmt.Fprintln(t.Log, "not repaired:", tree.Name, commit.ID, s)
			continue
		}
		repair, _, _ := strings.Cut(problems[at].Replacements[0], "#")
		if link := linkTarget.FindStringSubmatch(repair); link != nil {
			repair = link[1]
		}
		if repair == s.renamed || path.Join(path.Dir(s.document), repair) == s.renamed {
			counts.right++
		} else {
			counts.wrong++
			fmt.Fprintln(t.Log, "wrongly repaired:", tree.Name, commit.ID, s, repair)
		}
	}
	return err
}

// timeCheck checks a repository of 5,000 of Linux's files, whose 50 instruction files each hold 30 references and a dead link.
func (t *trial) timeCheck() (*series, error) {
	const folders = 50
	tree, err := t.tree("instructions", func(root string) error {
		linux, err := t.linux()
		if err != nil {
			return err
		}
		linux.Paths = trees.Sample(linux.Paths, sized(t, 5000, 300), seed)
		err = trees.Copy(root, linux)
		for i := 0; i < folders && err == nil; i++ {
			text := "See [the plan](gone.md).\n"
			for _, file := range trees.Sample(linux.Paths, 10, uint64(i)) {
				text += fmt.Sprintf("Read `%s`, [this](../%[1]s) and @../%[1]s first.\n", file)
			}
			dir := filepath.Join(root, fmt.Sprint("team", i))
			err = errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte(text), 0o644))
		}
		return errors.Join(err, clones.Import(t.ctx, root))
	})
	checked, installs := t.series("`check`"), t.installs("check")
	for batch := 0; batch < sized(t, batches, 2) && err == nil; batch++ {
		err = checked.run(1, 6, func(side, _ int) (time.Duration, error) {
			problems, took, err := t.check(installs[side], tree.Root)
			if err == nil && len(problems) < folders {
				err = fmt.Errorf("check found %d of the %d dead links", len(problems), folders)
			}
			return took, err
		})
	}
	return checked, err
}
