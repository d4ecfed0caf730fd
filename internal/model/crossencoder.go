package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
)

// bertConfig is what a model's config.json says.
type bertConfig struct {
	ModelType     string `json:"model_type"`
	Architectures []string
	Labels        map[string]string `json:"id2label"`
	Activation    string            `json:"hidden_act"`
	Layers        int               `json:"num_hidden_layers"`
	Heads         int               `json:"num_attention_heads"`
	Epsilon       float32           `json:"layer_norm_eps"`
	// Normalize is set only by Model2Vec.
	Normalize *bool
}

func (c bertConfig) isCrossEncoder() bool {
	return slices.Contains(c.Architectures, "BertForSequenceClassification") && len(c.Labels) == 1 && c.Activation == "gelu"
}

// CrossEncoder is a BERT model that scores how well a passage answers a question. It is safe for concurrent use.
type CrossEncoder struct {
	tokenizer                  *tokenizer
	config                     bertConfig
	words, positions, segments matrix
	norm                       affine
	layers                     []layer
	pooler, classifier         affine
}

// layer is one transformer block: attention, and then a wider feed-forward step.
type layer struct{ query, key, value, mix, mixNorm, widen, narrow, norm affine }

// affine is a weight and a bias, of a linear step or of a normalisation.
type affine struct {
	weight matrix
	bias   []float32
}

func (t *tensors) affine(name string, rows, columns int) affine {
	weight := t.get(name+".weight", rows, columns)
	return affine{weight, t.get(name+".bias", weight.rows, 1).values}
}

func parseCrossEncoder(f files) (c *CrossEncoder, err error) {
	c = &CrossEncoder{}
	if c.tokenizer, err = parseTokenizer(f.tokenizer); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(f.config, &c.config); err != nil {
		return nil, err
	}
	t := parseTensors(f.weights)
	c.words = t.get("bert.embeddings.word_embeddings.weight", 0, 0)
	width := c.words.columns
	c.positions = t.get("bert.embeddings.position_embeddings.weight", 0, width)
	c.segments = t.get("bert.embeddings.token_type_embeddings.weight", 2, width)
	c.norm = t.affine("bert.embeddings.LayerNorm", width, 1)
	for i := 0; i < c.config.Layers && t.err == nil; i++ {
		name := fmt.Sprintf("bert.encoder.layer.%d.", i)
		widen := t.affine(name+"intermediate.dense", 0, width)
		c.layers = append(c.layers, layer{
			query: t.affine(name+"attention.self.query", width, width), key: t.affine(name+"attention.self.key", width, width),
			value: t.affine(name+"attention.self.value", width, width), mix: t.affine(name+"attention.output.dense", width, width),
			mixNorm: t.affine(name+"attention.output.LayerNorm", width, 1),
			widen:   widen, narrow: t.affine(name+"output.dense", width, widen.weight.rows), norm: t.affine(name+"output.LayerNorm", width, 1),
		})
	}
	c.pooler, c.classifier = t.affine("bert.pooler.dense", width, width), t.affine("classifier", 1, width)
	if t.err != nil {
		return nil, t.err
	}
	if c.config.Heads < 1 || width%c.config.Heads != 0 || c.positions.rows < 8 {
		return nil, errors.New("its config does not fit its weights")
	}
	return c, c.tokenizer.fits(c.words.rows)
}

// Score returns the log odds that a passage answers a question. It reads at most maxTokens of the two together.
func (c *CrossEncoder) Score(ctx context.Context, question, passage string, maxTokens int) (float64, error) {
	maxTokens = min(maxTokens, c.positions.rows)
	start, end := c.tokenizer.ids["[CLS]"], c.tokenizer.ids["[SEP]"]
	tokens := c.tokenizer.encode([]int32{start}, question)
	tokens = append(tokens[:min(len(tokens), maxTokens/2)], end)
	asked := len(tokens)
	tokens = c.tokenizer.encode(tokens, passage)
	tokens = append(tokens[:min(len(tokens), maxTokens-1)], end)

	x := newMatrix(len(tokens), c.words.columns)
	for i, token := range tokens {
		vek32.Add_Into(x.row(i), c.words.row(int(token)), c.positions.row(i))
		vek32.Add_Inplace(x.row(i), c.segments.row(min(i/asked, 1)))
	}
	c.normalize(x, c.norm)
	for i, l := range c.layers {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		wanted := x
		if i == len(c.layers)-1 {
			wanted = x.firstRow() // Only the first token's state is classified.
		}
		x = c.transform(l, wanted, x)
	}
	pooled := c.pooler.apply(x.firstRow())
	for i, value := range pooled.values {
		pooled.values[i] = float32(math.Tanh(float64(value)))
	}
	return float64(c.classifier.apply(pooled).values[0]), nil
}

func (m matrix) firstRow() matrix { return matrix{m.row(0), 1, m.columns} }

// transform returns the next states of the wanted tokens, each of which attends to all.
func (c *CrossEncoder) transform(l layer, wanted, all matrix) matrix {
	mixed := l.mix.apply(c.attend(l.query.apply(wanted), l.key.apply(all), l.value.apply(all)))
	vek32.Add_Inplace(mixed.values, wanted.values)
	c.normalize(mixed, l.mixNorm)
	wide := l.widen.apply(mixed)
	for i, value := range wide.values {
		wide.values[i] = value * float32(1+math.Erf(float64(value)/math.Sqrt2)) / 2 // GELU
	}
	next := l.narrow.apply(wide)
	vek32.Add_Inplace(next.values, mixed.values)
	c.normalize(next, l.norm)
	return next
}

func (c *CrossEncoder) attend(queries, keys, values matrix) matrix {
	size := queries.columns / c.config.Heads
	out, shares := newMatrix(queries.rows, queries.columns), make([]float32, keys.rows)
	byColumn := newMatrix(values.columns, values.rows)
	for i, value := range values.values {
		byColumn.row(i % values.columns)[i/values.columns] = value
	}
	for head := 0; head < queries.columns; head += size {
		for i := range queries.rows {
			for j := range shares {
				shares[j] = vek32.Dot(queries.row(i)[head:][:size], keys.row(j)[head:][:size])
			}
			vek32.SubNumber_Inplace(shares, vek32.Max(shares))
			vek32.DivNumber_Inplace(shares, float32(math.Sqrt(float64(size))))
			vek32.MaximumNumber_Inplace(shares, -80) // The fast exponential is wrong where its result would underflow.
			vek32.Exp_Inplace(shares)
			total := vek32.Sum(shares)
			for column := head; column < head+size; column++ {
				out.row(i)[column] = vek32.Dot(shares, byColumn.row(column)) / total
			}
		}
	}
	return out
}

func (c *CrossEncoder) normalize(x matrix, by affine) {
	for i := range x.rows {
		row := x.row(i)
		vek32.SubNumber_Inplace(row, vek32.Mean(row))
		vek32.DivNumber_Inplace(row, float32(math.Sqrt(float64(vek32.Dot(row, row)/float32(len(row))+c.config.Epsilon))))
		vek32.Mul_Inplace(row, by.weight.values)
		vek32.Add_Inplace(row, by.bias)
	}
}

// apply multiplies each row of x by the weight. It takes the weight's rows a few at a time, which then stay in the cache.
func (a affine) apply(x matrix) matrix {
	const block = 16
	out := newMatrix(x.rows, a.weight.rows)
	for first := 0; first < a.weight.rows; first += block {
		for i := range x.rows {
			in, result := x.row(i), out.row(i)
			for j := first; j < min(first+block, a.weight.rows); j++ {
				result[j] = vek32.Dot(in, a.weight.row(j)) + a.bias[j]
			}
		}
	}
	return out
}
