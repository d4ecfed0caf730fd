package mcp

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mentionls/mentionls/capabilities"
)

// These limit how many characters of a server's text are shown.
const (
	maxLabel   = 200
	maxMessage = 500
)

// explain turns a failure into an error with a code, free of the config's secrets.
func (s *Source) explain(err error, lastWords string) error {
	switch {
	case capabilities.CodeOf(err) != "":
		return err
	case errors.Is(err, errDenied):
		return capabilities.Errorf(capabilities.AuthorizationRequired,
			"the source %s wants a login; give it valid credentials in the headers of [sources.%[1]s] in your config.toml", s.name)
	}
	// Its text has the whole address, whose path or query may be a key.
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	cause := err.Error()
	if lastWords != "" {
		cause += "; its last words: " + lastWords
	}
	advice := "try again, or check"
	if address, err := url.Parse(s.config.URL); err == nil && path.Base(address.Path) == "sse" {
		advice = "an address that ends in /sse is usually for the retired SSE transport, so give the streamable HTTP one, often /mcp, under"
	}
	return capabilities.Errorf(capabilities.SourceFailed,
		"the source %s failed (%s); %s [sources.%[1]s] in your config.toml", s.name, oneLine(s.config.redact(cause), maxMessage), advice)
}

// redact hides whatever in the config may be a credential, since servers echo what they refuse.
func (c Config) redact(text string) string {
	// Shorter values are switches and schemes, such as "1" and "Bearer", and hiding them garbles the message.
	const minSecretLength = 7
	var secrets []string
	for _, values := range []map[string]string{c.Headers, c.Env} {
		for _, value := range values {
			secrets = append(append(secrets, value), strings.Fields(value)...)
		}
	}
	if address, err := url.Parse(c.URL); err == nil {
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

// oneLine makes a server's text safe to show in a list or a terminal.
func oneLine(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}

// refusedWith reports whether the server answered with one of those JSON-RPC error codes.
func refusedWith(err error, codes ...int64) bool {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && slices.Contains(codes, refusal.Code)
}
