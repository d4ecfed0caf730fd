package remote

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Redact hides whatever in an address and in some settings may be a credential, since servers echo what they refuse.
func Redact(text, rawAddress string, settings ...map[string]string) string {
	// Shorter values are switches and schemes, such as "1" and "Bearer", and hiding them garbles the message.
	const minSecretLength = 7
	var secrets []string
	for _, values := range settings {
		for _, value := range values {
			secrets = append(append(secrets, value), strings.Fields(value)...)
		}
	}
	if address, err := url.Parse(rawAddress); err == nil {
		password, _ := address.User.Password()
		secrets = append(secrets, address.EscapedPath(), address.RawQuery, password)
		for _, values := range address.Query() {
			secrets = append(secrets, values...)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if len(secret) >= minSecretLength {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}

// OneLine makes a server's text safe to show in a list or a terminal.
func OneLine(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}
