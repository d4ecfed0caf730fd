package outline

import "slices"

// ShapeLiterals returns words that any file matching a shape pattern contains.
func ShapeLiterals(pattern string) []string {
	// A comment in a pattern matches nothing, and which marks start one depends on the language.
	text := []byte(pattern)
	for _, mark := range []string{"//", "/*", "# "} {
		text = text[:indexFrom(text, 0, mark)]
	}
	var words []string
	for at := 0; at < len(text); {
		if end := holeEnd(text, at); end > at {
			at = end
			continue
		}
		end := wordEnd(text, at, "")
		if word := string(text[at:end]); word != "" && !slices.Contains(words, word) {
			words = append(words, word)
		}
		at = max(end, at+1)
	}
	return words
}

// holeEnd returns the end of the $NAME, $$$NAME or $$$ that starts at at, or at
// if none does. Names are in capitals, which leaves $this and $1 to the code.
func holeEnd(text []byte, at int) int {
	start := at + len("$")
	many := hasPrefix(text[at:], "$$$")
	if many {
		start = at + len("$$$")
	} else if text[at] != '$' {
		return at
	}
	end := wordEnd(text, start, "")
	name := string(text[start:end])
	if many || name == "_" || isUpper(name) && !isDigit(name[0]) && name[0] != '_' {
		return end
	}
	return at
}
