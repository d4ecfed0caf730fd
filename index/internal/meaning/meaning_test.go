package meaning

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/viterin/vek/vek32"

	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/model"
)

func TestRoundedCosinesAreNearTheTrueOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, dimensions := range []int{100, 256, 384} {
		worst := 0.0
		for range 200 {
			a, b, share := make([]float32, dimensions), make([]float32, dimensions), random.Float32()*2
			for i := range a {
				// The first numbers are the largest, as after a principal component analysis.
				a[i], b[i] = float32(random.NormFloat64()/math.Sqrt(float64(i+4))), float32(random.NormFloat64()/math.Sqrt(float64(i+4)))
			}
			model.Normalize(a)
			model.Normalize(b)
			b = lean(b, a, share)
			q, stored := &Question{newVectors(0, dimensions), wordsFor(dimensions), true}, newVectors(1, dimensions)
			q.vectors.set(0, a)
			stored.set(1, b)
			decoded, err := Decode(stored.Append(nil), dimensions)
			if err != nil {
				t.Fatal(err)
			}
			worst = max(worst, math.Abs(q.cosine(&decoded, 1)-float64(vek32.Dot(a, b))))
		}
		if worst > 0.07 {
			t.Errorf("with %d dimensions a cosine is off by %g", dimensions, worst)
		}
	}
}

func TestAChunkStartsAtASymbolsComment(t *testing.T) {
	body := strings.Repeat("\twork()\n", 200)
	text := "package a\n\nfunc One() {\n" + body + "}\n\n// Two is next.\nfunc Two() {}\n\nfunc Three() {}\n"
	chunks := chunksOf([]byte(text), []outline.Symbol{{Line: 3, StartLine: 3}, {Line: 207, StartLine: 207}, {Line: 209, StartLine: 209}})
	if len(chunks) != 2 || chunks[0].line != 3 || chunks[1].line != 207 || !bytes.HasPrefix(chunks[1].text, []byte("// Two")) {
		t.Errorf("got %d chunks, the last at line %d: %.40q", len(chunks), chunks[len(chunks)-1].line, chunks[len(chunks)-1].text)
	}
}

func FuzzChunksCoverTheText(f *testing.F) {
	f.Add("a\n\nb", 3000, 7)
	f.Add("line\n", 4000, 900)
	f.Fuzz(func(t *testing.T, piece string, times, symbolLine int) {
		text := []byte(strings.Repeat(piece, max(times, 0)%5000))
		var joined []byte
		for _, c := range chunksOf(text, []outline.Symbol{{Line: symbolLine, StartLine: symbolLine}}) {
			joined = append(joined, c.text...)
			if c.line < 1 || len(c.text) == 0 {
				t.Errorf("a chunk of %d bytes is at line %d", len(c.text), c.line)
			}
		}
		if !bytes.Equal(joined, text) {
			t.Errorf("the chunks have %d of %d bytes", len(joined), len(text))
		}
	})
}

func FuzzDecode(f *testing.F) {
	empty := newVectors(2, 64)
	f.Add(empty.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, err := Decode(data, 64); err == nil && (!bytes.Equal(v.Append(nil), data) || v.EncodedLength() != len(data)) {
			t.Errorf("%x is written back as %x", data, v.Append(nil))
		}
	})
}
