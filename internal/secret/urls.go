package secret

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/lazy"
)

// maxAuthority limits the user, password and host of a URL together.
const maxAuthority = 1024

var (
	inURL     = allBut("\"'`<>\\ \t\r\n\x00\x1b")
	userBytes = alphabetOf(digits + upperLetters + lowerLetters + "-._~%+@${}!")
	// notAHost matches the digest of an image or the version of a package, which also follow an "@".
	notAHost = lazy.Pattern(`^(?:sha\d+:|v?\d+(?:\.\d+){0,2}(?:$|[^\d.])|latest\b)`)
)

// findInURLs appends the password of each scheme://user:password@host, and of Go's user:password@tcp(host).
func findInURLs(text []byte, spans []Span) []Span {
	for at := range offsetsOf(text, "://") {
		start := at + len("://")
		limit := min(len(text), start+maxAuthority)
		colon := userBytes.runEnd(text[:limit], start)
		if byteAt(text, colon) != ':' {
			continue
		}
		rest, _, _ := bytes.Cut(text[colon+1:inURL.runEnd(text[:max(limit, colon+1)], colon+1)], []byte("://"))
		scheme := text[letters.runStart(text, at):at]
		if password := passwordIn(rest); isPassword(string(scheme), string(text[start:colon]), password) {
			spans = append(spans, Span{colon + 1, colon + 1 + len(password)})
		}
	}
	for at := range offsetsOf(text, "@tcp(") {
		from := max(at-maxName, 0)
		start := from + inURL.runStart(text[from:], at-from)
		if user, password, ok := bytes.Cut(text[start:at], []byte(":")); ok && !bytes.HasPrefix(password, []byte("//")) && isPassword("", string(user), password) {
			spans = append(spans, Span{at - len(password), at})
		}
	}
	return spans
}

// passwordIn returns what comes before the host in the text after a URL's user. A password may hold an "@" or a slash of its own.
func passwordIn(rest []byte) []byte {
	first := bytes.IndexByte(rest, '@')
	if first < 0 {
		return nil
	}
	host, _, _ := bytes.Cut(rest[first:], []byte("/"))
	host, _, _ = bytes.Cut(host, []byte("?"))
	end := first + bytes.LastIndexByte(host, '@')
	if notAHost().Match(rest[end+1:]) {
		return nil
	}
	return rest[:end]
}

// isPassword reports whether what follows a URL's first colon is a secret, and not a port, a variable or a placeholder.
func isPassword(scheme, user string, password []byte) bool {
	if len(password) == 0 || string(password) == user || startsWithPort(scheme, user, password) {
		return false
	}
	return len(password) > len("pw") && !isVariable(password) && !isFill(password) && (isRandom(password) || !isStandIn(password))
}

// startsWithPort tells http://host:8080/a@b from db://app:2024#Winter@host.
func startsWithPort(scheme, user string, password []byte) bool {
	end := bytes.IndexAny(password, "/?#,;|)]")
	if end < 0 {
		return false
	}
	port, isWeb := password[:end], slices.Contains([]string{"http", "https", "ws", "wss"}, scheme)
	if password[end] == '/' && (end == 0 && len(user) == 1 || bytes.HasSuffix(password, []byte("/")) || strings.EqualFold(string(port), "port")) {
		return true // Here the "user" is a drive, or the "@" starts a name in a path.
	}
	isHost := strings.Contains(user, ".") && !strings.Contains(user, "@") || user == "localhost" || isWeb && password[end] != '#' || bytes.Contains(password[end:], []byte("="))
	return isHost && end > 0 && (len(port) <= len("65535") && decimal.holdsAll(port) || isVariable(port))
}
