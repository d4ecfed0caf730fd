package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/bench/internal/report"
)

// A heading that the code does not know would lose its figures at the next run.
func TestThePageIsAsTheBenchmarkLeavesIt(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("..", "docs"))); err != nil {
		t.Fatal(err)
	}
	if err := report.Write(dir, unmeasuredPage()); err != nil {
		t.Fatal(err)
	}
	kept, _ := os.ReadFile(filepath.Join("..", "docs", "performance.md"))
	written, _ := os.ReadFile(filepath.Join(dir, "performance.md"))
	if strings.ReplaceAll(string(kept), "\r\n", "\n") != string(written) {
		t.Errorf("a run that measures nothing would change the page to:\n%s", written)
	}
}
