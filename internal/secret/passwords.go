package secret

import (
	"bytes"
	"slices"
	"strings"
)

// maxAuthority limits the user, password and host of a URL together.
const maxAuthority = 1024

// endsAuthority holds the bytes that end the part of a URL before its path.
var endsAuthority = alphabetOf("/\"'`<>\\ \t\r\n\x00")

var userBytes = alphabetOf(digits + upperLetters + lowerLetters + "-._~%+@${}!")

// standIns are the words that manuals and tests write where a password goes.
var standIns = []string{
	"p", "pw", "pwd", "pass", "passwd", "password", "mypassword", "yourpassword", "token", "apikey", "key", "changeme",
	"redacted", "b", "bar", "test", "example", "x-oauth-basic",
}

// findPasswords appends the password of each URL of the form scheme://user:password@host.
func findPasswords(text []byte, spans []Span) []Span {
	for from := 0; ; {
		found := bytes.Index(text[from:], []byte("://"))
		if found < 0 {
			return spans
		}
		start := from + found + len("://")
		from = start
		for from < min(len(text), start+maxAuthority) && !endsAuthority[text[from]] {
			from++
		}
		authority := text[start:from]
		// A password may hold an "@" of its own.
		colon, at := userBytes.runEnd(authority, 0), bytes.LastIndexByte(authority, '@')
		if colon+1 < at && authority[colon] == ':' && !isStandIn(string(authority[:colon]), string(authority[colon+1:at])) {
			spans = append(spans, Span{start + colon + 1, start + at})
		}
	}
}

// isStandIn reports whether what follows a URL's first colon is no secret: a port, a variable or a placeholder.
func isStandIn(user, password string) bool {
	afterPort := strings.TrimLeft(password, digits)
	if afterPort != password && afterPort != "" && strings.ContainsAny(afterPort[:1], "?#,;|)]") && len(password)-len(afterPort) <= len("65535") {
		return true
	}
	lower := strings.ToLower(password)
	name := strings.Trim(password, upperLetters+lowerLetters+"_") == "" // such as DB_PASSWORD or your_password
	switch {
	case password == user, slices.Contains(standIns, lower), strings.Trim(lower, "x*.") == "":
		return true
	case name && strings.Contains(password, "_") && (strings.Contains(lower, "pass") || strings.Contains(lower, "token")):
		return true
	}
	return isVariable(password)
}

// isVariable recognises $NAME, ${name}, $(command), {name}, #{name}, [name], %NAME%, %(name)s and %s.
func isVariable(text string) bool {
	for _, opening := range [...]string{"${", "$(", "$[", "#{", "%(", "%{"} {
		if strings.Contains(text, opening) {
			return true
		}
	}
	first, last := text[0], text[len(text)-1]
	name := strings.Trim(text[1:], upperLetters+lowerLetters+"_%")
	return first == '{' && last == '}' || first == '[' && last == ']' || (first == '$' || first == '%') && name == ""
}
