package text

import "strings"

// CodeSpan writes text as Markdown code, which nothing in it can end.
func CodeSpan(text string) string {
	ticks := Backticks(text, 1)
	if strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Backticks returns a run of at least that many backticks, and longer than any in text.
func Backticks(text string, least int) string {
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
