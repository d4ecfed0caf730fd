package fulltext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	index "github.com/blevesearch/bleve_index_api"
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

const (
	// A longer word is a hash or encoded data; a longer number is seldom asked for.
	maxWordBytes    = 40
	maxNumberDigits = 5
	// maxRemembered bounds an Analyzer's memory.
	maxRemembered = 1 << 16
)

// class is a character's part in splitting words.
type class uint8

const (
	separator class = iota
	small
	capital
	digit
	ideograph // a word by itself, in scripts that are written without spaces
)

// isASCIISeparator spares the commonest bytes a call.
var isASCIISeparator = func() (is [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		kind, _ := classOf([]byte{c}, 0)
		is[c] = kind == separator
	}
	return is
}()

func classOf(text []byte, at int) (class, int) {
	switch c := text[at]; {
	case c-'a' < 26:
		return small, 1
	case c-'A' < 26:
		return capital, 1
	case c-'0' < 10:
		return digit, 1
	case c < utf8.RuneSelf:
		return separator, 1
	}
	return wideClassOf(text[at:])
}

func wideClassOf(text []byte) (class, int) {
	r, size := utf8.DecodeRune(text)
	switch {
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
		return ideograph, size
	case unicode.IsUpper(r):
		return capital, size
	case unicode.IsLetter(r), unicode.IsMark(r):
		return small, size
	}
	return separator, size
}

// Split calls visit with the bounds of each word in text. It splits
// identifiers too: parseHTTPHeader2 is parse, HTTP and Header2. Single ASCII
// letters, long numbers and very long words are left out.
func Split(text []byte, visit func(start, end int)) {
	for at := 0; at < len(text); {
		if isASCIISeparator[text[at]] {
			at++
			continue
		}
		first, size := classOf(text, at)
		start := at
		at += size
		switch first {
		case separator:
			continue
		case digit:
			var plain bool
			at, plain = endOfNumber(text, at)
			if !plain || at-start > maxNumberDigits {
				continue
			}
		case small, capital:
			at = endOfWord(text, start, at, first)
		}
		if at-start > 1 && at-start <= maxWordBytes {
			visit(start, at)
		}
	}
}

// endOfNumber also takes in the letters of 0xff and 10ms, which are not plain.
func endOfNumber(text []byte, at int) (end int, plain bool) {
	plain = true
	for ; at < len(text) && (text[at]-'0' < 10 || text[at]|0x20-'a' < 26); at++ {
		plain = plain && text[at] <= '9'
	}
	return at, plain
}

func endOfWord(text []byte, start, at int, previous class) int {
	for previousAt := start; at < len(text); {
		if previous == small && text[at]-'a' < 26 {
			at++
			continue
		}
		if isASCIISeparator[text[at]] {
			break
		}
		next, size := classOf(text, at)
		switch {
		case next == separator, next == ideograph, next == capital && previous != capital:
			return at
		case next == small && previous == capital && previousAt > start && !endsPlural(text, at):
			return previousAt // the last capital of HTTPHeader starts the next word
		}
		previous, previousAt, at = next, at, at+size
	}
	return at
}

// endsPlural recognises the s of URLs.
func endsPlural(text []byte, at int) bool {
	return text[at] == 's' && (at+1 == len(text) || text[at+1]-'a' >= 26)
}

// Stem returns the term that a word is indexed under: in lower case, without accents or an English ending.
func Stem(word string) string {
	word = strings.ToLower(word)
	if strings.IndexFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) >= 0 {
		word = strings.Map(func(r rune) rune {
			if r >= 0x300 && r <= 0x36f { // the combining accents
				return -1
			}
			return r
		}, norm.NFD.String(word))
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Analyzer makes documents. It remembers the stems of the words that it has
// met, and is for one goroutine at a time. The zero value is ready to use.
type Analyzer struct {
	byWord map[string]*stemCount
	byStem map[string]*stemCount
	seen   []*stemCount // those of the field at hand
}

type stemCount struct {
	stem  string
	count int
}

func (a *Analyzer) field(name Field, text []byte) *field {
	if a.byWord == nil || len(a.byWord) > maxRemembered {
		a.byWord, a.byStem = map[string]*stemCount{}, map[string]*stemCount{}
	}
	f := &field{name: name, options: index.IndexField}
	Split(text, func(start, end int) {
		t := a.byWord[string(text[start:end])]
		if t == nil {
			t = a.learn(string(text[start:end]))
		}
		t.count++
		if t.count == 1 {
			a.seen = append(a.seen, t)
		}
		f.length++
	})
	f.terms = make(index.TokenFrequencies, len(a.seen))
	frequencies := make([]index.TokenFreq, len(a.seen))
	for i, t := range a.seen {
		frequencies[i].SetFrequency(t.count)
		f.terms[t.stem], t.count = &frequencies[i], 0
	}
	a.seen = a.seen[:0]
	return f
}

func (a *Analyzer) learn(word string) *stemCount {
	stem := Stem(word)
	t := a.byStem[stem]
	if t == nil {
		t = &stemCount{stem: stem}
		a.byStem[stem] = t
	}
	a.byWord[word] = t
	return t
}
