package filetype

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for file, want := range map[string]Type{
		"src/a.hxx":      {Code, "cpp", Header},
		"tool.PYW":       {Code, "python", Ordinary},
		"lib/db.rake":    {Code, "ruby", Ordinary},
		"a/Makefile":     {Code, "makefile", Ordinary},
		"home/.bashrc":   {Code, "bash", Ordinary},
		"README":         {Document, "", Ordinary},
		"Cargo.lock":     {Data, "", Generated},
		"a.go/unknown":   {Kind: Other},
		"makefile.weird": {Kind: Other},
	} {
		if got := Of(file); got != want {
			t.Errorf("%s is %+v, want %+v", file, got, want)
		}
	}
}

func TestARareExtensionMakesNoPath(t *testing.T) {
	for word, want := range map[string]bool{"main.go": true, "john.ru": false, "makefile": false, "a.unknown": false} {
		if got := HasCommonExtension(word); got != want {
			t.Errorf("%s: got %t", word, got)
		}
	}
}

func TestNoNameIsListedTwice(t *testing.T) {
	seen := map[string]bool{}
	for _, row := range table {
		for name := range strings.FieldsSeq(strings.ReplaceAll(row.names, "?", "")) {
			if seen[name] || name != strings.ToLower(name) || !strings.ContainsAny(name[:1], "./_") {
				t.Errorf("%q is repeated or misspelt", name)
			}
			seen[name] = true
		}
	}
}
