package view

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/internal/agents"
)

// walk follows the imports of files that each import some others, from the file a.
func walk(t *testing.T, instructions string, imports map[string]string) (loaded string, reads int) {
	dir := t.TempDir()
	tree := WalkImports(agents.ImportsOf(instructions), filepath.Join(dir, "a.md"), dir, func(abs string) (string, string, error) {
		reads++
		names, exists := imports[strings.TrimSuffix(filepath.Base(abs), ".md")]
		if !exists {
			return abs, "", fs.ErrNotExist
		}
		text := ""
		for name := range strings.FieldsSeq(names) {
			text += "@" + name + ".md\n\n"
		}
		return abs, text, nil
	})
	for _, file := range tree.Loaded() {
		loaded += strings.TrimSuffix(filepath.Base(file.Path), ".md")
	}
	return loaded, reads
}

func TestEachAgentFollowsImportsInItsOwnWay(t *testing.T) {
	for _, c := range []struct {
		imports        map[string]string
		claude, gemini string
	}{
		{map[string]string{"a": "b gone", "b": "a b"}, "ab", "ab"},
		{map[string]string{"a": "b c", "b": "d", "c": "d", "d": ""}, "abdc", "abdcd"},
		{map[string]string{"a": "b e", "b": "c", "c": "d", "d": "e", "e": "f", "f": "g", "g": ""}, "abcde", "abcdefefg"},
	} {
		claude, _ := walk(t, "CLAUDE.md", c.imports)
		if gemini, _ := walk(t, "GEMINI.md", c.imports); claude != c.claude || gemini != c.gemini {
			t.Errorf("%v: Claude Code loads %s, and Gemini CLI %s", c.imports, claude, gemini)
		}
	}
}

func TestFilesThatAllImportEachOtherAreReadOnceAndEnd(t *testing.T) {
	const count = 40
	names := []string{"a"}
	for i := range count - 1 {
		names = append(names, fmt.Sprint("n", i))
	}
	imports := map[string]string{}
	for _, name := range names {
		imports[name] = strings.Join(names, " ")
	}
	if loaded, reads := walk(t, "GEMINI.md", imports); reads != count || len(loaded) > 100_000 {
		t.Errorf("%d reads, and a list of %d bytes", reads, len(loaded))
	}
}
