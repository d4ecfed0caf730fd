package secret

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// MaskPatch masks the secrets in one file's unified diff, and counts them. A diff needs more than
// [Mask], because a hunk can start inside a key, and git cuts the line that it quotes in a hunk's heading.
//
// whole is the same diff with all the file's lines, or "". It shows the names that lie outside the hunks.
func MaskPatch(patch, whole string, syntax Syntax) (string, int) {
	text := []byte(patch)
	spans := findInPatch(text, syntax)
	if whole != "" {
		spans = merge(append(spans, findSameLines(text, []byte(whole), syntax)...))
	}
	for _, span := range spans {
		Blank(span.in(text))
	}
	// The marks at the start of the lines stay.
	for at := range offsetsOf(text[:max(len(text)-1, 0)], "\n") {
		text[at+1] = patch[at+1]
	}
	return string(text), len(spans)
}

func findInPatch(patch []byte, syntax Syntax) (spans []Span) {
	for start := 0; start < len(patch); {
		end := len(patch)
		if next := bytes.Index(patch[start:], []byte("\n@@")); next >= 0 {
			end = start + next + 1
		}
		if hasAt(patch, start, "@@") {
			spans = append(spans, shift(findInHunk(patch[start:end], syntax), start)...)
		} else {
			spans = append(spans, shift(findPlain(patch[start:end], Source), start)...)
		}
		start = end
	}
	return merge(spans)
}

func shift(spans []Span, by int) []Span {
	for i := range spans {
		spans[i] = Span{spans[i].Start + by, spans[i].End + by}
	}
	return spans
}

// linesOf yields the place of each line of a text, without its line feed.
func linesOf(text []byte) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for start := 0; start < len(text); {
			end := lineEnd(text, start)
			if !yield(Span{start, end}) {
				return
			}
			start = end + 1
		}
	}
}

// findSameLines returns the secrets that the lines of a patch have where they stand in a longer one.
func findSameLines(patch, whole []byte, syntax Syntax) (spans []Span) {
	inLines := map[string][]Span{}
	secrets := findInPatch(whole, syntax)
	for line := range linesOf(whole) {
		for len(secrets) > 0 && secrets[0].End <= line.Start {
			secrets = secrets[1:]
		}
		for _, s := range secrets {
			if s.Start >= line.End {
				break
			}
			text := string(line.in(whole))
			inLines[text] = append(inLines[text], Span{max(s.Start, line.Start) - line.Start, min(s.End, line.End) - line.Start})
		}
	}
	for line := range linesOf(patch) {
		spans = append(spans, shift(slices.Clone(inLines[string(line.in(patch))]), line.Start)...)
	}
	return spans
}

// findInHunk looks at the old text and at the new, each without its marks.
func findInHunk(hunk []byte, syntax Syntax) (spans []Span) {
	heading := hunk[:lineEnd(hunk, 0)]
	ranges, quoted, _ := bytes.Cut(heading, []byte(" @@"))
	quoted = bytes.TrimLeft(quoted, "@ ")
	spans = shift(findInQuotedLine(quoted, syntax), len(heading)-len(quoted))
	atTop := bytes.Contains(ranges, []byte(" +1,")) || bytes.Contains(ranges, []byte(" -1,")) || bytes.HasPrefix(ranges, []byte("@@ -0,0"))
	for _, otherMark := range [...]byte{'+', '-'} {
		var side []byte
		// starts and places hold where each line starts in the side, and in the hunk.
		var starts, places []int
		for line := range linesOf(hunk) {
			if line.Start > 0 && line.End > line.Start && hunk[line.Start] != otherMark {
				starts, places = append(starts, len(side)), append(places, line.Start+1)
				side = append(append(side, hunk[line.Start+1:line.End]...), '\n')
			}
		}
		found := findThroughEscapes(side, syntax)
		if end := leadingKeyEnd(side); !atTop && end > 0 {
			found = append(found, Span{0, end})
		}
		place := func(offset int) int {
			line, _ := slices.BinarySearch(starts, offset+1)
			return places[line-1] + offset - starts[line-1]
		}
		for _, span := range found {
			spans = append(spans, Span{place(span.Start), place(span.End-1) + 1})
		}
	}
	return spans
}

// findInQuotedLine looks at the earlier line of the file that a hunk's heading quotes.
func findInQuotedLine(line []byte, syntax Syntax) []Span {
	// Git keeps 80 bytes of the line, less a character that would be cut.
	const cutLength = 76
	if isKeyLine(line) {
		return []Span{{0, len(line)}}
	}
	spans := findThroughEscapes(line, syntax)
	if len(line) < cutLength || len(line) > maxName {
		return spans
	}
	// Every ending is tried, up to the length that completes any token of the table.
	const maxEnding = 100
	whole := slices.Concat(line, bytes.Repeat([]byte("A1"), maxEnding/2))
	for end := len(line) + 1; end <= len(whole); end++ {
		for _, span := range findPlain(slices.Concat(whole[:end], []byte(`@host"'`)), syntax) {
			if span.Start < len(line) && span.End > len(line) {
				return append(spans, Span{span.Start, len(line)})
			}
		}
	}
	return spans
}

var marks = alphabetOf(" +-@\\\r\n")

// findInSavedPatch appends the secrets of the diffs that a text quotes. Each file's hunks are
// read in the syntax of that file, and those of a file with a secret's name lose every line.
func findInSavedPatch(text []byte, spans []Span) []Span {
	for at := range offsetsOf(text, "\n+++ ") {
		start := min(lineEnd(text, at+1)+1, len(text))
		if !hasAt(text, start, "@@") {
			continue
		}
		oldName := nameInPatch(text[inLine.runStart(text, len(bytes.TrimSuffix(text[:at], []byte("\r")))):at])
		newName := nameInPatch(text[at+1 : start])
		end := start
		for end < len(text) && marks[text[end]] && !hasAt(text, end, "+++ ") && (!hasAt(text, end, "--- ") || !hasAt(text, lineEnd(text, end), "\n+++ ")) {
			end = min(lineEnd(text, end)+1, len(text))
		}
		hunks := text[start:end]
		if KindOfFile(oldName) == "" && KindOfFile(newName) == "" {
			spans = append(spans, shift(findInPatch(hunks, max(SyntaxOf(oldName), SyntaxOf(newName))), start)...)
			continue
		}
		for line := range linesOf(hunks) {
			content := line.Start + 1
			if ranges := bytes.Index(line.in(hunks), []byte(" @@")); hasAt(hunks, line.Start, "@@") && ranges >= 0 {
				content = line.Start + ranges + len(" @@ ")
			}
			if content < line.End {
				spans = append(spans, Span{start + content, start + line.End})
			}
		}
	}
	return spans
}

// nameInPatch returns, in lower case, the path on a line such as `+++ b/.env`.
func nameInPatch(line []byte) string {
	_, name, _ := strings.Cut(string(line), " ")
	name, _, _ = strings.Cut(name, "\t")
	return strings.ToLower(strings.Trim(name, "\" \r\n"))
}

// isKeyLine reports whether a line is nothing but base64 of a width that PEM, OpenSSH or MIME uses, perhaps in quotes.
func isKeyLine(line []byte) bool {
	run, ok := nextKeyLine(line, 0, len(line))
	around := strings.ReplaceAll(string(line[:run.Start])+string(line[run.End:]), `\n`, "")
	return ok && slices.Contains([]int{64, 70, 76}, run.End-run.Start) && strings.Trim(around, " \t\r\n\"'`+,.\\#/*") == "" &&
		hex.runEnd(line, run.Start) < run.End
}

// leadingKeyEnd returns the end of the lines at the start of a hunk that may be the rest of a private key, or 0.
func leadingKeyEnd(text []byte) int {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	end, ok := keyEnd(text, 0, maxKeyGap)
	if ok && bytes.Contains(text[:end], openingMarker) {
		return 0
	}
	_, private := nextMarker(text, max(end-maxMarker, 0), end, closingMarker)
	public := bytes.Contains(text[end:min(end+maxKeyGap, len(text))], []byte("-----END "))
	if private || isKeyLine(first) && !public {
		return end
	}
	return 0
}
