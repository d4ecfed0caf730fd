// Package meaning finds the files that are nearest to a question in meaning.
//
// A file is cut into chunks that follow its symbols. A static model gives each chunk a vector,
// and the file one more for the whole. Vectors are kept at four bits a number, and a search compares
// the question with all of them. The package reads no file and stores nothing: package indexer does.
package meaning

import (
	"path"
	"strings"

	"github.com/viterin/vek/vek32"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/model"
)

const (
	// Every chunk leans towards its file's name, and the name towards its two nearest folders.
	nameShare, folderShare = 0.4, 0.3
	// maxRemembered bounds an Embedder's memory.
	maxRemembered = 1 << 16
)

// Embedder makes the vectors of files. It remembers the tokens of the words that it has met, and is for one goroutine at a time.
type Embedder struct {
	model *model.Static
	words map[string]*word
	// texts counts the texts so far, so that a word can tell whether it has counted in this one.
	texts int
}

type word struct {
	tokens   []int32
	lastText int
}

// NewEmbedder returns an embedder that uses a model.
func NewEmbedder(m *model.Static) *Embedder { return &Embedder{model: m, words: map[string]*word{}} }

// vector returns the model's vector for the different words of a text. Identifiers are split, and punctuation and numbers left out.
func (e *Embedder) vector(text []byte) []float32 {
	e.texts++
	if len(e.words) > maxRemembered {
		clear(e.words)
	}
	sum := make([]float32, e.model.Dimensions())
	fulltext.Split(text, func(start, end int) {
		w := e.words[string(text[start:end])]
		if w == nil {
			spelling := string(text[start:end])
			w = &word{tokens: tokensOf(e.model, spelling)}
			e.words[spelling] = w
		}
		if w.lastText != e.texts {
			w.lastText = e.texts
			e.model.Add(sum, w.tokens)
		}
	})
	model.Normalize(sum)
	return sum
}

func tokensOf(m *model.Static, word string) []int32 {
	return m.Tokens(strings.ToLower(strings.TrimRight(word, "0123456789")))
}

// lean adds a share of one vector to another, and scales the sum to a length of one.
func lean(vector, towards []float32, share float32) []float32 {
	vek32.Add_Inplace(vector, vek32.MulNumber(towards, share))
	model.Normalize(vector)
	return vector
}

// Embed returns the vectors of a file with that text and those symbols.
func (e *Embedder) Embed(file string, text []byte, symbols []outline.Symbol) Vectors {
	folders := strings.Split(path.Dir(file), "/")
	title := strings.TrimSuffix(path.Base(file), path.Ext(file))
	name := lean(e.vector([]byte(title)), e.vector([]byte(strings.Join(folders[max(len(folders)-2, 0):], " "))), folderShare)

	chunks := chunksOf(text, symbols)
	v, whole := newVectors(len(chunks), e.model.Dimensions()), make([]float32, e.model.Dimensions())
	for i, c := range chunks {
		vector := e.vector(c.text)
		vek32.Add_Inplace(whole, vector)
		v.lines[i] = uint32(c.line)
		v.set(i+1, lean(vector, name, nameShare))
	}
	model.Normalize(whole)
	v.set(0, lean(whole, name, nameShare))
	return v
}
