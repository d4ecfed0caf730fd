package secret

import "bytes"

// A private key is often quoted, indented or commented, one line at a time. So a block is not parsed.
// It is an opening marker, then long runs of base64 with short gaps between them, then a closing marker.
const (
	// minKeyLine is the length of the shortest run of base64 that counts as a full line of a key.
	minKeyLine = 32
	// maxKeyHeader limits the bytes before the first full line, which may hold headers such as DEK-Info.
	maxKeyHeader = 320
	// maxKeyGap limits the bytes between two full lines, and after the last one.
	maxKeyGap = 160
	// maxMarker is more than the length of any marker.
	maxMarker = 64
)

var openingMarker, closingMarker = []byte("BEGIN "), []byte("END ")

// findKeys appends the private key blocks of a text, with their markers.
func findKeys(text []byte, spans []Span) []Span {
	for from := 0; ; {
		opening, ok := nextMarker(text, from, len(text), openingMarker)
		if !ok {
			return spans
		}
		from = opening.End
		if end, ok := keyEnd(text, opening.End, maxKeyHeader); ok {
			spans = append(spans, Span{opening.Start, end})
			from = end
		}
	}
}

// nextMarker finds a marker of a private key between two offsets, such as "-----BEGIN RSA PRIVATE KEY-----".
func nextMarker(text []byte, from, to int, word []byte) (Span, bool) {
	const label = "VATE KEY" // The search is fastest for text that starts with a rare letter.
	for to = min(to, len(text)); from < to; {
		found := bytes.Index(text[from:to], []byte(label))
		if found < 0 {
			break
		}
		at := from + found
		earliest := max(from, at-maxMarker)
		from = at + len(label)
		start := bytes.LastIndex(text[earliest:at], word)
		if start < 0 || bytes.ContainsAny(text[earliest+start:at], "-\n") {
			continue
		}
		start += earliest
		marker := Span{len(bytes.TrimRight(text[:start], "-")), len(text) - len(bytes.TrimLeft(bytes.TrimPrefix(text[from:], []byte(" BLOCK")), "-"))}
		if text[marker.End-1] == '-' {
			// More than five dashes belong to what stands beside the marker.
			marker.Start = max(marker.Start, start-len("-----"))
			return marker, true
		}
	}
	return Span{}, false
}

// keyEnd returns the end of the key whose body starts at an offset, if there is one. Code that only names the markers has none.
func keyEnd(text []byte, body, firstGap int) (end int, ok bool) {
	end = body
	for gap := firstGap; ; gap = maxKeyGap {
		line, found := nextKeyLine(text, end, gap)
		if !found {
			break
		}
		// A line beyond another marker belongs to something else.
		if bytes.Contains(text[end:line.Start], []byte("-----")) {
			break
		}
		end = line.End
	}
	closing, closed := nextMarker(text, end, end+maxKeyGap+maxMarker, closingMarker)
	switch {
	case closed && (end > body || isShortBody(text[body:max(body, closing.Start)])):
		return closing.End, true
	case end > body:
		return end, true
	}
	return 0, false
}

// encodedMarkers are what "PRIVATE KEY--" becomes in base64, at each of the three places that it can have in a group of bytes.
var encodedMarkers = [...]string{"UFJJVkFURSBLRVktL", "BSSVZBVEUgS0VZLS", "QUklWQVRFIEtFWS0t"}

// encodedKey returns the whole of a private key block that was encoded once more, if a run of a text has its marker.
func encodedKey(text []byte, run Span) (Span, bool) {
	if run.End-run.Start < 2*minKeyLine {
		return Span{}, false
	}
	for _, marker := range encodedMarkers {
		found := bytes.Index(run.in(text), []byte(marker))
		if found < 0 {
			continue
		}
		at := run.Start + found
		key := Span{base64Digits.runStart(text, at), base64.runEnd(text, at)}
		// An encoder may wrap its lines. Only the last is short.
		for full := true; full && text[key.End-1] != '='; {
			start := lineGap.runEnd(text, key.End)
			end := base64.runEnd(text, start)
			if end == start || !bytes.ContainsAny(text[key.End:start], "\r\n") || inLine[byteAt(text, end)] {
				break
			}
			key.End, full = end, end-start >= minKeyLine
		}
		return key, true
	}
	return Span{}, false
}

var (
	base64Digits = alphabetOf(digits + upperLetters + lowerLetters + "+/")
	lineGap      = alphabetOf(" \t\r\n")
)

// nextKeyLine finds a long run of base64 that starts within a gap after an offset.
func nextKeyLine(text []byte, from, gap int) (Span, bool) {
	for at := from; at <= from+gap && at < len(text); {
		end := base64.runEnd(text, at)
		if end-at >= minKeyLine && !isPlaceholder(text[at:min(end, at+maxJudged)], base64) {
			return Span{at, end}, true
		}
		at = end + 1
	}
	return Span{}, false
}

// isShortBody reports whether text is one or more short lines of base64, and nothing else.
func isShortBody(text []byte) bool {
	text = bytes.ReplaceAll(text, []byte(`\n`), []byte("\n"))
	lines := 0
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if base64.runEnd(line, 0) < len(line) {
			return false
		}
		lines += min(len(line), 1)
	}
	return lines > 0
}
