package check

import (
	"context"

	"github.com/mentionls/mentionls/internal/cores"
)

// maxParallel bounds the documents that are read at one time, to leave room for keystrokes.
const maxParallel = 4

// inParallel maps inputs to outputs, a few at a time, and stops at the first failure.
func inParallel[In, Out any](ctx context.Context, inputs []In, do func(In) (Out, error)) ([]Out, error) {
	outputs := make([]Out, len(inputs))
	err := cores.Each(ctx, maxParallel, len(inputs), func(_, i int) (err error) {
		outputs[i], err = do(inputs[i])
		return err
	})
	return outputs, err
}
