package sets

import (
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
)

func TestGlobsApplyInTurnAndLeaveOutIgnoredFiles(t *testing.T) {
	v := viewtest.Of(t, map[string]string{".ignore": "*.log\n", "a.go": "", "src/b.go": "", "src/b_test.go": "", "src/deep/c.go": "", "src/run.log": ""})
	for globs, want := range map[string]string{
		"src":                       "src/b.go src/b_test.go src/deep/c.go",
		"src/*":                     "src/b.go src/b_test.go",
		"*.go":                      "a.go",
		"src/deep a.go **/c.go":     "a.go src/deep/c.go",
		"src/ !**/*_test.go":        "src/b.go src/deep/c.go",
		"**/*.go !src src/deep":     "a.go src/deep/c.go",
		"!src/b.go src/b.go":        "src/b.go",
		"src/run.log absent ../* [": "",
	} {
		v.Current().Sets = map[string][]string{"s": strings.Fields(globs)}
		page, err := New(v).Children(t.Context(), "s", providers.List{Limit: 9})
		var got []string
		for _, item := range page.Items {
			got = append(got, item.Path)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s has %q, %v, want %s", globs, got, err, want)
		}
	}
}

func TestOnlyAWholeNameResolvesAndAPartGetsCandidates(t *testing.T) {
	v := viewtest.Of(t, nil)
	v.Current().Sets = map[string][]string{"backend": {"absent"}, "docs": {"*.md"}}
	if found, err := New(v).Resolve(t.Context(), "backend"); err != nil || !found.Exact || !found.Item.Members || found.Item.InsertText != "@set:backend" {
		t.Errorf("got %+v, %v", found, err)
	}
	found, err := New(v).Resolve(t.Context(), "back")
	if err != nil || found.Status != capabilities.StatusMissing || len(found.Candidates) != 1 || found.Candidates[0].Label != "backend" {
		t.Errorf("got %+v, %v", found, err)
	}
}
