package model

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/nlpodyssey/safetensors"
	"github.com/viterin/vek/vek32"
)

// staticType is the model_type of the Model2Vec format.
const staticType = "model2vec"

// Static is a model in the Model2Vec format. A text's vector is the sum of its
// tokens' vectors, scaled to a length of one. It is safe for concurrent use.
type Static struct {
	tokenizer *tokenizer
	// table has a row for each token, with the token's weight applied.
	table matrix
}

func parseStatic(f files) (*Static, error) {
	tokenizer, err := parseTokenizer(f.tokenizer)
	if err != nil {
		return nil, err
	}
	t := parseTensors(f.weights)
	table := t.get("embeddings", 0, 0)
	if t.has("mapping") {
		table = expand(t, table)
	}
	if t.has("weights") {
		for i, weight := range t.get("weights", table.rows, 1).values {
			vek32.MulNumber_Inplace(table.row(i), weight)
		}
	}
	if t.err != nil {
		return nil, t.err
	}
	return &Static{tokenizer, table}, tokenizer.fits(table.rows)
}

// expand gives each token its own row, in a model whose tokens share rows.
func expand(t *tensors, shared matrix) matrix {
	mapping := t.get("mapping", 0, 1)
	if mapping.rows*shared.columns > maxFileBytes/4 {
		t.fail("its table would take over 1 GiB")
		return matrix{}
	}
	table := newMatrix(mapping.rows, shared.columns)
	for token, row := range mapping.values {
		if row < 0 || row >= float32(shared.rows) {
			t.fail("its mapping names the row %g of %d", row, shared.rows)
			break
		}
		copy(table.row(token), shared.row(int(row)))
	}
	return table
}

// Dimensions is the length of the model's vectors.
func (s *Static) Dimensions() int { return s.table.columns }

// Tokens returns the tokens of a text, without those that the model does not know.
func (s *Static) Tokens(text string) (known []int32) {
	for _, token := range s.tokenizer.encode(nil, text) {
		if token != s.tokenizer.unknown {
			known = append(known, token)
		}
	}
	return known
}

// Add adds the vectors of some tokens to sum.
func (s *Static) Add(sum []float32, tokens []int32) {
	for _, token := range tokens {
		vek32.Add_Inplace(sum, s.table.row(int(token)))
	}
}

// Normalize scales a vector to a length of one, and reports false for one that has no length.
func Normalize(vector []float32) bool {
	length := vek32.Norm(vector)
	if length > 0 {
		vek32.DivNumber_Inplace(vector, length)
	}
	return length > 0
}

// makeStatic turns the files of a sentence-transformers model into those of a static one.
//
// The table is the transformer's own first layer, less the mean of its words, so that unrelated
// words come out near zero. That ranks code as well as a table distilled by running the whole model.
// A vocabulary is in order of frequency, so Zipf's law says how little a common token should weigh.
func makeStatic(f *files) error {
	tokenizer, err := parseTokenizer(f.tokenizer)
	if err != nil {
		return err
	}
	t := parseTensors(f.weights)
	table := t.get("embeddings.word_embeddings.weight", 0, 0)
	if t.err != nil {
		return t.err
	}
	if err := tokenizer.fits(table.rows); err != nil {
		return err
	}
	mean := meanOfWords(tokenizer, table)
	// Each row is stored as bytes, and its scale goes into its weight.
	rows, weights := make([]byte, 0, len(table.values)), make([]float32, table.rows)
	for token := range table.rows {
		row := table.row(token)
		vek32.Sub_Inplace(row, mean)
		scale := max(vek32.Max(row), -vek32.Min(row), math.SmallestNonzeroFloat32) / math.MaxInt8
		for _, value := range row {
			rows = append(rows, byte(int8(math.Round(float64(value/scale)))))
		}
		const smoothing = 1e-4
		frequency := 1 / (float64(token+2) * math.Log(float64(table.rows)))
		weights[token] = scale * float32(smoothing/(smoothing+frequency))
	}
	f.config = fmt.Appendf(nil, `{"model_type": %q, "hidden_dim": %d, "normalize": true}`+"\n", staticType, table.columns)
	f.weights, err = serializeStatic(rows, weights)
	return err
}

func meanOfWords(t *tokenizer, table matrix) []float32 {
	isWord := make([]bool, table.rows)
	for token, id := range t.ids {
		isWord[id] = t.isWholeWord(token)
	}
	mean, count := make([]float32, table.columns), 0
	for id := range table.rows {
		if isWord[id] {
			vek32.Add_Inplace(mean, table.row(id))
			count++
		}
	}
	vek32.DivNumber_Inplace(mean, float32(max(count, 1)))
	return mean
}

func serializeStatic(rows []byte, weights []float32) ([]byte, error) {
	tokens := uint64(len(weights))
	table, err := safetensors.NewTensorView(safetensors.I8, []uint64{tokens, uint64(len(rows)) / tokens}, rows)
	if err != nil {
		return nil, err
	}
	data, err := binary.Append(nil, binary.LittleEndian, weights)
	if err != nil {
		return nil, err
	}
	scales, err := safetensors.NewTensorView(safetensors.F32, []uint64{tokens}, data)
	if err != nil {
		return nil, err
	}
	return safetensors.Serialize(map[string]safetensors.TensorView{"embeddings": table, "weights": scales}, nil)
}
