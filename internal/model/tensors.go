package model

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
)

// matrix holds its numbers row by row. A vector is a matrix of one column.
type matrix struct {
	values        []float32
	rows, columns int
}

func newMatrix(rows, columns int) matrix { return matrix{make([]float32, rows*columns), rows, columns} }

func (m matrix) row(i int) []float32 { return m.values[i*m.columns:][:m.columns] }

// tensors reads a safetensors file. It keeps its first error, and returns empty matrices after one.
type tensors struct {
	file safetensors.SafeTensors
	err  error
}

func parseTensors(data []byte) (t *tensors) {
	t = &tensors{}
	defer func() {
		// The library slices by the file's own offsets.
		if cause := recover(); cause != nil {
			t.fail("%v", cause)
		}
	}()
	var err error
	if t.file, err = safetensors.Deserialize(data); err != nil {
		t.fail("%v", err)
	}
	return t
}

func (t *tensors) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf("its %s is damaged or unsuitable: %s", weightsFile, fmt.Sprintf(format, args...))
	}
}

func (t *tensors) has(name string) bool {
	_, found := t.file.Tensor(name)
	return found
}

// get returns a tensor that has so many rows and columns. For either, 0 accepts any number.
func (t *tensors) get(name string, rows, columns int) matrix {
	view, found := t.file.Tensor(name)
	if t.err != nil || !found || len(view.Shape()) == 0 || len(view.Data()) == 0 {
		t.fail("it has no %s", name)
		return matrix{}
	}
	size := int(view.DType().Size())
	m := newMatrix(int(view.Shape()[0]), len(view.Data())/size/int(view.Shape()[0]))
	decode := decoderOf(view.DType())
	if decode == nil || rows != 0 && m.rows != rows || columns != 0 && m.columns != columns {
		t.fail("%s is %v of %s", name, view.Shape(), view.DType())
		return matrix{}
	}
	data := view.Data()
	for i := range m.values {
		m.values[i] = decode(data[i*size:])
		// Only an infinity or a NaN gives anything but zero here.
		if m.values[i]-m.values[i] != 0 {
			t.fail("%s holds a value that is no finite number", name)
			return matrix{}
		}
	}
	return m
}

func decoderOf(kind safetensors.DType) func([]byte) float32 {
	order := binary.LittleEndian
	switch kind {
	case safetensors.F32:
		return func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) }
	case safetensors.F64:
		return func(b []byte) float32 { return float32(math.Float64frombits(order.Uint64(b))) }
	case safetensors.F16:
		return func(b []byte) float32 { return float16.Frombits(order.Uint16(b)).Float32() }
	case safetensors.I8:
		return func(b []byte) float32 { return float32(int8(b[0])) }
	case safetensors.I32:
		return func(b []byte) float32 { return float32(int32(order.Uint32(b))) }
	case safetensors.I64:
		return func(b []byte) float32 { return float32(int64(order.Uint64(b))) }
	}
	return nil
}
