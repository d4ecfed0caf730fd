package fulltext

import (
	"encoding/binary"
	"math"

	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	declarationFlag = 1 << iota
	heuristicFlag
	sameKindFlag
	sameContainerFlag
	anchorFlag
	prefaceFlag
)

// encodeOutline writes each symbol as it differs from the one before, since
// neighbours share most of their names, kinds and line numbers.
func encodeOutline(all []outline.Symbol) []byte {
	var data []byte
	var previous outline.Symbol
	for _, s := range all {
		flags := flagIf(s.Declaration, declarationFlag) | flagIf(s.Heuristic, heuristicFlag) |
			flagIf(s.Kind == previous.Kind, sameKindFlag) | flagIf(s.Container == previous.Container, sameContainerFlag) |
			flagIf(s.Anchor != "", anchorFlag) | flagIf(s.Preface > 0, prefaceFlag)
		shared := 0
		for shared < min(len(s.Name), len(previous.Name)) && s.Name[shared] == previous.Name[shared] {
			shared++
		}
		for _, n := range [...]int{flags, s.Line - previous.Line, s.Column, s.Line - s.StartLine, s.EndLine - s.Line, s.Depth, shared} {
			data = binary.AppendVarint(data, int64(n))
		}
		data = appendText(data, s.Name[shared:])
		if flags&sameKindFlag == 0 {
			data = appendText(data, s.Kind)
		}
		if flags&sameContainerFlag == 0 {
			data = appendText(data, s.Container)
		}
		if s.Anchor != "" {
			data = appendText(data, s.Anchor)
		}
		if s.Preface > 0 {
			data = binary.AppendVarint(data, int64(s.Preface))
		}
		previous = s
	}
	return data
}

func flagIf(set bool, flag int) int {
	if set {
		return flag
	}
	return 0
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendVarint(data, int64(len(text))), text...)
}

func decodeOutline(data []byte) ([]outline.Symbol, error) {
	var all []outline.Symbol
	var s outline.Symbol
	d := decoder{data: data}
	for len(d.data) > 0 {
		flags := d.number()
		s.Declaration, s.Heuristic = flags&declarationFlag != 0, flags&heuristicFlag != 0
		s.Line += d.number()
		s.Column = d.number()
		s.StartLine = s.Line - d.number()
		s.EndLine = s.Line + d.number()
		s.Depth = d.number()
		s.Name = s.Name[:d.length(len(s.Name))] + d.text()
		if flags&sameKindFlag == 0 {
			s.Kind = d.text()
		}
		if flags&sameContainerFlag == 0 {
			s.Container = d.text()
		}
		s.Anchor, s.Preface = "", 0
		if flags&anchorFlag != 0 {
			s.Anchor = d.text()
		}
		if flags&prefaceFlag != 0 {
			s.Preface = d.length(math.MaxInt)
		}
		all = append(all, s)
	}
	if d.failed {
		return nil, ErrDamaged
	}
	return all, nil
}

// decoder returns zero values after a failure, so its caller checks for one only at the end.
type decoder struct {
	data   []byte
	failed bool
}

func (d *decoder) fail() int {
	d.data, d.failed = nil, true
	return 0
}

func (d *decoder) number() int {
	n, size := binary.Varint(d.data)
	if size <= 0 {
		return d.fail()
	}
	d.data = d.data[size:]
	return int(n)
}

func (d *decoder) length(limit int) int {
	if n := d.number(); n >= 0 && n <= limit {
		return n
	}
	return d.fail()
}

func (d *decoder) text() string {
	n := d.number()
	if n < 0 || n > len(d.data) {
		n = d.fail()
	}
	text := string(d.data[:n])
	d.data = d.data[n:]
	return text
}
