package dialect

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/mentionls/mentionls/capabilities"
)

// claudeImports parses Markdown, and looks for imports in each run of plain text. So
// "**@a.md**" loads, and "@py/__init__.py" does not: its underscores are emphasis.
var claudeImports = &Imports{
	Dialect: capabilities.Claude, Agent: "Claude Code", Files: []string{"CLAUDE.md", "CLAUDE.local.md"}, MaxDepth: 4, LeavesProject: true,
	find: findClaudeImports, spell: spellClaudeImport, loadsKind: claudeLoadsKind, keepsPlace: true,
}

// claudeExtensions are those that Claude Code was seen to import. It skips others, such as .mdc, .mdx and .tf.
const claudeExtensions = " adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts cxx" +
	" dart diff edn ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx ini" +
	" jade java js json jsx kt kts latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm properties" +
	" proto ps1 pug py pyi pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh "

// extensionOf is like [path.Ext], except that a name such as ".npmrc" has none.
func extensionOf(file string) string { return path.Ext(strings.TrimPrefix(path.Base(file), ".")) }

func claudeLoadsKind(file string) bool {
	extension := extensionOf(file)
	return extension == "" || !strings.Contains(extension, " ") && strings.Contains(claudeExtensions, " "+strings.ToLower(extension[1:])+" ")
}

func startsClaudeImport(path string) bool {
	return path != "" && path != "/" && (isWordByte(path[0]) || strings.IndexByte("./-", path[0]) >= 0 || strings.HasPrefix(path, "~/"))
}

func spellClaudeImport(path string) string {
	if !startsClaudeImport(path) {
		path = "./" + path
	}
	return "@" + backslashed(path, " ")
}

func findClaudeImports(document string) []Import {
	var found []Import
	offset := frontMatterLength(document)
	body := document[offset:]
	scan := func(start, end int) { found = appendClaudeImports(found, body[start:end], offset+start) }
	// The visitor returns no error.
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(body))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if start, end, ok := textRun(node); ok {
				scan(start, end)
			}
		case *ast.Paragraph, *ast.TextBlock:
			// Claude Code also reads the text of a list item as it is written, markup included.
			if node.Parent().Kind() == ast.KindListItem {
				for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
					scan(line.Start, line.Stop)
				}
			}
		case *ast.HTMLBlock:
			// Of HTML, it reads only what follows a comment on the comment's last line.
			if node.HTMLBlockType == ast.HTMLBlockType2 {
				last := node.Lines().At(node.Lines().Len() - 1)
				if node.HasClosure() {
					last = node.ClosureLine
				}
				if end := strings.LastIndex(body[last.Start:last.Stop], "-->"); end >= 0 {
					scan(last.Start+end+len("-->"), last.Stop)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	slices.SortStableFunc(found, func(a, b Import) int { return cmp.Compare(a.Start, b.Start) })
	return slices.Compact(found)
}

// textRun returns the bounds of the plain text that starts with a node. The parser cuts such
// text at each character that might be markup. It reports false for any piece but the first.
func textRun(node *ast.Text) (start, end int, ok bool) {
	if previous, isText := node.PreviousSibling().(*ast.Text); isText && previous.Segment.Stop == node.Segment.Start {
		return 0, 0, false
	}
	start = node.Segment.Start
	for {
		next, isText := node.NextSibling().(*ast.Text)
		if !isText || next.Segment.Start != node.Segment.Stop {
			return start, node.Segment.Stop, true
		}
		node = next
	}
}

// frontMatterLength measures a byte order mark and the YAML front matter at the start of a document.
func frontMatterLength(document string) int {
	body := strings.TrimPrefix(document, "\ufeff")
	if strings.HasPrefix(body, "---\n") || strings.HasPrefix(body, "---\r\n") {
		if _, after, closed := strings.Cut(body, "\n---"); closed {
			body = after
		}
	}
	return len(document) - len(body)
}

// appendClaudeImports scans one run of text, which starts at that offset in its document.
func appendClaudeImports(found []Import, run string, offset int) []Import {
	for at := range atSigns(run) {
		if before, _ := utf8.DecodeLastRuneInString(run[:at]); at > 0 && !isSpace(before) {
			continue
		}
		written := claudeImportToken(run[at+1:])
		// The marks of a sentence are dropped only after an extension: "@Makefile." loads nothing.
		if trimmed := strings.TrimRight(written, ".,;:!?)]}"); extensionOf(trimmed) != "" {
			written = trimmed
		}
		path, _, _ := strings.Cut(written, "#")
		if path = strings.ReplaceAll(path, `\ `, " "); startsClaudeImport(path) {
			found = append(found, Import{Start: offset + at, End: offset + at + 1 + len(written), Path: path})
		}
	}
	return found
}

// claudeImportToken returns text up to white space or a backslash, except that a backslash escapes a space.
func claudeImportToken(text string) string {
	for at, r := range text {
		escapesSpace, isEscapedSpace := strings.HasPrefix(text[at:], `\ `), r == ' ' && strings.HasSuffix(text[:at], `\`)
		if r == '\\' && !escapesSpace || isSpace(r) && !isEscapedSpace {
			return text[:at]
		}
	}
	return text
}
