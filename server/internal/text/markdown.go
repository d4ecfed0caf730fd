package lsp

import "strings"

// codeSpan writes text as Markdown code, which nothing in it can end.
func codeSpan(text string) string {
	ticks := backticks(text, 1)
	if strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// backticks returns a run of at least that many backticks, and longer than any in text.
func backticks(text string, least int) string {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
