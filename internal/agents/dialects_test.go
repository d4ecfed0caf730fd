package agents

import (
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
)

// awkwardFiles returns files whose names mix letters with what the agents treat as syntax. They are the same in every run.
func awkwardFiles() (all []dialect.File) {
	pieces := strings.Split(`a|b|Z|7|a|b|.md|.go|/x|_|-|.| |é|日|。|#|L5|@|"|'|\|(|)|[|]|{|}|,|;|:|!|?|*|~|`+"`", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		name := ""
		for range 1 + random.IntN(5) {
			name += pieces[random.IntN(len(pieces))]
		}
		name = path.Join("/", name)
		if name != "/" {
			all = append(all, dialect.File{Path: name[1:], Abs: "/w" + name})
		}
	}
	return all
}

func TestAMentionWithNoWarningIsReadBackByItsAgent(t *testing.T) {
	for _, traits := range Dialects() {
		for _, file := range awkwardFiles() {
			written := traits.Write(file)
			if traits.Scan == nil || written.Warning != "" {
				continue
			}
			found := traits.Scan("see " + written.Text + " now")
			if len(found) == 0 || found[0].At != len("see ") || path.Clean(found[0].Paths[0]) != file.Path {
				t.Errorf("%s reads %s as %+v, not as %q", traits.Agent, written.Text, found, file.Path)
			}
		}
	}
}

func TestNoAgentActsOnAnInertOrEscapedMention(t *testing.T) {
	for _, traits := range Dialects() {
		for _, file := range awkwardFiles() {
			for _, text := range []string{dialect.Inert(file), strings.ReplaceAll(traits.Write(file).Text, "@", `\@`)} {
				if traits.Scan != nil && traits.Scan(text) != nil {
					t.Errorf("%s acts on %s", traits.Agent, text)
				}
			}
		}
	}
}

func TestAnImportWithNoWarningLoadsItsFile(t *testing.T) {
	for _, traits := range Dialects() {
		if traits.Imports == nil {
			continue
		}
		for _, file := range awkwardFiles() {
			written := traits.Imports.Write(file)
			found := traits.Imports.Find(written.Text + "\n")
			if written.Warning == "" && (len(found) == 0 || path.Clean(found[0].Path) != file.Path) {
				t.Errorf("%s reads the import %s as %+v, not as %q", traits.Agent, written.Text, found, file.Path)
			}
		}
	}
}

func TestImports(t *testing.T) {
	for _, c := range []struct{ file, document, want string }{
		{"CLAUDE.md", "See @a.md, **@b.md** and @my\\ c.md#top.", "a.md|b.md|my c.md"},
		{"CLAUDE.md", "---\nx: @a.md\n---\n`@b.md`\n\n```\n@c.md\n```\n<!-- @d.md --> @e.md\n\nme@f.md @g.mdx", "e.md"},
		{"CLAUDE.md", "@py/__init__.py\n\n- @py/__main__.py", "py/|py/__main__.py|py/"},
		{"GEMINI.md", "See @a.md, `@b.md` **@c.md** @7.md\n@./d.mdx", "a.md,|./d.mdx"},
	} {
		var got []string
		for _, found := range ImportsOf(c.file).Find(c.document) {
			got = append(got, found.Path)
		}
		if want := strings.Split(c.want, "|"); !slices.Equal(got, want) {
			t.Errorf("%s with %q imports %q, not %q", c.file, c.document, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct {
		dialect          capabilities.Dialect
		file             dialect.File
		warning, misread string
	}{
		{capabilities.Claude, dialect.File{Path: "c#sharp.md"}, "Claude Code has no way", "c"},
		{capabilities.Claude, dialect.File{Path: `a"b c`}, "Claude Code has no way", `a\\`},
		{capabilities.Gemini, dialect.File{Path: "app/[id].ts"}, "Gemini CLI reads this name as a glob", "app/[id].ts"},
		{capabilities.Gemini, dialect.File{Path: "dist/a.js"}, "Gemini CLI attaches nothing from a folder named dist", ""},
		{capabilities.Gemini, dialect.File{Path: "a.go", Range: &capabilities.Range{StartLine: 1}}, "Gemini CLI attaches the whole file", ""},
		{capabilities.Cline, dialect.File{Path: "C:/a b.go"}, "Cline reads every path from its workspace folder", ""},
	} {
		if got := Dialect(c.dialect).Write(c.file); !strings.HasPrefix(got.Warning, c.warning) || got.Misread != c.misread {
			t.Errorf("%s gives %+v for %s", c.dialect, got, c.file.Path)
		}
	}
}

// FuzzScan holds that each mention and each import starts at an @, and that imports are in order and inside the text.
func FuzzScan(f *testing.F) {
	f.Add("---\nx: @a\n---\n- @b\\ c.md#L1, `@d` <!-- @e --> @\"/f g\" @h:1\n\n<!--\n--> @i.md")
	f.Fuzz(func(t *testing.T, text string) {
		for _, traits := range Dialects() {
			if traits.Scan != nil {
				for _, live := range traits.Scan(text) {
					if text[live.At] != '@' || len(live.Paths) == 0 {
						t.Errorf("%s finds %+v", traits.Agent, live)
					}
				}
			}
			if traits.Imports == nil {
				continue
			}
			previous := 0
			for _, found := range traits.Imports.Find(text) {
				if found.Start < previous || found.End > len(text) || text[found.Start] != '@' || found.Path == "" {
					t.Errorf("%s imports %+v", traits.Agent, found)
				}
				previous = found.Start
			}
		}
	})
}
