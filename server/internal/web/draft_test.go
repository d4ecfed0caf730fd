package web

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestATextIsWrittenOnlyWhenItDiffers(t *testing.T) {
	file, longAgo := filepath.Join(t.TempDir(), "drafts", "a.scope"), time.Unix(1e9, 0)
	for _, step := range []struct {
		text    string
		written bool
	}{{"tax", true}, {"tax", false}, {"till", true}} {
		if _, err := keepText(file, &step.text); err != nil {
			t.Fatal(err)
		}
		info, err := os.Stat(file)
		if err != nil {
			t.Fatal(err)
		}
		if kept, err := keepText(file, nil); err != nil || *kept != step.text || info.ModTime().After(longAgo) != step.written {
			t.Errorf("%+v left %q, last written at %v: %v", step, *kept, info.ModTime(), err)
		}
		if err := os.Chtimes(file, longAgo, longAgo); err != nil {
			t.Fatal(err)
		}
	}
}
