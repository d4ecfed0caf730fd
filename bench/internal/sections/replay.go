package sections

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
)

const (
	// rowsInView is how many rows a person sees without scrolling.
	rowsInView = 10
	// maxChanged leaves out sweeping commits, whose files nobody would mention one by one.
	maxChanged = 5
)

// tunedOn names the repositories that the signals' weights were fitted to. Any other is held out.
var tunedOn = []string{"caddy", "flask", "hono", "ripgrep"}

// picker returns the rows in view for a query, in a prompt.
type picker func(prompt, query string) ([]string, error)

// effort sums what one picker cost.
type effort struct{ files, keys, inFirstFive int }

func (e effort) meanKeys() float64 { return float64(e.keys) / float64(e.files) }

func (e effort) String() string {
	return fmt.Sprintf("%.2f, %.0f%%", e.meanKeys(), percent(e.inFirstFive, e.files))
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func replay(t *trial) error {
	commits := sized(t, 80, 3)
	t.Method = fmt.Sprintf("From each repository's newest 1,000 commits, %d that modify one to %d files are drawn. The tree and the history are those before the commit.\n", commits, maxChanged) +
		"Its files are wanted one at a time, in a drawn order, and the prompt is its subject and the files already chosen. The cost is the fewest letters and\n" +
		"down-arrows that reach that very file with ten rows in view, typing the start of its name, of `folder/name` or of its path. Nothing was\n" +
		"mentioned before, no file is changed or open, and only mentionls is given the prompt. A cell is the mean keys, and the share in the first five of a bare `@`."
	table := report.Table{{"Repository", "Files", "Wanted", "mentionls", "With no prompt", releaseName, "fzf", "fff"}}
	var heldOut effort
	err := t.inEach(t.Clones, func(tree clones.Clone) error {
		efforts, files, err := t.replayOne(tree, commits)
		if err != nil {
			return err
		}
		name, ours, released := tree.Name, efforts[0], efforts[2]
		if slices.Contains(tunedOn, name) {
			name += " (tuned on)"
		} else {
			heldOut.files, heldOut.inFirstFive = heldOut.files+ours.files, heldOut.inFirstFive+ours.inFirstFive
			ratio := ours.meanKeys() / released.meanKeys()
			t.Check("Keys to the file in "+name, "at most half", fmt.Sprintf("%.2f (%.2fx)", ours.meanKeys(), ratio), fmt.Sprintf("%s: %.2f", releaseName, released.meanKeys()), ratio <= 0.5)
		}
		row := []string{name, strconv.Itoa(files), strconv.Itoa(ours.files)}
		for _, e := range efforts {
			row = append(row, e.String())
		}
		table = append(table, row)
		fmt.Fprintln(t.Log, row)
		return nil
	})
	if err != nil {
		return err
	}
	if heldOut.files > 0 {
		share := percent(heldOut.inFirstFive, heldOut.files)
		t.Check("In the first five of a bare `@`, held out", "50% or more", fmt.Sprintf("%.0f%%", share), "", share >= 50)
	}
	t.Tables = append(t.Tables, table)
	return nil
}

// replayOne returns each picker's effort, in the order of the table's columns, and the repository's size.
func (t *trial) replayOne(tree clones.Clone, wanted int) (efforts []effort, files int, err error) {
	commits, err := tree.Commits(t.ctx, 1000)
	if err != nil {
		return nil, 0, err
	}
	commits = slices.DeleteFunc(commits, func(c clones.Commit) bool { return len(c.Modified) == 0 || len(c.Modified) > maxChanged })
	if len(commits) == 0 {
		return nil, 0, errors.New("it has no commit to replay")
	}
	ours, err := t.connectEmpty(t.install("replay"), tree.Dir)
	if err != nil {
		return nil, 0, err
	}
	released, err := t.connectEmpty(t.release("replay"), tree.Dir)
	if err != nil {
		return nil, 0, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	drawn := random.Perm(len(commits))[:min(wanted, len(commits))]
	slices.Sort(drawn)
	for _, i := range drawn {
		commit := commits[i]
		random.Shuffle(len(commit.Modified), reflect.Swapper(commit.Modified))
		err := t.scoped(func() error {
			if err := tree.Reset(t.ctx, commit.ID+"^"); err != nil {
				return err
			}
			paths, err := tree.Files(t.ctx)
			if err != nil {
				return err
			}
			pickers, err := t.replayPickers(ours, released, tree.Dir, paths)
			if files = len(paths); efforts == nil {
				efforts = make([]effort, len(pickers))
			}
			for i := 0; i < len(pickers) && err == nil; i++ {
				err = efforts[i].add(pickers[i], commit)
			}
			return err
		})
		if err != nil {
			return nil, 0, err
		}
	}
	return efforts, files, nil
}

// replayPickers readies every contender for the tree as it is now.
func (t *trial) replayPickers(ours, released *product.Server, root string, paths []string) ([]picker, error) {
	for _, s := range []*product.Server{ours, released} {
		if _, _, err := s.Status(true); err != nil {
			return nil, err
		}
	}
	// fff leaves out dot names, of which some repositories have many.
	finder, err := peers.StartFff(t.ctx, t.fffDir(), root, len(paths)/2)
	if err != nil {
		return nil, err
	}
	t.cleanup(finder.Close)
	filter := peers.NewFzf(paths)
	ask := func(s *product.Server, params product.Params) ([]string, error) {
		params["limit"] = rowsInView
		rows, _, err := s.Complete(params)
		return rows, err
	}
	return []picker{
		func(prompt, query string) ([]string, error) {
			return ask(ours, product.Params{"query": query, "context": prompt})
		},
		func(_, query string) ([]string, error) { return ask(ours, product.Params{"query": query}) },
		func(_, query string) ([]string, error) { return ask(released, product.Params{"query": query}) },
		func(_, query string) ([]string, error) { return filter.Find(t.ctx, query, rowsInView) },
		func(_, query string) ([]string, error) {
			answer, err := finder.Find(query, rowsInView)
			return answer.Paths, err
		},
	}, nil
}

// add counts the effort of mentioning each of a commit's files.
func (e *effort) add(pick picker, commit clones.Commit) error {
	prompt := commit.Subject + " "
	for _, file := range commit.Modified {
		// A file that never comes into view is typed in full.
		fewest, rowOf := len(file), map[string]int{}
		for _, typed := range []string{path.Base(file), path.Join(path.Base(path.Dir(file)), path.Base(file)), file} {
			letters := []rune(strings.ToLower(typed))
			for keys := 0; keys <= len(letters) && keys < fewest; keys++ {
				query := string(letters[:keys])
				if _, asked := rowOf[query]; asked {
					continue
				}
				rows, err := pick(prompt, query)
				if err != nil {
					return err
				}
				if rowOf[query] = slices.Index(rows, file); rowOf[query] >= 0 {
					fewest = min(fewest, keys+rowOf[query])
				}
			}
		}
		e.files, e.keys, e.inFirstFive = e.files+1, e.keys+fewest, e.inFirstFive+count(rowOf[""] >= 0 && rowOf[""] < 5)
		prompt += "@" + file + " "
	}
	return nil
}
