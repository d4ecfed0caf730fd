package view

import "testing"

func TestBelowWithDriveLetters(t *testing.T) {
	for _, c := range []struct {
		root, abs, want    string
		ignoreCase, inside bool
	}{
		{"C:/shop", "c:/Shop/src/A.go", "src/A.go", true, true},
		{"C:/", "C:/a.go", "a.go", true, true},
		{"C:/shop", "D:/shop/a.go", "", true, false},
		{"//host/share", "//HOST/share/a", "a", true, true},
		{"/shop", "/Shop/a", "", false, false},
		{"/shop", "/shopping/a", "", false, false},
		{"/", "/a", "a", false, true},
	} {
		if got, inside := Below(c.root, c.abs, c.ignoreCase); inside != c.inside || inside && got != c.want {
			t.Errorf("Below(%q, %q) = %q, %t", c.root, c.abs, got, inside)
		}
	}
}

func TestSlashedReadsFileURIs(t *testing.T) {
	for uri, want := range map[string]string{"file:///c%3A/my%20shop/a(1.go": "c:/my shop/a(1.go", "file://localhost/a%23b": "/a#b"} {
		if got := Slashed(uri); got != want {
			t.Errorf("Slashed(%q) = %q, want %q", uri, got, want)
		}
	}
}
