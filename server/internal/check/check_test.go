package check

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/server/internal/text"
)

func workspaceOf(v *view.View) *Workspace {
	return New(v, Options{Sources: func(*view.View) resolve.Sources { return nil }})
}

func problemsIn(t *testing.T, v *view.View, params capabilities.CheckParams) []capabilities.Problem {
	t.Helper()
	result, err := workspaceOf(v).Check(t.Context(), params)
	viewtest.Must(t, err)
	if len(result.Unchecked) > 0 {
		t.Fatalf("some files were not checked: %v", result.Unchecked)
	}
	return result.Problems
}

func TestAFileAndItsTextHaveTheSameProblems(t *testing.T) {
	const guide = "# Guide\n\n🧪 See @gone.go, [the plan](plan.md#nowhere) and [the code](../src/a.go).\n"
	for _, saved := range []string{guide, "\ufeff" + guide, strings.ReplaceAll(guide, "\n", "\r\n")} {
		v := viewtest.Of(t, map[string]string{"docs/AGENTS.md": saved, "docs/plan.md": "# Plan\n", "src/a.go": ""})
		for _, params := range []capabilities.CheckParams{{}, {Text: new(guide), From: "docs/AGENTS.md"}} {
			var got []string
			for _, p := range problemsIn(t, v, params) {
				got = append(got, fmt.Sprintf("%s:%d:%d %s %s", p.File, p.Line, p.Column, p.Code, p.Mention))
			}
			want := []string{"docs/AGENTS.md:3:8 missing @gone.go", "docs/AGENTS.md:3:29 dead_link plan.md#nowhere"}
			if !slices.Equal(got, want) {
				t.Errorf("%q has the problems %q, want %q", saved, got, want)
			}
		}
	}
}

func TestEveryLinkLeadsToTheSameFileAfterAMove(t *testing.T) {
	files := []string{"README.md", "docs/a.md", "docs/deep/b.md", "docs2/a.md", "src/c.md"}
	movable := rapid.SampledFrom(append([]string{"docs", "docs/deep"}, files...))
	folders := rapid.SampledFrom([]string{"", "src", "new/er", "docs2"})
	for seed := range 30 {
		// Each file links to all the files, in order.
		texts := map[string]string{}
		for _, file := range files {
			for _, target := range files {
				texts[file] += fmt.Sprintf("[x](%s%s)\n", strings.Repeat("../", strings.Count(file, "/")), target)
			}
		}
		root := viewtest.Write(t, t.TempDir(), texts)
		from := movable.Example(seed)
		to := filepath.Join(root, folders.Example(seed+100), "moved"+path.Ext(from))
		moves := Moves{filepath.Join(root, from): to}

		w := workspaceOf(viewtest.Open(t, root)())
		plan, err := w.Plan(t.Context(), moves)
		viewtest.Must(t, err)
		for _, rewrite := range plan.Rewrites {
			viewtest.Must(t, w.Save(rewrite, rewrite.Path))
		}
		var after []string
		for _, file := range files {
			after = append(after, disk.Relative(root, moves.After(filepath.Join(root, file))))
		}
		for i, file := range files {
			text, err := os.ReadFile(filepath.Join(root, file))
			viewtest.Must(t, err)
			var got []string
			for _, link := range strings.Fields(string(text)) {
				got = append(got, path.Join(path.Dir(after[i]), link[len("[x]("):len(link)-1]))
			}
			if !slices.Equal(got, after) {
				t.Errorf("after moving %s to %s, the links of %s lead to %q, want %q", from, to, file, got, after)
			}
		}
	}
}

func TestImportsEndAtACycleAndAtASecret(t *testing.T) {
	v := viewtest.Of(t, map[string]string{"CLAUDE.md": "@a.md\n", "a.md": "@CLAUDE.md @.env\n", ".env": "@hidden.md\n", "hidden.md": "text\n"})
	top, err := workspaceOf(v).Imports(t.Context(), "CLAUDE.md")
	viewtest.Must(t, err)
	if len(top.Imports) != 1 || len(top.Imports[0].Imports) != 2 {
		t.Fatalf("the imports are %+v", top)
	}
	for _, last := range top.Imports[0].Imports {
		if last.Note == "" || len(last.Imports) != 0 {
			t.Errorf("the last import is %+v", last)
		}
	}
}

func FuzzAMoveEditsOnlyWhatADocumentHolds(f *testing.F) {
	f.Add("!!! note\n\n    [a](../src/a) <img srcset=\"../src/a.md 2x,b\"> #[[file:src/a.md:1-2]] #file:../src/a.md, [[a]] `cat src/*.md` @src/*.md")
	f.Add("[sets]\na = ['src', \"\"\"src/a.md\"\"\", '']\n")
	f.Fuzz(func(t *testing.T, content string) {
		content = strings.ToValidUTF8(content, "")
		for _, at := range config.SetGlobs(content) {
			if at[0] >= at[1] || at[1] >= len(content) {
				t.Errorf("a glob is at %v", at)
			}
		}
		v := viewtest.Of(t, map[string]string{"src/a.md": "# A\n"})
		for _, from := range []string{".kiro/steering/a.md", ".github/prompts/a.prompt.md", ".gemini/commands/a.toml"} {
			open := []capabilities.OpenDocument{{Text: content, From: from}}
			plan, err := workspaceOf(v).PlanMove(t.Context(), capabilities.PlanMoveParams{Moves: []capabilities.PlannedMove{{Path: "src", To: "lib"}}, Open: open})
			viewtest.Must(t, err)
			lines := text.New(content)
			for _, document := range plan.Documents {
				for _, edit := range document.Edits {
					at := text.RangeAt(edit.Region)
					if held := lines.String()[lines.Offset(at.Start):lines.Offset(at.End)]; held != edit.Old || !strings.Contains(edit.New, "lib") {
						t.Errorf("%+v would replace %q", edit, held)
					}
				}
			}
		}
	})
}
