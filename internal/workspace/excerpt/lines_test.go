package excerpt

import (
	"strings"
	"testing"
)

func FuzzATitledBlockHoldsItsLine(f *testing.F) {
	f.Add("describe('cart', () => {\n  it(\"adds\", () => {\n\n    add()\n  })\n})\n")
	f.Add("test 'a' do\r\tb\rend")
	f.Fuzz(func(t *testing.T, text string) {
		lines := Split(text)
		for line := 1; line <= lines.Last(); line++ {
			holder, ok := lines.HolderOf(nil, line)
			if !ok {
				continue
			}
			r := holder.Lines
			if r.StartLine < 1 || line < r.StartLine || line > r.EndLine || strings.Count(lines.Numbered(r), "\n") != r.EndLine-r.StartLine+1 {
				t.Fatalf("line %d of %q is held by %+v", line, text, r)
			}
		}
	})
}
