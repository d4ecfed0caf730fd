package grep

import (
	"encoding/binary"
	"errors"
	"math"
)

// An encoded filter is a header, then each block if there are several, then each group's rows and words.
const (
	headerLength = 11
	blockLength  = 16
	rowsLength   = 2
)

const (
	onlyCRFlag = 1 << iota
	plainFlag
	cleanFlag
)

var errMalformed = errors.New("the filter is malformed")

// EncodedLength is how many bytes [Filter.Append] adds.
func (f *Filter) EncodedLength() int {
	length := headerLength + blockLength*len(f.blocks)
	for _, g := range f.groups {
		length += rowsLength + 8*int(g.rows)*int(g.blocks)
	}
	return length
}

// Append adds the filter to data, in the form that [DecodeFilter] reads.
func (f *Filter) Append(data []byte) []byte {
	order := binary.LittleEndian
	var flags byte
	if f.format.onlyCR {
		flags |= onlyCRFlag
	}
	if f.format.plain {
		flags |= plainFlag
	}
	if f.format.clean {
		flags |= cleanFlag
	}
	data = append(data, f.format.charset, flags, f.start)
	data = order.AppendUint32(order.AppendUint32(data, f.Sum), uint32(len(f.blocks)))
	for _, b := range f.blocks {
		data = order.AppendUint64(order.AppendUint64(data, uint64(b.offset)), uint64(b.line))
	}
	for _, g := range f.groups {
		data = order.AppendUint16(data, g.rows)
		for row := range int(g.rows) {
			for _, word := range g.row(row) {
				data = order.AppendUint64(data, word)
			}
		}
	}
	return data
}

// DecodeFilter reads the filter that fills data, and keeps none of data's memory.
func DecodeFilter(data []byte) (Filter, error) {
	order := binary.LittleEndian
	if len(data) < headerLength || int64(order.Uint32(data[7:]))*blockLength > int64(len(data)-headerLength) {
		return Filter{}, errMalformed
	}
	f := Filter{format: format{data[0], data[1]&onlyCRFlag != 0, data[1]&plainFlag != 0, data[1]&cleanFlag != 0}, start: data[2], Sum: order.Uint32(data[3:])}
	blocks, data := int(order.Uint32(data[7:])), data[headerLength:]
	if blocks > 0 {
		f.blocks = make([]block, blocks)
	} else if len(data) > 0 {
		blocks = 1
	}
	for i := range f.blocks {
		f.blocks[i], data = block{int64(order.Uint64(data) & math.MaxInt64), int(order.Uint64(data[8:]))}, data[blockLength:]
	}
	for ; blocks > 0; blocks -= groupSize {
		if len(data) < rowsLength {
			return Filter{}, errMalformed
		}
		rows, width := int(order.Uint16(data)), min(blocks, groupSize)
		data = data[rowsLength:]
		if rows == 0 || len(data) < 8*rows*width {
			return Filter{}, errMalformed
		}
		g := newGroup(rows, width)
		for i := range g.words {
			g.words[i], data = order.Uint64(data), data[8:]
		}
		f.groups = append(f.groups, g)
	}
	return f, nil
}
