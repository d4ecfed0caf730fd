package secret

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

// look is how much a value by itself resembles a secret.
type look uint8

const (
	// notLiteral is for "$TOKEN", "<your key>", "getToken()", "true", "/run/secrets/db" and "Wrong password".
	notLiteral look = iota
	// words is for "sesame", "open sesame", "482913" and "secret123".
	words
	// mixed is for "hunter2".
	mixed
	// complexPassword is for "Winter2024!".
	complexPassword
	// shortKey is for a few random characters or a UUID, as many an id has. key and longKey are for more.
	shortKey
	key
	longKey
	// never is more than any value has.
	never
)

var (
	lowerCase  = alphabetOf(lowerLetters)
	upperCase  = alphabetOf(upperLetters)
	separators = alphabetOf("-_./+= ")
)

// piecesOf splits "getHTTPToken_2!" into get, HTTP, Token, 2 and "!".
func piecesOf(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for at := separators.runEnd(text, 0); at < len(text); {
			end := at + 1
			switch c := text[at]; {
			case decimal[c]:
				end = decimal.runEnd(text, at)
			case upperCase[c] && !lowerCase[byteAt(text, end)]:
				end = upperCase.runEnd(text, at)
				if lowerCase[byteAt(text, end)] {
					end--
				}
			case letters[c]:
				end = lowerCase.runEnd(text, end)
			}
			if !yield(text[at:end]) {
				return
			}
			at = separators.runEnd(text, end)
		}
	}
}

// isPronounceable accepts letters that have vowels between their consonants, as words do and random letters seldom do.
func isPronounceable(piece []byte) bool {
	const maxConsonants = 4
	vowels, consonants := 0, 0
	for _, c := range piece {
		consonants++
		if strings.IndexByte("aeiouy", c|0x20) >= 0 {
			vowels, consonants = vowels+1, 0
		} else if consonants > maxConsonants {
			return false
		}
	}
	return letters[piece[0]] && len(piece) >= 3 && 6*vowels >= len(piece)
}

// isRandom reports whether text changes between capitals, small letters and digits too often to be words, or has no words at all.
func isRandom(text []byte) bool {
	var pieces, numbers, length, inLetters, inWords int
	for piece := range piecesOf(text) {
		if piece[0] >= 0x80 {
			return false
		}
		pieces, length = pieces+1, length+len(piece)
		switch {
		case decimal[piece[0]]:
			numbers++
		case isPronounceable(piece):
			inLetters, inWords = inLetters+len(piece), inWords+len(piece)
		case letters[piece[0]]:
			inLetters += len(piece)
		}
	}
	switch {
	case length < 8 || inLetters == 0, upperCase[text[0]] && lowerCase.holdsAll(text[1:]):
		return false
	case length >= 16 && numbers > 0 && hex.holdsAll(text), length >= 20 && numbers >= 3 && alphanumeric.holdsAll(text):
		return true
	case length >= 32 && alphanumeric.holdsAll(text) && (numbers == 2 || (numbers == 1 || 4*pieces > length) && 4*inWords < 3*length):
		return true
	}
	return pieces >= 5 && length < 3*pieces && 3*inWords < 2*length || length >= 16 && 3*inWords < length && 4*inLetters >= length
}

// isIdentifier accepts "rtl92ce_set_key" and "fs.s3.keyId", whose short parts would pass for random together.
func isIdentifier(text []byte) bool {
	parts := bytes.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("_.-:,/", r) })
	plain := 0
	for _, part := range parts {
		if isRandom(part) && len(part) > len("rtl8723e") {
			return false
		}
		if lowerCase.holdsAll(part[1:]) && letters[part[0]] || upperCase.holdsAll(part) {
			plain++
		}
	}
	return len(parts) > 1 && 2*plain >= len(parts)
}

// maxValue is how many bytes of a value decide how it looks.
const maxValue = 256

// lookOf judges a value. A bare one, which has no quotes, may also be the name of something in code.
func lookOf(value []byte, bare bool) look {
	const minLength, minMixed, minKey, minLongKey = 3, 6, 12, 20
	value = bytes.TrimSpace(value[:min(len(value), maxValue)])
	switch {
	case len(value) < minLength, isVariable(value), isFill(value), reference().Match(value), isPattern(value), filetype.HasCommonExtension(string(value)):
		return notLiteral
	case bytes.ContainsAny(value, " \t"):
		if isMessage(value) {
			return notLiteral
		}
		return words
	case isRandom(value) && !isIdentifier(value) && (!bare || !code().Match(value)):
		switch {
		case len(value) < minKey, uuid().Match(value):
			return shortKey
		case len(value) < minLongKey:
			return key
		}
		return longKey
	case isStandIn(value), isPath(value), bare && (code().Match(value) || member().Match(value) && (!bytes.ContainsAny(value, digits) || hasLabelWord(value))):
		return notLiteral
	}
	text := string(value)
	hasDigit, hasSymbol := strings.ContainsAny(text, digits), strings.ContainsAny(strings.TrimRight(text, "!?"), "!#$%&*?@^~")
	switch {
	case len(value) < minMixed || !hasDigit && !hasSymbol || !strings.ContainsAny(text, upperLetters+lowerLetters) || hasLabelWord(value) || slices.ContainsFunc(wordsOf(value), placeholder.fits):
		return words
	case len(value) > minMixed+1 && hasDigit && strings.ContainsAny(text, lowerLetters) && strings.ContainsAny(text, upperLetters):
		return complexPassword
	}
	return mixed
}

var (
	// reference matches a URL, a version, a duration, a date, a flag, a selector, a pattern, an escape, a package, and what stands between two quoted strings.
	reference = lazy.Pattern(`^(?:[\w+.-]+://|(?:arn|urn|npm|workspace|file|classpath|env|vault|sha\d+)[:-]|[~^<>=v]*\d+(?:\.[\dx*]+)+(?:$|[-+ ])|-?\d{1,3}(?::-?\d{1,3}|[a-z]{0,2})$|\d+(?:m?s|[mhd])$|` +
		`[,;)\]}] ?[\w$'"]*$|[+.,] ?[\w$.()\[\]>-]+ ?[+.,(]$|\^.*\$$|\.\*|[*&][a-z][a-zA-Z_-]*$|![A-Za-z]+ |\d{4}-\d\d-\d\d|[\\|]|&lt;|--[a-z]{3,}[-=]|[@a-z][\w./-]*@\d+\.\d|[a-z]+::[A-Za-z:]+$)`)
	// code matches a call, an index or a path through modules.
	code   = lazy.Pattern(`^[(\[{]+['"(\[{]|^[!&*@$:]*[A-Za-z_][\w.?$]*(?:[(\[](?:.*[)\]]|[a-zA-Z_.]*)$|->[a-z_]+|::[a-zA-Z_]+|<[A-Z]\w*>)|^0x[[:xdigit:]]{1,16}[uUlL]*$|^[A-Z]+(?:[_:][A-Z]+)+$`)
	member = lazy.Pattern(`^[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?$`)
	uuid   = lazy.Pattern(`^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	// wholeVariable matches $NAME, %NAME%, %env(NAME)%, %s, @name@, __NAME__, :name, and a name in any brackets.
	wholeVariable = lazy.Pattern(`^(?:\$(?:[A-Z_][A-Z\d_]*|\d|env:\w+)(?:[$/:.].*)?|%[\w.:()]+%|%[-+#.\d]*[a-zA-Z]|@[\w.-]+@|__\w+__|:[a-z_]+|\{.*\}|\[.*\]|<.*>|\(.*\)|` + "`.*`" + `)$`)
	// expansion matches where a shell or a template starts to put something in.
	expansion = lazy.Pattern(`\$\{|\$\([\w<(]|\{\{|\{%|#\{[\w@]|%\{\w|%\(\w+\)|<%[=-]|<\?(?:php|=)|\{\$\w|\{\w*\}|<[a-zA-Z_ -]{3,}>`)
)

// isVariable reports whether something else will be put in the place of a value.
func isVariable(value []byte) bool {
	if name, ok := bytes.CutPrefix(value, []byte("$")); ok && dotted.holdsAll(name) {
		// A password may start with a dollar too, so a name in lower case has to say what it stands for.
		if len(name) < 3 || keyword.fits(string(name)) || hasLabelWord(name) && !bytes.ContainsAny(name, digits) || bytes.ContainsAny(name, "_.") && !isRandom(name) {
			return true
		}
	}
	if !bytes.ContainsAny(value, "$%@_:{[<(`") {
		return false
	}
	if wholeVariable().Match(value) {
		return true
	}
	at := expansion().FindIndex(value)
	return at != nil && !isRandom(value[:at[0]])
}

// isFill reports whether a value is crossed out, cut short, or only counts through the alphabet.
func isFill(value []byte) bool {
	for _, fill := range [...]string{"xxxxx", "XXXXX", "EXAMPLE", "Example", "example", "***", "...", "…"} {
		if bytes.Contains(value, []byte(fill)) {
			return true
		}
	}
	inSequence := 0
	for i := 1; i < len(value); i++ {
		if value[i] == value[i-1]+1 || value[i] == value[i-1] {
			inSequence++
		}
	}
	isCrossedOut := bytes.HasSuffix(value, []byte("xxx")) || bytes.HasSuffix(value, []byte("XXX"))
	return len(bytes.Trim(value, "xX*.-_?#")) == 0 || isCrossedOut && !isRandom(value) || len(value) >= 12 && 4*inSequence >= 3*len(value)
}

// isStandIn reports whether a value is a keyword, asks the reader for a value, or only names a secret, as "DB_PASSWORD" does.
func isStandIn(value []byte) bool {
	whole := strings.ToLower(string(value))
	if (keyword | placeholder).fits(whole) {
		return true
	}
	// Whoever adds digits or symbols to such words has chosen a password.
	if !dotted.holdsAll(value) || bytes.ContainsAny(value, digits) {
		return strings.HasPrefix(whole, "your")
	}
	if found := wordsOf(value); len(found) > 1 {
		return slices.ContainsFunc(found, placeholder.fits) || hasLabelWord(value)
	}
	return strings.HasPrefix(whole, "your") || slices.Contains([]string{"pass", "passwd", "password", "pwd", "secret", "token", "key", "apikey"}, whole)
}

func hasLabelWord(value []byte) bool {
	return slices.ContainsFunc(wordsOf(value), func(word string) bool { return labelOfWord(word) != noLabel })
}

func isPattern(value []byte) bool {
	return slices.ContainsFunc([]string{"[a-z", "[A-Z", "[0-9", "[^"}, func(class string) bool { return bytes.Contains(value, []byte(class)) })
}

func isPath(value []byte) bool {
	text := string(value)
	return strings.HasPrefix(strings.TrimLeft(text, ".~"), "/") || strings.Contains(text, `:\`) ||
		strings.Contains(text, "/") && !strings.ContainsAny(text, digits+"!#%&@")
}

// isMessage tells a sentence or an expression from a passphrase, which is some words in lower case with no grammar.
func isMessage(value []byte) bool {
	const minWords = 2
	fields := strings.Fields(string(value))
	return len(fields) < minWords || slices.ContainsFunc(fields, func(word string) bool {
		return !lowerCase[word[0]] && !decimal[word[0]] || !alphanumeric.holdsAll([]byte(word)) || labelOfWord(word) != noLabel || (placeholder | keyword).fits(word) ||
			slices.Contains([]string{"a", "an", "and", "for", "if", "in", "is", "not", "of", "or", "the", "to", "with"}, word)
	})
}
