package secret

import (
	"bytes"
	"slices"
	"strings"
)

// MaskPatch masks the secrets in one file's unified diff, and counts them. A diff needs more than
// [Mask], because a hunk can start inside a key, and git cuts the line that it quotes in a hunk's heading.
func MaskPatch(patch string) (string, int) {
	text := []byte(patch)
	count := 0
	for rest := text; len(rest) > 0; {
		end := len(rest)
		if next := bytes.Index(rest, []byte("\n@@")); next >= 0 {
			end = next + 1
		}
		if bytes.HasPrefix(rest, []byte("@@")) {
			count += maskHunk(rest[:end])
		} else {
			count += Mask(rest[:end])
		}
		rest = rest[end:]
	}
	return string(text), count
}

func maskHunk(hunk []byte) int {
	heading, body, _ := bytes.Cut(hunk, []byte("\n"))
	ranges, quoted, _ := bytes.Cut(heading, []byte(" @@"))
	count := maskQuotedLine(bytes.TrimLeft(quoted, "@ "))

	// The secrets are looked for with spaces in place of the marks, which must stay as they are.
	plain := slices.Clone(body)
	for line := range bytes.Lines(plain) {
		if line[0] == '+' || line[0] == '-' {
			line[0] = ' '
		}
	}
	atTop := bytes.Contains(ranges, []byte(" +1,")) || bytes.Contains(ranges, []byte(" -1,")) || bytes.HasPrefix(ranges, []byte("@@ -0,0"))
	if !atTop {
		end := leadingKeyEnd(plain)
		Blank(plain[:end])
		count += min(end, 1)
	}
	count += Mask(plain)
	for i := range body {
		if i > 0 && body[i-1] != '\n' {
			body[i] = plain[i]
		}
	}
	return count
}

// maskQuotedLine masks the earlier line of the file that a hunk's heading quotes.
func maskQuotedLine(line []byte) int {
	// Git keeps 80 bytes of the line, less a character that would be cut.
	const cutLength = 76
	if isKeyLine(line) {
		Blank(line)
		return 1
	}
	if len(line) < cutLength {
		return Mask(line)
	}
	// Every ending is tried, up to the length that completes any token of the table.
	const maxEnding = 100
	whole := slices.Concat(line, bytes.Repeat([]byte("A1"), maxEnding/2))
	count := Mask(line)
	for end := len(line) + 1; end <= len(whole); end++ {
		for _, span := range Find(slices.Concat(whole[:end], []byte("@host"))) {
			if span.Start < len(line) && span.End > len(line) {
				Blank(line[span.Start:])
				return count + 1
			}
		}
	}
	return count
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
