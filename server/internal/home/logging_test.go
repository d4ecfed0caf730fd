package home

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/zap"
)

func TestLoggersShareOneRotatingFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "logs")
	path := filepath.Join(dir, "test.log")
	loggers := []*zap.Logger{NewLogger(path), NewLogger(path), NewLogger(path)}
	const entries = 80 // of 100 kB: one rotation
	for i := range entries {
		loggers[i%len(loggers)].Info(strings.Repeat("x", 100_000))
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.log"))
	whole := 0
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil || len(content) > maxMegabytes<<20 {
			t.Errorf("%s: %d bytes, %v", file, len(content), err)
		}
		for line := range bytes.Lines(content) {
			if json.Valid(line) {
				whole++
			}
		}
	}
	if len(files) != 2 || whole != entries {
		t.Errorf("got %d whole entries in %v", whole, files)
	}
}

func TestLoggingResumesOnceItsFolderCanBeMade(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "logs")
	if err := os.WriteFile(dir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "test.log")
	log := NewLogger(path)
	log.Error("dropped")
	if err := os.Remove(dir); err != nil {
		t.Fatal(err)
	}
	log.Error("kept")
	if content, _ := os.ReadFile(path); !bytes.Contains(content, []byte("kept")) || bytes.Contains(content, []byte("dropped")) {
		t.Errorf("got %s", content)
	}
}
