package outline

import (
	"encoding/binary"
	"fmt"
)

// The operations that a worker performs.
const (
	opOutline = iota
	opUses
	opShape
)

type request struct {
	op    int
	lang  language
	query string // the name or the pattern
	code  []byte
}

type reply struct {
	symbols    []Symbol
	uses       []Use
	matches    []Match
	badPattern bool
}

// codec writes values to data or reads them from it, so that one function
// states a message's layout for both directions.
type codec struct {
	data    []byte
	reading bool
	damaged bool
}

func (c *codec) ints(values ...*int) {
	for _, value := range values {
		if !c.reading {
			c.data = binary.AppendUvarint(c.data, uint64(*value))
		} else if v, n := binary.Uvarint(c.data); n > 0 && int(v) >= 0 {
			*value, c.data = int(v), c.data[n:]
		} else {
			c.damaged = true
		}
	}
}

// length transfers a count of things that each take a byte or more.
func (c *codec) length(n int) int {
	c.ints(&n)
	if c.reading && n > len(c.data) {
		c.damaged = true
		return 0
	}
	return n
}

func (c *codec) strings(values ...*string) {
	for _, value := range values {
		if n := c.length(len(*value)); c.reading {
			*value, c.data = string(c.data[:n]), c.data[n:]
		} else {
			c.data = append(c.data, *value...)
		}
	}
}

func (c *codec) bools(values ...*bool) {
	for _, value := range values {
		n := 0
		if *value {
			n = 1
		}
		c.ints(&n)
		*value = n != 0
	}
}

func transferList[T any](c *codec, list *[]T, transfer func(*T)) {
	if n := c.length(len(*list)); c.reading && n > 0 {
		*list = make([]T, n)
	}
	for i := range *list {
		transfer(&(*list)[i])
	}
}

// transfer covers all but the code, which is the rest of the message.
func (r *request) transfer(c *codec) {
	c.ints(&r.op)
	c.strings((*string)(&r.lang), &r.query)
}

func (r *request) encode() []byte {
	var c codec
	r.transfer(&c)
	return append(c.data, r.code...)
}

func (r *reply) transfer(c *codec) {
	c.bools(&r.badPattern)
	transferList(c, &r.symbols, func(s *Symbol) {
		c.strings(&s.Name, &s.Kind, &s.Container)
		c.ints(&s.Line, &s.Column, &s.StartLine, &s.EndLine, &s.Depth)
		c.bools(&s.Declaration, &s.Heuristic)
	})
	transferList(c, &r.uses, func(u *Use) {
		c.strings(&u.Kind)
		c.ints(&u.Line, &u.Column, &u.Length)
		c.bools(&u.Heuristic)
	})
	transferList(c, &r.matches, func(m *Match) { c.ints(&m.Start, &m.End, &m.Line) })
}

func decodeReply(data []byte) (reply, error) {
	var r reply
	c := codec{data: data, reading: true}
	r.transfer(&c)
	if c.damaged || len(c.data) > 0 {
		return reply{}, fmt.Errorf("%w: the worker's reply is damaged", ErrNotParsed)
	}
	return r, nil
}
