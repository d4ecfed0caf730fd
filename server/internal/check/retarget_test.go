package check

import (
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

func TestRetargetKeepsTheForm(t *testing.T) {
	for _, c := range []struct{ text, path, want string }{
		{"@a.go#L5-10", "b/c.go", "@b/c.go#L5-10"},
		{"@a.go:5:2", "b c.go", `@"b c.go:5:2"`},
		{`@"ab.md#L5"`, `c".md`, `@"c\".md#L5"`},
		{`@"a b.md"#Intro`, "c.md", `@c.md#Intro`},
		{`@a\ b.md`, "c d.md", `@c\ d.md`},
		{"[@a.go](file:///w/a.go#L5:10)", "/w/b (1).go", "[@b (1).go](file:///w/b%20%281%29.go#L5:10)"},
		{`[@the plan](docs/a.md#next%20steps "Plan")`, "a:b.md", `[@the plan](./a:b.md#next%20steps "Plan")`},
		{"[@src](/w/src/)", "/w/lib/", "[@lib](/w/lib/)"},
	} {
		m := writtenMention{Mention: text.Mention{Mention: capabilities.Mention{Text: c.text}}}
		if got := m.retarget(c.path, m.Written().Place); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.text, c.path, got, c.want)
		}
	}
}
