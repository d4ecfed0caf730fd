//go:build unix

package e2e

import (
	"slices"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

func TestSARIFValidatesAgainstItsSchema(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("my docs/AGENTS.md", "@src/gone[1].ts and [a link](gone.md)\n")
	w.write("src/here.ts", "")
	report, err := sarif.FromString(w.shell("mentionls check --format sarif").stdout)
	must(t, err)
	must(t, report.Validate())
	var got []string
	for _, result := range report.Runs[0].Results {
		got = append(got, *result.RuleID+" "+result.Level+" "+*result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
	}
	if want := []string{"missing error my%20docs/AGENTS.md", "dead_link warning my%20docs/AGENTS.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
