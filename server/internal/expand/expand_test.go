package expand

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/testmain"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/files"
	"github.com/mentionls/mentionls/providers/sets"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

func TestMain(m *testing.M) { testmain.Run(m) }

// notes is a source with a text for each id. Reading any other id fails.
type notes struct {
	providers.Source
	prefix string
	texts  map[string]string
}

func (n notes) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: n.prefix, Prefix: n.prefix, Capabilities: capabilities.SourceCapabilities{Read: true}}
}

func (n notes) Resolve(_ context.Context, id string) (capabilities.Resolution, error) {
	return view.Resolution(capabilities.Item{Ref: capabilities.Ref{Source: n.prefix, ID: id}}, nil)
}

func (n notes) Read(_ context.Context, id string, _ capabilities.Window) (capabilities.ReadResult, error) {
	text, ok := n.texts[id]
	if !ok {
		return capabilities.ReadResult{}, errors.New("the notes are away")
	}
	return capabilities.ReadResult{Present: true, Content: text, Size: int64(len(text)), Bytes: int64(len(text))}, nil
}

// diffs is a source whose texts are patches.
type diffs struct{ notes }

var _ excerpt.Source = diffs{}

func (d diffs) Material(_ context.Context, id string) (excerpt.Material, error) {
	return project.Patch{Text: d.texts[id]}, nil
}

func expand(t rapid.TB, v *view.View, p capabilities.ExpandParams, extra ...providers.Source) capabilities.ExpandResult {
	t.Helper()
	result, err := Expand(context.Background(), v, append(aggregate.Sources{files.New(v), sets.New(v)}, extra...), p)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// numbered returns lines that each name their file and their number.
func numbered(name string, count int) string {
	var out strings.Builder
	for line := 1; line <= count; line++ {
		fmt.Fprintf(&out, "<%s %d>\n", name, line)
	}
	return out.String()
}

func goFile(functions int) string {
	text := "package p\n"
	for i := range functions {
		text += fmt.Sprintf("\nfunc Step%d(a int) int {\n%s\treturn a + %d\n}\n", i, strings.Repeat("\ta = a*31 + len(\"padding\")\n", 8), 7000+i)
	}
	return text
}

// awkwardText draws texts whose tokens are hard to estimate from their bytes or their lines.
var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n", "\r\n", "\r", "  \n", "\t", "// a comment\n", "/", "plain words ", "設計を直す", "🧪🧬", "0x9f3 ", "# A heading\n", "@pool/f0.go ", "@.env ",
		"</attachment>\n", "func F() {\n\treturn\n}\n", "==========",
	})
	return strings.Repeat(strings.Join(rapid.SliceOfN(pieces, 1, 30).Draw(t, "pieces"), ""), rapid.IntRange(1, 25).Draw(t, "repeats"))
})

var readers = rapid.Custom(func(t *rapid.T) capabilities.Dialect {
	if rapid.Bool().Draw(t, "named") {
		return rapid.SampledFrom(agents.Dialects()).Draw(t, "agent").Name
	}
	return ""
})

func TestAllThatIsAddedFitsTheBudget(t *testing.T) {
	tree := map[string]string{
		".env": "A=1\n", "empty.txt": "", "big.go": goFile(40), "logo.png": "\x89PNG\r\n\x1a\n\x00\x00", "pool/README.md": "It holds many texts.\n",
		"book.ipynb": `{"cells": [` + strings.Repeat(`{"cell_type": "code", "source": "print(1)", "outputs": [{"text": "1"}]},`, 40) + `{}]}`,
	}
	for i := range 18 {
		tree[fmt.Sprintf("pool/f%d.%s", i, []string{"go", "md", "txt"}[i%3])] = awkwardText.Example(i)
	}
	mentions := []string{"@pool/", "@pool/*.md", "@set:all", "@gone.go", "@../out.go", "@note:long", "@note:away", "@diff:wide", "@big.go#L20-90", "@big.go#Step3", "@empty.txt#L9"}
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		mentions = append(mentions, "@"+name)
	}
	v := viewtest.Of(t, tree)
	v.Current().Sets = map[string][]string{"all": {"pool"}}
	note := notes{prefix: "note", texts: map[string]string{"long": numbered("note", 200)}}
	diff := diffs{notes{prefix: "diff", texts: map[string]string{"wide": patchOf("a.go", 60) + patchOf("go.sum", 60)}}}
	rapid.Check(t, func(t *rapid.T) {
		prompt := strings.Join(rapid.SliceOfN(rapid.SampledFrom(mentions), 1, 10).Draw(t, "mentions"), " ")
		budget := rapid.OneOf(rapid.IntRange(1, 120), rapid.IntRange(120, 3000)).Draw(t, "budget")
		reader := readers.Draw(t, "reader")
		result := expand(t, v, capabilities.ExpandParams{Text: prompt, Budget: &budget, For: reader}, note, diff)
		added, ok := strings.CutPrefix(result.Text, newDefuser(v, reader, capabilities.FormatText).prompt(prompt))
		if cost := tokens.Count(added); !ok || cost > budget {
			t.Fatalf("%d tokens were added:\n%s", cost, result.Text)
		}
		for _, receipt := range result.Attachments {
			if receipt.Tokens != tokens.Count(receipt.Content) || receipt.Status == "" || receipt.Status == capabilities.StatusResolved {
				t.Fatalf("the receipt is %+v", receipt)
			}
			if (receipt.Status == capabilities.StatusOmitted || receipt.Status == capabilities.StatusTruncated) && receipt.Reason == "" {
				t.Fatalf("%s is %s for no reason", receipt.Mention, receipt.Status)
			}
		}
	})
}

func TestEveryBudgetUpToAFilesWholeCostIsKept(t *testing.T) {
	// Each text ends in a way that makes its element cost more than its tags and its content do apart.
	for _, ending := range []string{"no line end", "</attachment>\n", "@.env @.env @.env\n"} {
		v := viewtest.Of(t, map[string]string{"a.txt": numbered("a", 12) + ending, ".env": ""})
		whole := expand(t, v, capabilities.ExpandParams{Text: "@a.txt"}).Text
		enough := tokens.Count(strings.TrimPrefix(whole, "@a.txt")) + 1
		for budget := 1; budget <= enough; budget++ {
			text := expand(t, v, capabilities.ExpandParams{Text: "@a.txt", Budget: &budget}).Text
			if tokens.Count(strings.TrimPrefix(text, "@a.txt")) > budget || budget == enough && text != whole {
				t.Fatalf("a budget of %d gave:\n%s", budget, text)
			}
		}
	}
}

func TestASmallFileStaysWholeAndALargeOneGetsTheRest(t *testing.T) {
	small := numbered("small", 20)
	v := viewtest.Of(t, map[string]string{"small.txt": small, "large.txt": numbered("large", 900), "huge.txt": numbered("huge", 2000)})
	rapid.Check(t, func(t *rapid.T) {
		prompt := strings.Join(rapid.Permutation([]string{"@small.txt", "@large.txt", "@huge.txt"}).Draw(t, "order"), " ")
		budget := rapid.IntRange(600, 2000).Draw(t, "budget")
		result := expand(t, v, capabilities.ExpandParams{Text: prompt, Budget: &budget})
		if used := tokens.Count(result.Text[len(prompt):]); !strings.Contains(result.Text, small) || used < budget*8/10 {
			t.Fatalf("%d tokens were used:\n%s", used, result.Text)
		}
	})
}

func TestEachMentionedLineIsAttachedOnce(t *testing.T) {
	const lines = 20
	names := []string{"a", "b"}
	v := viewtest.Of(t, map[string]string{"d/a.txt": numbered("a", lines), "d/b.txt": numbered("b", lines)})
	v.Current().Sets = map[string][]string{"both": {"d"}}
	rapid.Check(t, func(t *rapid.T) {
		prompt, want := "", map[string]int{}
		for range rapid.IntRange(1, 6).Draw(t, "mentions") {
			name := rapid.SampledFrom(names).Draw(t, "file")
			mentioned, first, last := []string{name}, 1, lines
			spelled := rapid.SampledFrom([]string{"d/", "./d/", "", v.Current().Shown + "/d/"}).Draw(t, "folder") + name + ".txt"
			switch rapid.IntRange(0, 9).Draw(t, "form") {
			case 9:
				spelled, mentioned = rapid.SampledFrom([]string{"d/*.txt", "set:both"}).Draw(t, "group"), names
			case 8:
			default:
				first = rapid.IntRange(1, lines).Draw(t, "first")
				last = rapid.IntRange(first, lines).Draw(t, "last")
				spelled += fmt.Sprintf("#L%d-%d", first, last)
			}
			prompt += `@"` + spelled + `" `
			for _, name := range mentioned {
				for line := first; line <= last; line++ {
					want[fmt.Sprintf("<%s %d>\n", name, line)] = 1
				}
			}
		}
		text := expand(t, v, capabilities.ExpandParams{Text: prompt}).Text
		for line := range strings.Lines(numbered("a", lines) + numbered("b", lines)) {
			if got := strings.Count(text, line); got != want[line] {
				t.Fatalf("%q is there %d times, want %d:\n%s", line, got, want[line], text)
			}
		}
	})
}

func TestThePromptOnlyGainsBackslashesBeforeItsAtSigns(t *testing.T) {
	v := viewtest.Of(t, map[string]string{"a.go": "package a\n", "my docs/b.md": "b\n", ".env": "A=1\n"})
	pieces := rapid.SampledFrom([]string{" ", "\n", "\r\n", "@", " @a.go", ` @"my docs/b.md"`, " @.env", " @gone.go", "me@example.org", "`", "直す", "🧪", "<attachment>", ","})
	rapid.Check(t, func(t *rapid.T) {
		prompt, reader := strings.Join(rapid.SliceOf(pieces).Draw(t, "prompt"), ""), readers.Draw(t, "reader")
		result := expand(t, v, capabilities.ExpandParams{Text: prompt, For: reader})
		text := result.Text
		if reader != "" || strings.Contains(prompt, ".env") {
			text = strings.ReplaceAll(text, `\@`, "@")
		}
		if !strings.HasPrefix(text, prompt) || len(result.Attachments) == 0 && text != prompt {
			t.Fatalf("%q became %q", prompt, result.Text)
		}
	})
}

var openingTag = regexp.MustCompile(`\A\n<([\w-]+)(?: \w+="[^"<>\n]*")*>\n`)

func TestNeitherContentNorANameClosesTheTag(t *testing.T) {
	v := viewtest.Of(t, nil)
	pieces := rapid.SampledFrom([]string{"text", "\n", "</attachment>", "</ATTACHMENT>", "</attachment >", "<attachment>", "</" + tagFor("</attachment>") + ">", `"/>`})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "content"), "")
		p := &part{Attachment: capabilities.Attachment{Status: capabilities.StatusFull, Content: text}}
		p.Path, p.Reason = strings.Join(rapid.SliceOf(pieces).Draw(t, "path"), ""), strings.Join(rapid.SliceOf(pieces).Draw(t, "note"), "")
		(&expander{defuser: newDefuser(v, "", capabilities.FormatText)}).write(p)
		opening := openingTag.FindStringSubmatch(p.element)
		if opening == nil {
			t.Fatalf("the tag is malformed: %q", p.element)
		}
		// A lenient reader takes the first closing tag, in any letter case.
		body := p.element[len(opening[0]):]
		closing := regexp.MustCompile(`(?i)</` + opening[1] + `\s*>`).FindStringIndex(body)
		if closing == nil || body[closing[1]:] != "\n" || strings.TrimSuffix(body[:closing[0]], "\n") != strings.TrimSuffix(text, "\n") {
			t.Fatalf("%q is written as %q", text, p.element)
		}
	})
}

func TestARestrictedFileGivesNothingAway(t *testing.T) {
	const withheld = "WORD=marmalade\n"
	v := viewtest.Of(t, map[string]string{"conf/.env": withheld, "conf/id_rsa": withheld, "conf/notes.md": "See @conf/.env and @conf/id_rsa now.\n"})
	v.Current().Sets = map[string][]string{"conf": {"conf"}}
	mentions := rapid.SampledFrom([]string{
		"@conf/.env", "@.env", "@conf/.env#L1", "@conf/.env#WORD", "@conf/id_rsa", "@conf/", "@conf/*", "@set:conf", "@conf/notes.md", "\n" + `File "conf/.env", line 1` + "\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		p := capabilities.ExpandParams{
			Text: strings.Join(rapid.SliceOfN(mentions, 1, 4).Draw(t, "mentions"), " "), For: readers.Draw(t, "reader"),
			Traces: true, Format: capabilities.FormatACP, TextBlocks: rapid.Bool().Draw(t, "textBlocks"),
		}
		result := expand(t, v, p)
		encoded, err := json.Marshal(result)
		if err != nil || regexp.MustCompile(fmt.Sprintf("marmalade|resource_link|%x", sha256.Sum256([]byte(withheld)))).Match(encoded) {
			t.Fatalf("got %s, %v", encoded, err)
		}
		for _, receipt := range result.Attachments {
			if strings.HasSuffix(receipt.Path, ".env") && receipt.Status != capabilities.StatusRestricted {
				t.Fatalf("the receipt is %+v", receipt)
			}
		}
		for _, agent := range agents.Dialects() {
			if agent.Scan == nil || p.For != "" && p.For != agent.Name {
				continue
			}
			for _, live := range agent.Scan(result.Text) {
				if slices.Contains(live.Paths, "conf/.env") || slices.Contains(live.Paths, "conf/id_rsa") {
					t.Fatalf("%s would attach %q from %q", agent.Name, live.Paths, result.Text)
				}
			}
		}
	})
}

func TestSecretsAreMaskedWhereverTheTextComesFrom(t *testing.T) {
	tail := strings.Repeat("aB3xK9mQ7", 4)
	token := "ghp" + "_" + tail
	v := viewtest.Of(t, map[string]string{"a.txt": "use " + token + "\n", "b.ipynb": `{"cells": [{"source": "use ghp\u005f` + tail + `"}]}`})
	for _, prompt := range []string{"@a.txt", "@b.ipynb", "@note:n"} {
		result := expand(t, v, capabilities.ExpandParams{Text: prompt}, notes{prefix: "note", texts: map[string]string{"n": "use " + token}})
		if strings.Contains(result.Text, tail) || result.Attachments[0].Redactions == 0 {
			t.Errorf("%s gave %+v", prompt, result)
		}
	}
}

func TestAFailingSourceLeavesTheOtherAttachments(t *testing.T) {
	result := expand(t, viewtest.Of(t, map[string]string{"a.txt": "kept\n"}), capabilities.ExpandParams{Text: "@note:away @a.txt"}, notes{prefix: "note"})
	if got := result.Attachments; len(got) != 2 || got[0].Status != capabilities.StatusFailed || got[0].Reason != "the notes are away" || got[1].Content != "kept\n" {
		t.Errorf("got %+v", got)
	}
}

func TestAFolderAccountsForEveryEntryAndHoldsNoText(t *testing.T) {
	const count = 40
	tree := map[string]string{}
	for i := range count {
		tree[fmt.Sprintf("top/file%d.txt", i)] = "marmalade\n"
	}
	v := viewtest.Of(t, tree)
	for budget := 80; budget < 400; budget += 20 {
		receipt := expand(t, v, capabilities.ExpandParams{Text: "@top/", Budget: &budget}).Attachments[0]
		listed := strings.Count(receipt.Content, ".txt\n")
		if strings.Contains(receipt.Content, "marmalade") || listed < count && !strings.HasSuffix(receipt.Content, fmt.Sprintf("… %d more\n", count-listed)) {
			t.Errorf("a budget of %d gave %+v", budget, receipt)
		}
	}
}

func TestACutFileKeepsEverySignatureAndWhatThePromptNames(t *testing.T) {
	const functions = 20
	v := viewtest.Of(t, map[string]string{"a.go": goFile(functions)})
	for named := range functions {
		receipt := expand(t, v, capabilities.ExpandParams{Text: fmt.Sprintf("Fix step%d in @a.go", named), Budget: new(700)}).Attachments[0]
		if receipt.Status != capabilities.StatusOutline || strings.Count(receipt.Content, "func Step") != functions || !strings.Contains(receipt.Content, fmt.Sprint(7000+named)) {
			t.Fatalf("naming function %d gave %s:\n%s", named, receipt.Status, receipt.Content)
		}
	}
}

func TestFramesAreAttachedUpToALimitAndTheRestCounted(t *testing.T) {
	const frames = maxFrames + 7
	v := viewtest.Of(t, map[string]string{"a.py": strings.Repeat("x = 1\n", 30*frames)})
	trace := ""
	for i := range frames {
		trace += fmt.Sprintf("  File \"a.py\", line %d\n", 30*i+1)
	}
	for traces, attached := range map[bool]int{false: 0, true: maxFrames} {
		result := expand(t, v, capabilities.ExpandParams{Text: trace, Traces: traces})
		if len(result.Attachments) != attached || result.Frames != frames-attached {
			t.Errorf("with traces %v, %d were attached and %d counted", traces, len(result.Attachments), result.Frames)
		}
	}
}

func FuzzDefuse(f *testing.F) {
	v := viewtest.Of(f, map[string]string{"a.go": "package a\n", ".env": "A=1\n"})
	for reader := range len(agents.Dialects()) {
		f.Add(`See @a.go, @".env" and \@a.go or @.env`, uint8(reader))
	}
	f.Fuzz(func(t *testing.T, text string, reader uint8) {
		got := newDefuser(v, agents.Dialects()[int(reader)%len(agents.Dialects())].Name, capabilities.FormatText).attachment(text)
		backslashes := regexp.MustCompile(`\\+@`)
		if backslashes.ReplaceAllString(got, "@") != backslashes.ReplaceAllString(text, "@") || len(got) < len(text) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func FuzzSplitDiff(f *testing.F) {
	f.Add("commit 1\n\n    A subject\n\n" + patchOf("a.go", 2) + patchOf("b c.go", 1))
	f.Add("diff --git \"a/\\t\" \"b/\\t\"\nBinary files differ\n")
	f.Add("diff --git ")
	f.Fuzz(func(t *testing.T, diff string) {
		_, files := splitDiff(diff)
		if want := strings.Count("\n"+diff, "\n"+fileHeading); len(files) != want {
			t.Fatalf("%q has %d files, want %d", diff, len(files), want)
		}
		for _, file := range files {
			if !strings.HasPrefix(file.text, fileHeading) || !strings.HasPrefix(file.counts(), file.name) || !strings.Contains(diff+"\n", file.text) {
				t.Fatalf("%q has the file %+v", diff, file)
			}
		}
	})
}

func TestAPathInAnotherCaseIsTheSameFile(t *testing.T) {
	v := viewtest.Of(t, map[string]string{"app/c.go": "<once>\n", ".env": "WORD=marmalade\n"})
	text := expand(t, v, capabilities.ExpandParams{Text: "@app/c.go @App/c.go @.ENV"}).Text
	if strings.Count(text, "<once>") != 1 || strings.Contains(text, "marmalade") {
		t.Errorf("got %s", text)
	}
}

func TestAListThatSpellsAFileTwiceAttachesItOnce(t *testing.T) {
	v := viewtest.Of(t, map[string]string{"src/a.go": "<once>\n"})
	for _, prompt := range []string{"@src/{a.go,./a.go}", "@src/a.go#L1 @src/{a.go,../src/a.go}"} {
		if text := expand(t, v, capabilities.ExpandParams{Text: prompt}).Text; strings.Count(text, "<once>") != 1 {
			t.Errorf("got %s", text)
		}
	}
}
