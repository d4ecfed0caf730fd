package report

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWriteReplacesOnlyWhatWasMeasured(t *testing.T) {
	dir := t.TempDir()
	page := filepath.Join(dir, "performance.md")
	const kept = "\n## Two\n\nKept.\n\n| <all> | 2 s (p95 3 s) | fzf: 4 s (p95 5 s); fff: 6 s |\n"
	if err := os.WriteFile(page, []byte("above\n"+begin+"\n## One\n\nStale.\n"+kept+"\n"+end+"below\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	var r Result
	r.Say("The median of %d.", 9)
	r.Row("`piped`", "1 ms", "`rg | fzf`: 4 ms")
	r.Row("alone", "7 ms")
	if err := Write(dir, []Section{{"one", "One", &r}, {"two", "Two", nil}, {"three", "Three", nil}}); err != nil {
		t.Fatal(err)
	}
	want := "above\n" + begin +
		"\n## One\n\n`-only one`. The median of 9.\n\n| | mentionls | Beside it |\n| --- | --- | --- |\n| `piped` | 1 ms | `rg \\| fzf`: 4 ms |\n| alone | 7 ms | |\n" +
		kept + "\n## Three\n\n`-only three`. Not measured.\n\n" + end + "below\n"
	text, _ := os.ReadFile(page)
	if string(text) != want {
		t.Errorf("got:\n%s\nwant:\n%s", text, want)
	}
}

func TestWriteLeavesAPageWithoutMarkers(t *testing.T) {
	dir := t.TempDir()
	page := filepath.Join(dir, "performance.md")
	if err := os.WriteFile(page, []byte("mine\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := Write(dir, nil)
	if text, _ := os.ReadFile(page); err == nil || string(text) != "mine\n" {
		t.Errorf("got %v, and the page is %q", err, text)
	}
}
