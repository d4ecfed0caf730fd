package dialect

import (
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

// geminiImports knows nothing of Markdown but backticks. An import stands between
// white space, starts with a letter, a dot or a slash, and has no escapes.
var geminiImports = &Imports{
	Dialect: capabilities.Gemini, Agent: "Gemini CLI", Files: []string{"GEMINI.md"}, MaxDepth: 5,
	find: findGeminiImports, spell: spellGeminiImport, loadsKind: func(string) bool { return true },
}

const asciiSpace = " \t\r\n"

func startsGeminiImport(path string) bool {
	return path != "" && (isASCIILetter(path[0]) || path[0] == '.' || path[0] == '/')
}

// spellGeminiImport escapes a space only so that mentionls reads the name back. Gemini CLI does not load it.
func spellGeminiImport(path string) string {
	if !startsGeminiImport(path) {
		path = "./" + path
	}
	return "@" + backslashed(path, " ")
}

func findGeminiImports(document string) []Import {
	var found []Import
	for at := 0; ; {
		next := strings.IndexAny(document[at:], "@`")
		if next < 0 {
			return found
		}
		at += next
		if document[at] == '`' {
			at += backtickedLength(document[at:])
			continue
		}
		start := at
		if at++; start > 0 && strings.IndexByte(asciiSpace, document[start-1]) < 0 {
			continue
		}
		path := document[at:]
		if end := strings.IndexAny(path, asciiSpace); end >= 0 {
			path = path[:end]
		}
		if startsGeminiImport(path) {
			found = append(found, Import{Start: start, End: at + len(path), Path: path})
		}
	}
}

// backtickedLength measures what Gemini CLI takes for code at the start of text:
// as many of its backticks as occur again, anywhere later, and all up to there.
func backtickedLength(text string) int {
	// The bound keeps a document of nothing but backticks from taking cubic time.
	const maxRun = 16
	for run := min(len(text)-len(strings.TrimLeft(text, "`")), maxRun); run > 0; run-- {
		if inside := strings.Index(text[run:], text[:run]); inside >= 0 {
			return run + inside + run
		}
	}
	return 1
}
