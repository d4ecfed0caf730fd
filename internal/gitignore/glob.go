package gitignore

import (
	"strings"
	"unicode"
)

// matchSegments matches a path against a pattern's segments, of which "**" stands for any number.
// Like matchName it returns only to the latest star, so no pattern takes more than quadratic time.
func matchSegments(pattern []string, path string) bool {
	at, starAt, starPath := 0, -1, ""
	for path != "" {
		name, rest, _ := strings.Cut(path, "/")
		switch {
		case at < len(pattern) && pattern[at] == "**":
			at++
			if at == len(pattern) {
				return true
			}
			starAt, starPath = at, path
		case at < len(pattern) && matchName(pattern[at], name):
			at, path = at+1, rest
		case starAt >= 0:
			_, starPath, _ = strings.Cut(starPath, "/")
			at, path = starAt, starPath
		default:
			return false
		}
	}
	return at == len(pattern)
}

// matchName matches one segment, byte by byte, as git does.
func matchName(pattern, name string) bool {
	starred, starPattern, starName := false, "", ""
	for name != "" {
		if strings.HasPrefix(pattern, "*") {
			pattern = pattern[1:]
			starred, starPattern, starName = true, pattern, name
		} else if rest, ok := matchByte(pattern, name[0]); ok {
			pattern, name = rest, name[1:]
		} else if starred {
			starName = starName[1:]
			pattern, name = starPattern, starName
		} else {
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

// matchByte matches c against the start of pattern, and returns the rest of the pattern.
func matchByte(pattern string, c byte) (rest string, ok bool) {
	switch {
	case pattern == "", pattern == `\`:
		return "", false
	case pattern[0] == '?':
		return pattern[1:], true
	case pattern[0] == '[':
		return matchClass(pattern[1:], c)
	}
	literal, rest := takeLiteral(pattern)
	return rest, literal == c
}

func takeLiteral(pattern string) (c byte, rest string) {
	if pattern[0] == '\\' && len(pattern) > 1 {
		pattern = pattern[1:]
	}
	return pattern[0], pattern[1:]
}

// matchClass matches c against what follows a "[". A class that is never closed matches nothing.
func matchClass(class string, c byte) (rest string, ok bool) {
	negated := strings.HasPrefix(class, "!") || strings.HasPrefix(class, "^")
	if negated {
		class = class[1:]
	}
	for first := true; class != ""; first = false {
		if class[0] == ']' && !first {
			return class[1:], ok != negated
		}
		if end := strings.IndexByte(class, ']'); strings.HasPrefix(class, "[:") && end > 2 && class[end-1] == ':' {
			member, known := inNamedClass(class[2:end-1], rune(c))
			if !known {
				return "", false
			}
			class, ok = class[end+1:], ok || member
			continue
		}
		var low byte
		low, class = takeLiteral(class)
		high := low
		if len(class) > 1 && class[0] == '-' && class[1] != ']' {
			high, class = takeLiteral(class[1:])
		}
		ok = ok || c == low || low <= c && c <= high
	}
	return "", false
}

func inNamedClass(name string, c rune) (member, known bool) {
	switch name {
	case "alnum":
		member = unicode.IsLetter(c) || unicode.IsDigit(c)
	case "alpha":
		member = unicode.IsLetter(c)
	case "blank":
		member = c == ' ' || c == '\t'
	case "cntrl":
		member = unicode.IsControl(c)
	case "digit":
		member = unicode.IsDigit(c)
	case "graph":
		member = unicode.IsPrint(c) && c != ' '
	case "lower":
		member = unicode.IsLower(c)
	case "print":
		member = unicode.IsPrint(c)
	case "punct":
		member = unicode.IsPunct(c) || unicode.IsSymbol(c)
	case "space":
		member = unicode.IsSpace(c)
	case "upper":
		member = unicode.IsUpper(c)
	case "xdigit":
		member = unicode.Is(unicode.ASCII_Hex_Digit, c)
	default:
		return false, false
	}
	return member && c <= unicode.MaxASCII, true
}
