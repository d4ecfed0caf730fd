// Package modeltest makes tiny static models for tests.
package modeltest

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"
)

// Write makes a folder that holds a model in the Model2Vec format. The words of each group mean the same, and the model knows no others.
func Write(t testing.TB, groups ...string) (dir string) {
	t.Helper()
	const dimensions = 96
	random := rand.New(rand.NewPCG(1, 1))
	vocabulary, table := map[string]int{"[UNK]": 0}, make([]float32, dimensions)
	for _, group := range groups {
		vector := make([]float32, dimensions)
		for i := range vector {
			vector[i] = float32(random.NormFloat64())
		}
		for word := range strings.FieldsSeq(group) {
			vocabulary[word], table = len(table)/dimensions, append(table, vector...)
		}
	}
	tokenizer, errTokenizer := json.Marshal(map[string]any{
		"normalizer": map[string]any{"type": "BertNormalizer", "lowercase": true},
		"model": map[string]any{
			"type": "WordPiece", "vocab": vocabulary, "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
		},
	})
	data, errData := binary.Append(nil, binary.LittleEndian, table)
	view, errView := safetensors.NewTensorView(safetensors.F32, []uint64{uint64(len(table) / dimensions), dimensions}, data)
	weights, errWeights := safetensors.Serialize(map[string]safetensors.TensorView{"embeddings": view}, nil)
	dir = t.TempDir()
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(dir, name), data, 0o600) }
	err := errors.Join(errTokenizer, errData, errView, errWeights,
		write("tokenizer.json", tokenizer), write("model.safetensors", weights),
		write("config.json", []byte(`{"model_type": "model2vec", "normalize": true}`)), write("README.md", []byte("---\nlicense: mit\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
