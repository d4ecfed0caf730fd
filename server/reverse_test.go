package server_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server"
)

var (
	shopFiles = []string{"AGENTS.md", "manual/tour.md", "manual/deep/prices.md", "till/notes.md", "till/ring/bell.go", "art/shop.svg"}
	// plainForms take a path from the document's folder, then one from the root, then the first without an extension of Markdown.
	plainForms = []string{
		"[see](%[1]s)", "![](%[1]s#top)", "[see](<%[1]s>)", "[see](%[3]s)", "@%[1]s", "`%[2]s`", "`cat %[2]s`",
		`<img srcset="%[1]s 2x, %[1]s 3x">`, `<video poster='%[1]s'>`, "\n\n!!! note\n\n    [see](%[1]s)\n\n", "\n\n[label]: %[1]s\n\n",
	}
	// roundaboutForms are spellings that only git can bring back.
	roundaboutForms = []string{"[see](./%[1]s)", "[see](./%[3]s)", "@./%[1]s"}
	// bystanders look like references, and are none.
	bystanders = []string{
		"and", "`/till/ring/bell.go`", "till/ring/bell.go", "[[prices]]", "[site](/manual/tour)", "<https://example.com/manual/tour.md>", "🧪 在庫",
		"\n```\n[x](manual/tour.md) @art/shop.svg\n```\n", "<!-- @art/shop.svg -->", "\n<!-- mentionls-ignore -->\n[x](manual/tour.md) `art/shop.svg`\n",
	}
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestAMoveAndItsReverseRestoreEveryByte(t *testing.T) {
	t.Setenv("MENTIONLS_HOME", t.TempDir())
	parent, rewritten := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		must := func(errs ...error) {
			if err := errors.Join(errs...); err != nil {
				t.Fatal(err)
			}
		}
		root, err := os.MkdirTemp(parent, "root")
		must(err)
		forms, committed := plainForms, rapid.Bool().Draw(t, "committed")
		if committed {
			forms = append(roundaboutForms, forms...)
		}
		// A document's pattern lets nothing change but the paths.
		patterns := map[string]string{}
		for _, file := range shopFiles {
			text := file + "\n\n"
			patterns[file] = regexp.QuoteMeta(text)
			for range strings.Count(file, ".md") * rapid.IntRange(1, 6).Draw(t, "references") {
				target, form := rapid.SampledFrom(shopFiles).Draw(t, "target"), rapid.SampledFrom(forms).Draw(t, "form")
				relative, between := disk.Relative(path.Dir(file), target), " "+rapid.SampledFrom(bystanders).Draw(t, "bystander")+" "
				text += fmt.Sprintf(form, relative, target, strings.TrimSuffix(relative, ".md")) + between
				patterns[file] += strings.ReplaceAll(regexp.QuoteMeta(fmt.Sprintf(strings.Replace(form, "./", "", 1), "§", "§", "§")+between), "§", `[\pL\d./-]+`)
			}
			if rapid.Bool().Draw(t, "CRLF") {
				text, patterns[file] = strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(patterns[file], "\n", "\r\n")
			}
			must(os.MkdirAll(filepath.Join(root, path.Dir(file)), 0o755), os.WriteFile(filepath.Join(root, file), []byte(text), 0o644))
		}
		must(os.WriteFile(filepath.Join(root, ".mentionls.toml"), []byte("[sets] # till\nall = ['till', \"!manual/deep/*.md\"]\n"), 0o644))
		must(os.Symlink("../art/shop.svg", filepath.Join(root, "till", "sign.svg")))
		if committed {
			for _, args := range []string{"init -q", "-c core.autocrlf=false add .", "-c user.name=Test -c user.email=test@example.com commit -qm One"} {
				must(exec.Command("git", append([]string{"-C", root}, strings.Fields(args)...)...).Run())
			}
		}
		read := func() map[string]string {
			files := map[string]string{}
			must(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
				if name == ".git" {
					return fs.SkipDir
				}
				content, _ := os.ReadFile(filepath.Join(root, name))
				if link, _ := os.Readlink(filepath.Join(root, name)); !entry.IsDir() {
					files[name] = link + string(content)
				}
				return err
			}))
			return files
		}
		from := rapid.SampledFrom(append([]string{"manual", "manual/deep", "till", "art"}, shopFiles...)).Draw(t, "from")
		to := path.Join(rapid.SampledFrom([]string{"cellar", "far/away", "倉庫"}).Draw(t, "folder"), rapid.SampledFrom([]string{"", "new-"}).Draw(t, "prefix")+path.Base(from))
		service, err := server.Open(context.Background(), server.Options{Roots: []string{root}, Writable: true})
		must(err)
		defer service.Close()
		move := func(from, to string) {
			result, err := service.Move(context.Background(), capabilities.MoveParams{Path: from, To: to})
			must(err)
			if result.Problems != nil {
				t.Fatalf("moving %s to %s: %v", from, to, result.Problems)
			}
			rewritten += len(result.Rewritten)
		}

		before := read()
		move(from, to)
		during := read()
		for file, pattern := range patterns {
			if rest, moved := strings.CutPrefix(file, from); moved {
				file = to + rest
			}
			if !regexp.MustCompile("^" + pattern + "$").MatchString(during[file]) {
				t.Fatalf("moving %s to %s changed more than paths in %s: %q is not like %q", from, to, file, during[file], pattern)
			}
		}
		move(to, from)
		if after := read(); !maps.Equal(before, after) {
			maps.DeleteFunc(after, func(name, content string) bool { return before[name] == content })
			maps.DeleteFunc(before, func(name, _ string) bool { return after[name] == "" })
			t.Fatalf("moving %s to %s and back turned\n%q into\n%q", from, to, before, after)
		}
	})
	if rewritten < 200 {
		t.Errorf("the moves rewrote only %d files", rewritten)
	}
}
