package sections

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
)

const (
	// rowsInView is how many rows a person sees without scrolling.
	rowsInView = 10
	// maxChanged leaves out sweeping commits, whose files nobody would mention one by one.
	maxChanged = 5
)

// picker returns the rows in view for a query, in a prompt.
type picker func(prompt, query string) ([]string, error)

// effort sums what one picker cost.
type effort struct{ files, keys, inFirstFive int }

func (e effort) String() string {
	return fmt.Sprintf("%.2f, %.0f%%", float64(e.keys)/float64(e.files), percent(e.inFirstFive, e.files))
}

// replay draws commits from each repository's newest 1,000. The tree and the history are those before the commit, and no file is changed,
// open or mentioned before. The commit's files are wanted one at a time, in a drawn order, and the prompt is its subject and the files already chosen.
func replay(t *trial) error {
	commits := sized(t, 80, 3)
	var heldOut effort
	err := t.inEach(t.Clones, func(tree clones.Clone) error {
		efforts, err := t.replayOne(tree, commits)
		if err != nil {
			return err
		}
		beside := []string{"no prompt: " + efforts[1].String(), "fzf: " + efforts[2].String(), "fff: " + efforts[3].String()}
		fmt.Fprintln(t.Log, tree.Name, efforts[ours], beside)
		if !slices.Contains(clones.TunedOn, tree.Name) {
			heldOut.files, heldOut.inFirstFive = heldOut.files+efforts[ours].files, heldOut.inFirstFive+efforts[ours].inFirstFive
			t.Row(tree.Name, efforts[ours].String(), beside...)
		}
		return nil
	})
	if err == nil && heldOut.files == 0 {
		err = fmt.Errorf("the ranking was tuned on %v, so the page needs a clone of another repository", clones.TunedOn)
	}
	t.Say("The files of %d real commits in each repository, which the weights were not fitted to. Only mentionls gets the commit's subject as a prompt.", commits)
	t.Say("A cell is the mean letters and arrows to reach a file, and the share in the first five of a bare `@`, which is %.0f%% in all.", percent(heldOut.inFirstFive, heldOut.files))
	return err
}

// replayOne returns the efforts of mentionls with a prompt, of mentionls without one, of fzf and of fff.
func (t *trial) replayOne(tree clones.Clone, wanted int) (efforts [4]effort, err error) {
	commits, err := tree.Commits(t.ctx, 1000)
	if err != nil {
		return efforts, err
	}
	commits = slices.DeleteFunc(commits, func(c clones.Commit) bool { return len(c.Modified) == 0 || len(c.Modified) > maxChanged })
	if len(commits) == 0 {
		return efforts, errors.New("it has no commit to replay")
	}
	server, err := t.connectEmpty(t.install("replay"), tree.Dir)
	if err != nil {
		return efforts, err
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
			pickers, err := t.replayPickers(server, tree.Dir, paths)
			for i := 0; i < len(pickers) && err == nil; i++ {
				err = efforts[i].add(pickers[i], commit)
			}
			return err
		})
		if err != nil {
			return efforts, err
		}
	}
	return efforts, nil
}

// replayPickers readies every contender for the tree as it is now.
func (t *trial) replayPickers(server *product.Server, root string, paths []string) ([]picker, error) {
	if _, _, err := server.Status(true); err != nil {
		return nil, err
	}
	// fff leaves out dot names, of which some repositories have many.
	finder, err := peers.StartFff(t.ctx, t.fffDir(), root, len(paths)/2)
	if err != nil {
		return nil, err
	}
	t.cleanup(finder.Close)
	filter := peers.NewFzf(paths)
	ask := func(params product.Params) ([]string, error) {
		params["limit"] = rowsInView
		rows, _, err := server.Complete(params)
		return rows, err
	}
	return []picker{
		func(prompt, query string) ([]string, error) {
			return ask(product.Params{"query": query, "context": prompt})
		},
		func(_, query string) ([]string, error) { return ask(product.Params{"query": query}) },
		func(_, query string) ([]string, error) { return filter.Find(t.ctx, query, rowsInView) },
		func(_, query string) ([]string, error) {
			answer, err := finder.Find(query, rowsInView)
			return answer.Paths, err
		},
	}, nil
}

// add counts the effort of mentioning each of a commit's files: the fewest letters and down-arrows that reach that very file,
// typing the start of its name, of its folder and name, or of its path.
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
				rowOf[query] = slices.Index(rows, file)
				if rowOf[query] >= 0 {
					fewest = min(fewest, keys+rowOf[query])
				}
			}
		}
		e.files, e.keys, e.inFirstFive = e.files+1, e.keys+fewest, e.inFirstFive+count(rowOf[""] >= 0 && rowOf[""] < 5)
		prompt += "@" + file + " "
	}
	return nil
}
