package server_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server"
	"github.com/mentionls/mentionls/server/internal/check"
)

// The names that files have before and after a move.
var (
	oldNames = []string{"a.go", "src/b.go", "src/deep/c.ts", "my docs/plan.md", "app/(shop)/page.tsx", "文档/说明.md"}
	newNames = []string{"server.go", "lib/x.go", "new dir/y z.go", "app/[id]/w.ts", "倉庫/在庫.go", "docs/a.go"}
	// prose goes between the references, and must stay byte for byte.
	prose = []string{" ", " and ", ". Then ", ", ", "\n", "\n\n- ", " 倉庫の在庫 ", " me@example.com ", " `code` "}
)

// TestARenameKeepsEveryReferenceAndEveryOtherByte moves a file, a folder or the document itself, under random documents.
func TestARenameKeepsEveryReferenceAndEveryOtherByte(t *testing.T) {
	t.Setenv("MENTIONLS_HOME", t.TempDir())
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	must := func(t *rapid.T, errs ...error) {
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		actual, err := os.MkdirTemp(parent, "root")
		root := actual
		if rapid.Bool().Draw(t, "a linked root") {
			root += ".link"
			must(t, err, os.Symlink(actual, root))
		}
		save := func(name string, content []byte) {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755), os.WriteFile(filepath.Join(root, name), content, 0o644))
		}
		for _, name := range oldNames {
			save(name, []byte(name))
		}
		save(".mentionls.toml", []byte(`encoding = "shift_jis"`))
		name := rapid.SampledFrom([]string{"AGENTS.md", "docs/guide.md", "src/CLAUDE.md"}).Draw(t, "document")
		encoding := rapid.SampledFrom([]string{"utf-8", "utf-16le", "utf-16be", "shift_jis"}).Draw(t, "encoding")
		set, _ := charset.Named(encoding)
		stored := charset.Text{Charset: set, BOM: set.IsUTF16() || encoding == "utf-8" && rapid.Bool().Draw(t, "BOM")}
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")

		// Shift-JIS lacks the characters of the last name.
		targets := rapid.SliceOfN(rapid.SampledFrom(oldNames[:len(oldNames)-len(encoding)/len("shift_jis")]), 1, 5).Draw(t, "targets")
		text, pattern := "在庫 ", "^在庫 "
		for _, target := range targets {
			relative := disk.Relative(filepath.Dir(name), target)
			reference := rapid.SampledFrom([]string{
				mention.Format(capabilities.Claude, mention.File{Path: relative}), mention.Format(capabilities.Gemini, mention.File{Path: relative}),
				mention.Format(capabilities.Claude, mention.File{Path: filepath.ToSlash(filepath.Join(root, target))}), "[see](<" + relative + ">)",
			}).Draw(t, "reference")
			between := strings.ReplaceAll(rapid.SampledFrom(prose).Draw(t, "prose"), "\n", lineEnd)
			text, pattern = text+reference+between, pattern+`[@\[][^\r\n]+`+regexp.QuoteMeta(between)
		}
		raw, err := stored.Encode([]byte(text))
		must(t, err)
		save(name, raw)
		moves := [][2]string{{targets[0], rapid.SampledFrom(newNames).Draw(t, "new name")}, {"src", "lib/new src"}}
		if name == "AGENTS.md" && rapid.Bool().Draw(t, "a link to it") {
			must(t, os.Symlink(name, filepath.Join(root, "CLAUDE.md")))
		} else {
			moves = append(moves, [2]string{name, "far/away/" + filepath.Base(name)})
		}
		move := rapid.SampledFrom(moves).Draw(t, "move")
		moved := check.Moves{filepath.Join(root, move[0]): filepath.Join(root, move[1])}

		ctx := context.Background()
		service, err := server.Open(ctx, server.Options{Roots: []string{root}, Writable: true})
		must(t, err)
		defer service.Close()
		result, err := service.Move(ctx, capabilities.MoveParams{Path: move[0], To: move[1]})
		must(t, err)
		if result.Problems != nil {
			t.Fatalf("skipped %v", result.Problems)
		}

		file := moved.After(filepath.Join(root, name))
		raw, err = os.ReadFile(file)
		after := charset.Decode(raw, set)
		must(t, err)
		if after.Charset != set || after.BOM != stored.BOM || !regexp.MustCompile(pattern+"$").Match(after.UTF8) {
			t.Fatalf("%q became %q", text, after.UTF8)
		}
		byPlace := map[int]string{}
		for _, old := range oldNames {
			found, err := service.References(ctx, capabilities.ReferencesParams{Path: moved.After(filepath.Join(root, old))})
			must(t, err)
			for _, at := range found.References {
				byPlace[at.Line<<16+at.Column] = old
			}
		}
		var named []string
		for _, place := range slices.Sorted(maps.Keys(byPlace)) {
			named = append(named, byPlace[place])
		}
		if !slices.Equal(named, targets) {
			t.Fatalf("%q became %q, which names %q", text, after.UTF8, named)
		}
	})
}
