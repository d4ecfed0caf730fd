package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tokenizer is BERT's WordPiece. It cuts text at spaces and punctuation, and
// each word into the longest pieces that the vocabulary has, from the left.
type tokenizer struct {
	ids map[string]int32
	// prefix marks a piece that continues a word, as in "##ing".
	prefix                  string
	unknown                 int32
	maxWordRunes            int
	lowercase, stripAccents bool
}

type normalizer struct {
	Type         string
	Lowercase    bool
	StripAccents *bool `json:"strip_accents"`
	Normalizers  []normalizer
}

func parseTokenizer(data []byte) (*tokenizer, error) {
	var file struct {
		Normalizer normalizer
		Model      struct {
			Type         string
			Vocab        json.RawMessage
			Unknown      string `json:"unk_token"`
			Prefix       string `json:"continuing_subword_prefix"`
			MaxWordRunes int    `json:"max_input_chars_per_word"`
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("its %s is damaged: %w", tokenizerFile, err)
	}
	m := file.Model
	if m.MaxWordRunes == 0 {
		return nil, fmt.Errorf("its tokenizer is of the kind %q, and only WordPiece is supported", m.Type)
	}
	t := &tokenizer{prefix: m.Prefix, maxWordRunes: min(m.MaxWordRunes, 1000)}
	if err := json.Unmarshal(m.Vocab, &t.ids); err != nil {
		return nil, fmt.Errorf("its %s is damaged: %w", tokenizerFile, err)
	}
	var known bool
	if t.unknown, known = t.ids[m.Unknown]; !known {
		return nil, errors.New("its tokenizer has no token for unknown words")
	}
	t.adopt(file.Normalizer)
	return t, nil
}

func (t *tokenizer) adopt(n normalizer) {
	t.lowercase = t.lowercase || n.Lowercase || n.Type == "Lowercase"
	t.stripAccents = t.stripAccents || n.Type == "StripAccents" || n.StripAccents == nil && n.Lowercase || n.StripAccents != nil && *n.StripAccents
	for _, inner := range n.Normalizers {
		t.adopt(inner)
	}
}

// fits checks that every token has one of a table's rows.
func (t *tokenizer) fits(rows int) error {
	for _, id := range t.ids {
		if id < 0 || int(id) >= rows {
			return fmt.Errorf("its tokenizer has the token %d, and its weights only %d tokens", id, rows)
		}
	}
	return nil
}

// encode appends the tokens of a text. A word such as [SEP] is only text.
func (t *tokenizer) encode(tokens []int32, text string) []int32 {
	if t.stripAccents {
		text = norm.NFD.String(text)
	}
	word := make([]byte, 0, 64)
	endWord := func() { tokens, word = t.encodeWord(tokens, word), word[:0] }
	for _, r := range text {
		if t.lowercase {
			r = unicode.ToLower(r)
		}
		switch {
		case 'a' <= r && r <= 'z':
			word = append(word, byte(r))
		case r == ' ', r == '\t', r == '\n', r == '\r', unicode.Is(unicode.Z, r):
			endWord()
		case r == utf8.RuneError, unicode.Is(unicode.C, r), t.stripAccents && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r), r < utf8.RuneSelf && unicode.IsSymbol(r), unicode.Is(unicode.Han, r):
			endWord()
			word = utf8.AppendRune(word, r)
			endWord()
		default:
			word = utf8.AppendRune(word, r)
		}
	}
	endWord()
	return tokens
}

func (t *tokenizer) encodeWord(tokens []int32, word []byte) []int32 {
	if utf8.RuneCount(word) > t.maxWordRunes {
		return append(tokens, t.unknown)
	}
	before, prefix := len(tokens), ""
	for len(word) > 0 {
		piece := slices.Concat([]byte(prefix), word)
		id, known := t.ids[string(piece)]
		for !known {
			piece = piece[:len(piece)-1]
			if len(piece) == len(prefix) {
				return append(tokens[:before], t.unknown)
			}
			id, known = t.ids[string(piece)]
		}
		tokens, word, prefix = append(tokens, id), word[len(piece)-len(prefix):], t.prefix
	}
	return tokens
}

// isWholeWord reports whether a token is a word of its own, and not a mark such as [CLS], a piece or a single character.
func (t *tokenizer) isWholeWord(token string) bool {
	return utf8.RuneCountInString(token) > 1 && !strings.HasPrefix(token, t.prefix) && !strings.ContainsAny(token, "[<")
}
