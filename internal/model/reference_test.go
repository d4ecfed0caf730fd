//go:build tools

package model

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/viterin/vek/vek32"
)

// These tests download real models. e2e/tools/run runs them, with a python on the PATH that has model2vec.

func TestVectorsAgreeWithModel2Vec(t *testing.T) {
	texts := []string{
		"where are export names shortened", "func (s *Store) RenewLease(id string) error { return nil }", "HTTPServer utf8 sha256 0xff",
		"Héllo, wörld! naïve café İstanbul", "日本語のテキスト 한국어 русский", "tabs\tand\r\nlines\u00a0and\u200bmarks ☃ $5 <a|b>", strings.Repeat("x", 150) + " y",
	}
	for line := range strings.Lines(string(must(os.ReadFile("../../README.md")))) {
		if strings.Contains(line, "e") {
			texts = append(texts, line)
		}
	}
	folder, variant := Folder(t.TempDir()), t.TempDir()
	installed := folder.pathOf(must(install(t, folder, Default)))
	for _, args := range [][]string{{installed}, {installed, variant}} {
		python := exec.CommandContext(t.Context(), "python", append([]string{"reference.py"}, args...)...)
		python.Stdin, python.Stderr = bytes.NewReader(must(json.Marshal(texts))), os.Stderr
		var wanted [][]float32
		if err := json.Unmarshal(must(python.Output()), &wanted); err != nil {
			t.Fatal(err)
		}
		if len(args) > 1 {
			must(install(t, folder, variant))
		}
		static := must(folder.Open().Static())
		for i, text := range texts {
			got := make([]float32, static.Dimensions())
			static.Add(got, static.Tokens(text))
			Normalize(got)
			if vek32.Distance(got, wanted[i]) > 0.002 {
				t.Fatalf("%v: %q is %g from the reference", args, text, vek32.Distance(got, wanted[i]))
			}
		}
	}
}

func TestScoresAgreeWithTransformers(t *testing.T) {
	folder := Folder(t.TempDir())
	must(install(t, folder, "cross-encoder/ms-marco-MiniLM-L6-v2"))
	encoder := must(folder.Open().CrossEncoder())
	// The wanted scores are the logits of the transformers library, which is too large to install for a test.
	for _, c := range []struct {
		question, passage string
		wanted            float64
	}{
		{"where are export names shortened", "Mangle Exports Plugin. gives each export a short name.", 2.5563},
		{"where are export names shortened", "func Renew(lease *Lease) error { return nil }", -11.4518},
		{"Wie groß ist die Straße?", "The café's naïve 東京 menu costs $5, or 4€.", -11.3255},
	} {
		if got := must(encoder.Score(t.Context(), c.question, c.passage, 128)); math.Abs(got-c.wanted) > 0.002 {
			t.Errorf("%q: got %g, want %g", c.passage, got, c.wanted)
		}
	}
}
