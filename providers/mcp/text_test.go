package mcp

import (
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTemplatesAreFilled(t *testing.T) {
	for _, c := range []struct {
		raw    string
		values []string
		want   string
	}{
		{"issue://{id}", []string{"a/b c"}, "issue://a%2Fb%20c"},
		{"file:///{+path}", []string{"a/é%.go"}, "file:///a/%C3%A9%25.go"},
		{"repo://{owner}/{name}/readme", []string{"acme"}, "repo://acme/{name}/readme"},
		{"repo://{name}/contents{/path*}", []string{"api", "a/b"}, "repo://api/contents/a/b"},
		{"search://code{?q,limit}", []string{"a&b"}, "search://code?q=a%26b"},
		{"doc://{id}{?rev}", []string{"7"}, "doc://7"},
		{"doc://{id:3}{.format}{#part}", []string{"7", "md", "a/b"}, "doc://7.md#a/b"},
		{"map://{x,y}", []string{"1", "2"}, "map://1,2"},
	} {
		template, ok := parseTemplate(c.raw)
		if got := template.spell(c.values); !ok || got != c.want {
			t.Errorf("%s with %q is %s, want %s", c.raw, c.values, got, c.want)
		}
	}
	for _, raw := range []string{"plain:", "open://{id", "empty://{}", "nested://{a{b}}"} {
		if _, ok := parseTemplate(raw); ok {
			t.Errorf("%s is taken for a template", raw)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("repo://{owner}/{+path}{?rev}", "repo://a/b%20c")
	f.Add("x:{a}{b}{/c*}", "x:%zz/{")
	f.Fuzz(func(t *testing.T, raw, text string) {
		parsed, ok := parseTemplate(raw)
		if !ok {
			return
		}
		c := &catalog{templates: []template{parsed}}
		if r, ok := c.find(parsed.spell(nil)); !ok || !r.group {
			t.Errorf("the group of %q is not found by its id %q", raw, parsed.spell(nil))
		}
		if values, _, _ := parsed.bind(text); len(values) >= len(parsed.slots) {
			t.Errorf("%q leaves no slot of %q to complete", text, raw)
		}
		if r := c.describe(text); r.uri != text {
			t.Errorf("%q is described as %q", text, r.uri)
		}
	})
}

func TestPartsAreJoined(t *testing.T) {
	got := join([]*sdk.ResourceContents{{Text: "one"}, {URI: "img:1", Blob: []byte{0, 1}}, {Blob: []byte("\ufefftwo\n")}})
	if want := "one\n[img:1: 2 bytes of binary content, left out]\ntwo\n"; !slices.Equal(got.data, []byte(want)) || got.binary {
		t.Errorf("got %q, want %q", got.data, want)
	}
}
