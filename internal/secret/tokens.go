package secret

import (
	"bytes"
	"strings"
	"sync"
)

// shape is one kind of token: a prefix, and then a body of so many characters of an alphabet.
type shape struct {
	// prefixes are separated by spaces.
	prefixes string
	alphabet *alphabet
	// A maxLength of 0 sets no limit.
	minLength, maxLength int
	// holds, if set, is text that the body must contain.
	holds string
}

// shapes is the table of tokens. A new kind is one row here, a row in docs/secrets.md, and a new [Version].
var shapes = []shape{
	{"ghp_ gho_ ghu_ ghs_ ghr_", alphanumeric, 30, 0, ""},                // GitHub
	{"github_pat_", base64URL, 50, 0, ""},                                // GitHub, fine-grained
	{"glpat- gldt- glrt- glptt- gloas-", dotted, 20, 0, ""},              // GitLab
	{"AKIA ASIA", base32, 16, 16, ""},                                    // AWS
	{"AIza", base64URL, 35, 35, ""},                                      // Google API key
	{"GOCSPX-", base64URL, 28, 0, ""},                                    // Google OAuth client
	{"ya29.", dotted, 50, 0, ""},                                         // Google access token
	{"sk-ant-", base64URL, 40, 0, ""},                                    // Anthropic
	{"sk-proj- sk-svcacct- sk-admin-", base64URL, 40, 0, ""},             // OpenAI
	{"sk-", alphanumeric, 48, 48, ""},                                    // OpenAI, the older form
	{"sk-or-v1-", hex, 64, 0, ""},                                        // OpenRouter
	{"gsk_", alphanumeric, 52, 52, ""},                                   // Groq
	{"xai-", alphanumeric, 80, 80, ""},                                   // xAI
	{"pplx-", alphanumeric, 48, 0, ""},                                   // Perplexity
	{"hf_", alphanumeric, 34, 40, ""},                                    // Hugging Face
	{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", base64URL, 24, 0, "-"}, // Slack
	{"hooks.slack.com/services/", base64, 40, 0, "/"},                    // Slack webhook
	{"sk_live_ rk_live_ sk_test_ rk_test_", alphanumeric, 24, 0, ""},     // Stripe
	{"whsec_", base64, 32, 0, ""},                                        // Stripe webhook
	{"npm_", alphanumeric, 36, 36, ""},                                   // npm
	{"pypi-AgE", base64URL, 50, 0, ""},                                   // PyPI
	{"rubygems_", hex, 48, 0, ""},                                        // RubyGems
	{"dckr_pat_", base64URL, 27, 0, ""},                                  // Docker Hub
	{"SG.", dotted, 66, 67, "."},                                         // SendGrid
	{"shpat_ shpca_ shppa_ shpss_", hex, 32, 0, ""},                      // Shopify
	{"dop_v1_ doo_v1_ dor_v1_", hex, 64, 0, ""},                          // DigitalOcean
	{"hvs. hvb.", base64URL, 90, 0, ""},                                  // Vault
	{"dapi", hex, 32, 32, ""},                                            // Databricks
	{"glsa_ glc_", base64URL, 40, 0, ""},                                 // Grafana
	{"lin_api_", alphanumeric, 40, 0, ""},                                // Linear
	{"ATATT3", base64URL, 100, 0, ""},                                    // Atlassian
	{"sntrys_ sntryu_", base64, 60, 0, ""},                               // Sentry
	{"sbp_", hex, 40, 0, ""},                                             // Supabase
	{"AGE-SECRET-KEY-1", base32, 58, 0, ""},                              // age
	{"eyJ", dotted, 80, 0, ".eyJ"},                                       // JSON Web Token
}

// minTokenLength is the length of the shortest token in the table, with its prefix.
const minTokenLength = 20

// prefix is one prefix of a shape.
type prefix struct {
	text  string
	shape *shape
}

// prefixTable finds the prefixes that may start at a place.
type prefixTable struct {
	byFirst [256][]prefix
	// pairs has a bit for the first two bytes of each prefix, which rejects almost every place.
	pairs [256][4]uint64
}

var prefixes = sync.OnceValue(func() *prefixTable {
	table := new(prefixTable)
	for i := range shapes {
		for text := range strings.FieldsSeq(shapes[i].prefixes) {
			table.byFirst[text[0]] = append(table.byFirst[text[0]], prefix{text, &shapes[i]})
			table.pairs[text[0]][text[1]/64] |= 1 << (text[1] % 64)
		}
	}
	return table
})

// tokenBytes holds every byte that the first minTokenLength bytes of a token can have.
var tokenBytes = alphabetOf(digits + upperLetters + lowerLetters + "-_.+/=")

// findTokens appends the tokens of a text. A token lies in a long run of tokenBytes, and most runs are
// short. So it looks backwards from where the shortest token would end, and skips past any other byte.
func findTokens(text []byte, spans []Span) []Span {
	table := prefixes()
	for start := 0; start+minTokenLength <= len(text); {
		at := start + minTokenLength - 1
		for at >= start && tokenBytes[text[at]] {
			at--
		}
		if at >= start {
			start = at + 1
			continue
		}
		end := tokenBytes.runEnd(text, start+minTokenLength)
		spans = table.findInRun(text[:end], start, spans)
		if key, ok := encodedKey(text, Span{start, end}); ok {
			spans, end = append(spans, key), max(end, key.End)
		}
		start = end + 1
	}
	return spans
}

// findInRun appends the tokens in a run that starts at an offset and ends with the text.
func (t *prefixTable) findInRun(text []byte, start int, spans []Span) []Span {
	for at := start; at+minTokenLength <= len(text); at++ {
		second := text[at+1]
		if t.pairs[text[at]][second/64]&(1<<(second%64)) == 0 || !startsWord(text, at) {
			continue
		}
		for _, p := range t.byFirst[text[at]] {
			if end, ok := p.match(text, at); ok {
				spans = append(spans, Span{at, end})
				at = end - 1
				break
			}
		}
	}
	return spans
}

// startsWord reports whether no letter or digit comes before an offset. The end of an escape
// such as \n or %3D does not count, nor does the second byte of a character of Shift-JIS or GBK.
func startsWord(text []byte, at int) bool {
	return at == 0 || !alphanumeric[text[at-1]] ||
		at >= 2 && (text[at-2] == '\\' || text[at-2] >= 0x80) || at >= 3 && text[at-3] == '%'
}

// match returns the end of the token with that prefix which starts at an offset.
func (p prefix) match(text []byte, at int) (end int, ok bool) {
	start := at + len(p.text)
	if start > len(text) || string(text[at:start]) != p.text {
		return 0, false
	}
	s := p.shape
	// Whether a body fits is judged by its first bytes, so that a text full of prefixes takes linear time.
	body := text[start:s.alphabet.runEnd(text[:min(len(text), start+maxJudged)], start)]
	if len(body) < maxJudged {
		// A full stop at the end belongs to the sentence.
		body = bytes.TrimRight(body, ".")
	}
	end = start + len(body)
	fits := len(body) >= s.minLength && (s.maxLength == 0 || len(body) <= s.maxLength && (end == len(text) || !alphanumeric[text[end]]))
	if !fits || !bytes.Contains(body, []byte(s.holds)) || isPlaceholder(body, s.alphabet) {
		return 0, false
	}
	if len(body) == maxJudged {
		end = s.alphabet.runEnd(text, end)
	}
	return end, true
}

// isPlaceholder reports whether a body is plainly not random, as in a manual or an identifier.
func isPlaceholder(body []byte, of *alphabet) bool {
	for _, filler := range [...]string{"xxxxxxxx", "XXXXXXXX", "EXAMPLE"} {
		if bytes.Contains(body, []byte(filler)) {
			return true
		}
	}
	var digit, upper, lower, upperPairs int
	for i, c := range body {
		switch {
		case '0' <= c && c <= '9':
			digit++
		case 'A' <= c && c <= 'Z':
			upper++
			if i > 0 && 'A' <= body[i-1] && body[i-1] <= 'Z' {
				upperPairs++
			}
		case 'a' <= c && c <= 'z':
			lower++
		}
	}
	// Random letters are about half capitals, often two in a row, and words_like_these or wordsLikeThese are not.
	words := digit == 0 && of != base32 && of != hex && (lower == 0 || upper < len(body)/5 || upperPairs == 0)
	return words || bytes.Count(body, body[:1]) == len(body)
}
