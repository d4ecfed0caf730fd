package view

import "testing"

func TestSlashedReadsFileURIs(t *testing.T) {
	for uri, want := range map[string]string{"file:///c%3A/my%20shop/a(1.go": "c:/my shop/a(1.go", "file://localhost/a%23b": "/a#b"} {
		if got := Slashed(uri); got != want {
			t.Errorf("Slashed(%q) = %q, want %q", uri, got, want)
		}
	}
}
