package model

import (
	"slices"
	"testing"
	"time"
)

// The folder in testdata pins format 1, and is never regenerated.
func TestFormatOneOpens(t *testing.T) {
	folder := Folder("testdata/format-1")
	want := Info{Stage: Sem, Name: "a/b", License: "mit", Bytes: 1880, Checksum: 0xad8a1bdd, Installed: time.Date(2026, 12, 31, 9, 5, 0, 293022140, time.UTC)}
	if installed := must(folder.List()); !slices.Equal(installed, []Info{want}) {
		t.Fatalf("the list is %+v", installed)
	}
	models := folder.Open()
	if models.Version != "ad8a1bdd" {
		t.Errorf("the version is now %s, so stored vectors would be made again", models.Version)
	}
	static := must(models.Static())
	vectorOf := func(word string) []float32 {
		vector := make([]float32, static.Dimensions())
		static.Add(vector, static.Tokens(word))
		return vector
	}
	if !slices.Equal(vectorOf("cat"), vectorOf("kitten")) || slices.Equal(vectorOf("cat"), vectorOf("fish")) {
		t.Error("the words have lost their meanings")
	}
}
