package aggregate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/testmain"
	"github.com/mentionls/mentionls/providers"
)

func TestMain(m *testing.M) { testmain.Run(m) }

// fake is a source with so many items, whose ids are its own, the query and a number. Its prefix is its id.
type fake struct {
	providers.Source
	id        string
	count     int
	err       error
	delay     time.Duration
	state     capabilities.State
	onPrepare func() providers.Prepared
}

func (f fake) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: f.id, Prefix: f.id, Capabilities: capabilities.SourceCapabilities{Provenance: []string{"agents"}}}
}

func (f fake) Complete(_ context.Context, query providers.Query) (providers.Page, error) {
	time.Sleep(f.delay)
	items := make([]capabilities.Item, f.count)
	for i := range items {
		items[i].Ref = capabilities.Ref{Source: f.id, ID: fmt.Sprint(f.id, query.Text, i)}
	}
	page := providers.Paginate(items, query.Limit)
	page.Freshness.State = f.state
	return page, f.err
}

func (f fake) Prepare(context.Context, string) (providers.Prepared, error) {
	return f.onPrepare(), f.err
}

// complete asks all the sources, and gives each a second.
func complete(ctx context.Context, s Sources, limit int) (completion, error) {
	return s.Complete(ctx, nil, "", providers.Query{List: providers.List{Limit: limit}}, func(providers.Source, bool) time.Duration { return time.Second })
}

func noTimeout(providers.Source, bool) time.Duration { return 0 }

func ids(page completion) (all []string) {
	for _, item := range page.Result.Items {
		all = append(all, item.Ref.ID)
	}
	return all
}

func TestPagesAreFullFairAndHoldEachItemOnceInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counts, limits := rapid.SliceOfN(rapid.IntRange(0, 25), 1, 4).Draw(t, "counts"), rapid.IntRange(1, 12)
		var sources Sources
		for i, count := range counts {
			sources = append(sources, fake{id: string(rune('a' + i)), count: count})
		}
		next := func(ctx context.Context, limit int) (completion, error) {
			return sources.Complete(ctx, nil, "", providers.Query{List: providers.List{Limit: limit}}, noTimeout)
		}
		for served := make([]int, len(counts)); next != nil; {
			limit := limits.Draw(t, "limit")
			// The model deals the places out one by one, and then lists them by source.
			taken, left := make([]int, len(counts)), limit
			for range limit {
				for i := range counts {
					if left > 0 && served[i]+taken[i] < counts[i] {
						taken[i], left = taken[i]+1, left-1
					}
				}
			}
			var want []string
			for i := range counts {
				for range taken[i] {
					want, served[i] = append(want, fmt.Sprintf("%c%d", 'a'+i, served[i])), served[i]+1
				}
			}
			// A cursor that was used before, with another limit, still gives the same page.
			_, earlier := next(t.Context(), limits.Draw(t, "earlier limit"))
			page, err := next(t.Context(), limit)
			if earlier != nil || err != nil || !slices.Equal(ids(page), want) || (page.Next == nil) != slices.Equal(served, counts) {
				t.Fatalf("got %q, %v, %v, want %q", ids(page), earlier, err, want)
			}
			next = page.Next
		}
	})
}

func TestAQueryReachesTheSourcesThatItNames(t *testing.T) {
	sources := Sources{fake{id: "a", count: 1}, fake{id: "b", count: 1}, fake{id: "c", count: 1}}
	for _, c := range []struct{ named, fallback, text, want string }{
		{"", "b", "x", "bx0"},
		{"", "absent", "x", "ax0 bx0 cx0"},
		{"", "b", "c:x:y", "cx:y0"},
		{"", "b", ":x", "b:x0"},
		{"c a c", "b", "x", "cx0 ax0"},
		{"c a", "b", "a:x", "ax0"},
		{"a", "b", "c:x", "ac:x0"},
		{"a absent", "b", "x", string(capabilities.UnknownSource)},
	} {
		page, err := sources.Complete(t.Context(), strings.Fields(c.named), c.fallback, providers.Query{List: providers.List{Limit: 9}, Text: c.text}, noTimeout)
		if got := strings.Join(ids(page), " ") + string(capabilities.CodeOf(err)); got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestAFilterThatASourceLacksIsRefused(t *testing.T) {
	for provenance, want := range map[*capabilities.Provenance]capabilities.Code{{Agents: []string{"x"}}: "", {Members: []string{}}: capabilities.FilterUnsupported} {
		_, err := Sources{fake{id: "a"}}.Complete(t.Context(), nil, "a", providers.Query{List: providers.List{Limit: 1}, Provenance: provenance}, noTimeout)
		if capabilities.CodeOf(err) != want {
			t.Errorf("%+v gave %v", provenance, err)
		}
	}
}

func TestWhichFailuresEndARequestAndWhichAreListed(t *testing.T) {
	for _, c := range []struct {
		code                     capabilities.Code
		endsAlone, endsAmongMore bool
	}{
		{capabilities.SourceFailed, false, false},
		{capabilities.AuthorizationRequired, false, false},
		{capabilities.InvalidParams, true, false},
		{capabilities.OutsideWorkspace, true, true},
	} {
		sources := Sources{fake{id: "bad", count: 5, err: capabilities.Errorf(c.code, "no")}, fake{id: "good", count: 1}}
		for others, ends := range []bool{c.endsAlone, c.endsAmongMore} {
			synctest.Test(t, func(t *testing.T) {
				page, err := complete(t.Context(), sources[:1+others], 2)
				listed := len(page.Result.Errors) == 1 && page.Result.Errors[0].Code == c.code && len(page.Result.Items) == others && page.Next == nil
				if ends && capabilities.CodeOf(err) != c.code || !ends && !listed {
					t.Errorf("%s beside %d others gave %+v, %v", c.code, others, page.Result, err)
				}
			})
		}
	}
}

func TestSlowSourcesCostOneTimeoutBetweenThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		page, err := complete(t.Context(), Sources{fake{id: "a", delay: time.Hour}, fake{id: "b", delay: time.Hour}, fake{id: "c", count: 1, delay: time.Second / 2}}, 5)
		if err != nil || time.Since(start) != time.Second || len(page.Result.Errors) != 2 || !slices.Equal(ids(page), []string{"c0"}) {
			t.Errorf("got %+v, %v after %v", page.Result, err, time.Since(start))
		}
		time.Sleep(time.Hour) // The slow sources end meanwhile.
	})
}

func TestOneStaleSourceMakesEveryPageStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		page, err := complete(t.Context(), Sources{fake{id: "a", count: 1, state: capabilities.Stale}, fake{id: "b", count: 9, state: capabilities.Fresh}}, 2)
		for ; err == nil && page.Next != nil && page.Result.Freshness.State == capabilities.Stale; page, err = page.Next(t.Context(), 2) {
			t.Log(ids(page))
		}
		if err != nil || page.Result.Freshness.State != capabilities.Stale {
			t.Errorf("got %+v, %v", page.Result, err)
		}
	})
}

func TestPrepareLeavesNothingBehindWhenOneRefFails(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		copies := 0
		copied := func() providers.Prepared { copies++; return providers.Prepared{Discard: func() { copies-- }} }
		sources := Sources{
			fake{id: "good", onPrepare: copied},
			fake{id: "cancels", onPrepare: func() providers.Prepared { cancel(); return copied() }},
			fake{id: "fails", err: errors.New("no"), onPrepare: func() providers.Prepared { return providers.Prepared{} }},
		}
		refs := slices.Repeat([]capabilities.Ref{{Source: "good"}}, rapid.IntRange(1, 5).Draw(t, "refs"))
		odd, want := rapid.SampledFrom([]string{"good", "cancels", "fails", "absent"}).Draw(t, "odd one"), 0
		refs[rapid.IntRange(0, len(refs)-1).Draw(t, "at")].Source = odd
		if odd == "good" {
			want = len(refs)
		}
		if references, err := sources.Prepare(ctx, refs); len(references) != want || copies != want || (err == nil) != (want > 0) {
			t.Fatalf("got %d references, %d copies and %v", len(references), copies, err)
		}
	})
}

func TestCodedKeepsACodeAndACancellation(t *testing.T) {
	for err, want := range map[error]capabilities.Code{
		nil: "", context.Canceled: "", errors.New("no"): capabilities.SourceFailed, capabilities.Errorf(capabilities.NotFound, "no"): capabilities.NotFound,
	} {
		if got := Coded(err); capabilities.CodeOf(got) != want || (got == nil) != (err == nil) {
			t.Errorf("%v became %v", err, got)
		}
	}
}
