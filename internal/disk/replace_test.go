package disk

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFileIsReplacedThoughSomebodyReadsItForAMoment(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	if err := Replace(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(50*time.Millisecond, func() { reader.Close() })
	err = Replace(path, []byte("new"), 0o644)
	if got, _ := os.ReadFile(path); err != nil || string(got) != "new" {
		t.Errorf("the file holds %q: %v", got, err)
	}
}
