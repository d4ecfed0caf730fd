package index_test

import (
	"slices"
	"testing"

	"github.com/mentionls/mentionls/index"
)

func TestAListingHasEachSoundPathOnce(t *testing.T) {
	listing := index.NewListing([]string{"a", "a/b/c.go", "a/b/c.go", "d.go", "", ".", "../e", "/f", "g//h", ".git/config", "i\x00", "\xff"})
	got, err := listing.Match(t.Context(), "", 100)
	slices.Sort(got)
	if want := []string{"a/", "a/b/", "a/b/c.go", "d.go"}; err != nil || !slices.Equal(got, want) || listing.Len() != len(want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}
