package relevance

import (
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/ranking"
	"github.com/mentionls/mentionls/internal/testmain"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
)

func TestMain(m *testing.M) { testmain.Run(m) }

var shop = map[string]string{
	"billing/invoice.py":            "from billing.tax import rate\n\ndef send_invoice(customer):\n    return rate(customer)\n",
	"billing/tax.py":                "def rate(customer):\n    return 20\n",
	"billing/billing/refund.py":     "def refund_invoice(invoice):\n    pass\n",
	"tests/billing/test_invoice.py": "import billing.invoice\n",
	"web/cart.ts":                   "import { price } from './price'\nexport function addToCart() {}\n",
	"web/price.ts":                  "export const price = 1\n",
	"web/cart.test.ts":              "import './cart'\n",
	"README.md":                     "# Shop\n\nA customer gets an invoice for the cart.\n",
	".env":                          "import './web/price'\n",
}

var (
	paths     = rapid.SampledFrom(slices.Sorted(maps.Keys(shop)))
	pathLists = rapid.SliceOfNDistinct(rapid.OneOf(paths, rapid.Just("gone.py")), 0, 5, rapid.ID)
	prose     = rapid.SampledFrom([]string{"fix", "invoice", "billing", "tax", "send_invoice", "addToCart", "customer", "cart.ts", "refund", "設計", "@web/", "@gone.py"})
	prompts   = joined(rapid.OneOf(prose, rapid.Map(paths, func(path string) string { return "@" + path })))
)

func joined(words *rapid.Generator[string]) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(words, 0, 8), func(drawn []string) string { return strings.Join(drawn, " ") })
}

// indexed returns a view of a root once its content index holds every file.
func indexed(t *testing.T, current func() *view.View) (v *view.View) {
	t.Helper()
	waittest.Until(t, "the content index", func() bool {
		v = current()
		progress, err := v.Current().Weigh(t.Context(), index.ReadPrompt("invoice"), new(ranking.Sheet), index.Weighing{Timeout: time.Second})
		return err == nil && !progress.Building && progress.Behind == 0
	})
	return v
}

func openShop(t *testing.T) func() *view.View {
	t.Helper()
	return viewtest.Open(t, viewtest.Write(t, t.TempDir(), shop))
}

func scoresFor(v *view.View, prompt string, open ...string) *Scores {
	return For(context.Background(), v, v.Current(), providers.Query{Prompt: prompt, Open: open})
}

// describe writes down the order of the files, and the evidence for each.
func describe(s *Scores) string {
	text := fmt.Sprintln("sunk", s.sunk)
	for path := range s.Likeliest() {
		text += fmt.Sprintf("%s (%s): %s\n", path, s.Reason(path), s.Explain(path))
	}
	return text
}

// drawInput returns what the signals read for a prompt, with a random log, changes and open files.
func drawInput(t *rapid.T, v *view.View, prompt string) (in *input, sunk []string) {
	log := &project.CommitLog{}
	for range rapid.IntRange(0, 30).Draw(t, "commits") {
		log.Commits = append(log.Commits, &project.LoggedCommit{Words: index.Words(joined(prose).Draw(t, "subject")), Paths: pathLists.Draw(t, "committed")})
	}
	log.Branch = log.Commits[:min(len(log.Commits), 2)]
	in = &input{sources: sourcesOf(t.Context(), v.Current(), true), view: v, root: v.Current(), commits: newCommitIndex(log), open: pathLists.Draw(t, "open")}
	in.conversation = strings.Join(pathLists.Draw(t, "named"), " ") + " " + joined(prose).Draw(t, "said")
	in.changes = &project.ChangeList{}
	for _, path := range pathLists.Draw(t, "changed") {
		in.changes.Files = append(in.changes.Files, gitrepo.Change{Path: path})
	}
	return in, in.read(t.Context(), prompt)
}

func TestEveryStrengthIsFromZeroToOne(t *testing.T) {
	v := indexed(t, openShop(t))
	for _, path := range []string{"web/cart.ts", "README.md", "web/cart.ts"} {
		viewtest.Must(t, v.Current().Record(t.Context(), "used", []string{path}, "", ""))
	}
	fired := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		in, _ := drawInput(t, v, prompts.Draw(t, "prompt"))
		for _, finder := range finders {
			signal := finder.signal
			finder.find(t.Context(), in, func(path string, strength float64, _ string) {
				if math.IsNaN(strength) || strength < 0 || strength > 1 {
					t.Fatalf("%s gives %s the strength %v", signal.Name, path, strength)
				}
				fired[signal.Name] = fired[signal.Name] || strength > 0
			})
		}
	})
	for _, finder := range finders {
		if !fired[finder.signal.Name] {
			t.Errorf("no input gave a file the signal %q", finder.signal.Name)
		}
	}
}

func TestEqualInputsGiveEqualScores(t *testing.T) {
	v := indexed(t, openShop(t))
	rapid.Check(t, func(t *rapid.T) {
		prompt := prompts.Draw(t, "prompt")
		in, sunk := drawInput(t, v, prompt)
		again := *in
		again.commits = newCommitIndex(in.commits.log)
		if first, second := describe(score(t.Context(), in, prompt != "", sunk)), describe(score(t.Context(), &again, prompt != "", sunk)); first != second {
			t.Fatalf("first:\n%s\nthen:\n%s", first, second)
		}
	})
}

func TestTheBoostsKeepTheOrder(t *testing.T) {
	v := indexed(t, openShop(t))
	rapid.Check(t, func(t *rapid.T) {
		in, sunk := drawInput(t, v, prompts.Draw(t, "prompt"))
		s := score(t.Context(), in, true, sunk)
		boosts := s.boosts(true)
		files := s.whenTyped()
		for i, file := range files {
			if _, exists := shop[file.path]; !exists || !(file.score > 0) {
				t.Fatalf("%s has the score %v for %s", file.path, file.score, s.Explain(file.path))
			}
			above := files[max(i-1, 0)]
			if file.score == above.score && file.path < above.path {
				t.Fatalf("%s comes after %s, which has the same score", file.path, above.path)
			}
			own, other := boosts[file.path], boosts[above.path]
			if file.score > above.score || (own.Nudge < other.Nudge) != (file.score < above.score) || own.Lift > other.Lift || (own.Lift > 0) != (file.score >= liftScore) {
				t.Fatalf("%v has the boost %+v, after %v with %+v", file.score, own, above.score, other)
			}
		}
	})
}

func TestWhatThePromptMentionsSinksAndSoDoesItsOwnFile(t *testing.T) {
	v := indexed(t, openShop(t))
	rapid.Check(t, func(t *rapid.T) {
		own, prompt := paths.Draw(t, "own"), joined(prose).Draw(t, "prose")
		v.From = view.Place{Root: v.Current(), Path: own}
		mentioned := pathLists.Draw(t, "mentioned")
		for _, path := range mentioned {
			prompt += fmt.Sprintf(rapid.SampledFrom([]string{" @%s", " (@%s),", ` @"%s"`, " @%s#L1-2", " [@a](%s)"}).Draw(t, "form"), path)
		}
		s := scoresFor(v, prompt, slices.Sorted(maps.Keys(shop))...)
		for path := range shop {
			want := path == own || slices.Contains(mentioned, path)
			if s.IsSunk(path) != want || s.boosts(true)[path].Sunk != want || slices.Contains(slices.Collect(s.Likeliest()), path) == want {
				t.Fatalf("%s should be sunk: %v\n%s", path, want, describe(s))
			}
		}
	})
}

func TestKeptScoresEqualFreshOnesAfterEachChange(t *testing.T) {
	const prompt = "Give a discount on the invoice in @web/cart.ts"
	current := openShop(t)
	v := indexed(t, current)
	root, open := v.Current().Root(), []string{}
	var changes *project.ChangeList
	last := scoresFor(v, prompt)
	for i, step := range []struct {
		name string
		do   func()
	}{
		{"a new file", func() {
			viewtest.Write(t, root, map[string]string{"web/discount.ts": "export function discount() {}\n"})
		}},
		{"an edit", func() { viewtest.Write(t, root, map[string]string{"web/price.ts": "// The discount on an invoice.\n"}) }},
		{"a removal", func() { waittest.Remove(t, filepath.Join(root, "web/price.ts")) }},
		{"a use", func() { viewtest.Must(t, v.Current().Record(t.Context(), "used", []string{"billing/tax.py"}, "", "")) }},
		{"a change in git", func() { changes = &project.ChangeList{Files: []gitrepo.Change{{Path: "README.md"}}} }},
		{"an open file", func() { open = append(open, "billing/invoice.py") }},
	} {
		step.do()
		v = indexed(t, current)
		v.Current().Changed = changes
		kept := scoresFor(v, prompt, open...)
		// Spaces at the end make a new key for the same words.
		fresh := scoresFor(v, prompt+strings.Repeat(" ", i+1), open...)
		if describe(kept) != describe(fresh) || describe(kept) == describe(last) {
			t.Errorf("after %s, the kept scores are:\n%s\nand the fresh ones:\n%s", step.name, describe(kept), describe(fresh))
		}
		last = kept
	}
}

func TestOnlyTheLatestPromptsAreKept(t *testing.T) {
	v := indexed(t, openShop(t))
	var made []*Scores
	for i := range maxCached + 1 {
		made = append(made, scoresFor(v, fmt.Sprint("invoice ", i)))
	}
	if scoresFor(v, "invoice 1") != made[1] || scoresFor(v, "invoice 0") == made[0] {
		t.Errorf("the latest %d prompts should be kept, and no more", maxCached)
	}
}

func TestTheScoresOfACancelledRequestAreNotKept(t *testing.T) {
	v := indexed(t, openShop(t))
	scoresFor(v, "") // This has the log read, so that both requests below share one cache.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if cancelled := For(ctx, v, v.Current(), providers.Query{Prompt: "@web/cart.ts"}); scoresFor(v, "@web/cart.ts") == cancelled {
		t.Error("they were served again")
	}
}

func TestWithoutAPromptUsedOutranksChangedAndThatOutranksOpen(t *testing.T) {
	v := indexed(t, openShop(t))
	viewtest.Must(t, v.Current().Record(t.Context(), "used", []string{"web/price.ts"}, "", ""))
	rapid.Check(t, func(t *rapid.T) {
		in, _ := drawInput(t, v, "")
		s := score(t.Context(), in, false, nil)
		class := func(path string) int {
			isChanged := slices.Contains(in.changes.Files, gitrepo.Change{Path: path})
			return slices.Index([]bool{path == "web/price.ts", isChanged, slices.Contains(in.open, path), true}, true)
		}
		if got := slices.Collect(s.Likeliest()); len(got) == 0 || !slices.IsSortedFunc(got, func(a, b string) int { return class(a) - class(b) }) {
			t.Fatalf("got:\n%s", describe(s))
		}
	})
}

func FuzzAnyPromptGivesFilesOfTheRootInOrder(f *testing.F) {
	v := viewtest.Of(f, shop)
	f.Add("Fix parseURL, max_size and 設計: fixing\xff @web/cart.ts")
	f.Add("Traceback:\n  File \"../../billing/tax.py\", line 3\n```\nsend_invoice(\n<!-- .env ")
	f.Fuzz(func(t *testing.T, prompt string) {
		s, last := scoresFor(v, prompt), math.Inf(1)
		for _, file := range s.sheet.Files {
			if _, exists := shop[file.Path]; !exists || file.Path == ".env" || !(file.Score <= last) {
				t.Fatalf("got:\n%s", describe(s))
			}
			last = file.Score
		}
	})
}

func TestALongPromptKeepsItsTitleAndWhatFollowsItsCode(t *testing.T) {
	v, log := indexed(t, openShop(t)), strings.Repeat("at step 12\n", 1500)
	for prompt, want := range map[string]string{
		"Refunds of an invoice fail\n```\n" + log + log + "```\n":                                  "billing/billing/refund.py",
		"Hello\n" + log + "```\n" + log + log + "```\nAlso mend the tax rate of each customer in ": "billing/tax.py",
	} {
		short := Shorten(prompt)
		if s := scoresFor(v, short); len(short) > maxPromptBytes || strings.Count(short, "```") != 2 || s.sheet.Files[0].Path != want {
			t.Errorf("%d bytes give:\n%s", len(short), describe(s))
		}
	}
}
