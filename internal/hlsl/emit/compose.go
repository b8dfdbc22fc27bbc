package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// item is a value with its type.
type item struct {
	value
	t *types.Type
}

// compose fills a value from the scalars of others, in order. It keeps whole what fits whole.
func (e *emitter) compose(t *types.Type, items []item) value {
	slices.Reverse(items)
	c := composer{emitter: e, rest: items}
	return c.take(t)
}

// composer has the next item last.
type composer struct {
	*emitter
	rest []item
	// byWords takes the bit fields that share a word as one scalar, as a cast does.
	byWords bool
}

func (c *composer) take(t *types.Type) value {
	for t.Count() > 0 {
		if len(c.rest) == 0 {
			return c.zero(t)
		}
		next := c.rest[len(c.rest)-1]
		isVector := func(t *types.Type) bool { return t.IsNumber() && t.Kind != types.MatrixKind }
		switch {
		case types.Identical(next.t, t) || isVector(next.t) && isVector(t) && next.t.Columns == t.Columns:
			c.rest = c.rest[:len(c.rest)-1]
			return c.convert(next.value, next.t, t)
		case next.t.Count() == 0, next.t.Count() > t.Count(), next.ir == nil && !t.IsAggregate():
			c.split()
			continue
		}
		break
	}
	whole := c.fromWords(t, c.byWords, c.take)
	if t.Kind != types.VectorKind {
		return whole
	}
	lanes := make([]*ir.Value, t.Columns)
	for i, part := range whole.parts {
		lanes[i] = part.ir
	}
	return of(c.vector(lanes))
}

// split replaces the next item with its parts.
func (c *composer) split() {
	next := c.rest[len(c.rest)-1]
	c.rest = c.rest[:len(c.rest)-1]
	c.m.Meter.Expand(next.t.NumParts())
	first := len(c.rest)
	for i := range next.t.NumParts() {
		part, f := item{c.partOf(next.value, i), next.t.Part(i)}, bitFieldOf(next.t, i)
		if f == nil || !c.byWords {
			c.rest = append(c.rest, part)
			continue
		}
		if f.Shift == 0 {
			c.rest = append(c.rest, item{c.zero(wordOf(f)), wordOf(f)})
		}
		word := &c.rest[len(c.rest)-1]
		word.ir = c.withBits(word.ir, f, part.value)
	}
	slices.Reverse(c.rest[first:])
}

// bitFieldOf returns nil unless a part is a bit field.
func bitFieldOf(t *types.Type, part int) *types.Field {
	if t.Kind != types.StructKind || t.Record.Fields[part].Width == 0 {
		return nil
	}
	return t.Record.Fields[part]
}

func wordOf(f *types.Field) *types.Type { return f.Type.Scalar.Stored().Type() }

// fromWords makes an aggregate of what next gives. With byWords, that is asked once for the bit fields that share a word.
func (e *emitter) fromWords(t *types.Type, byWords bool, next func(*types.Type) value) value {
	var word *ir.Value
	return e.fromParts(t, func(i int) value {
		f := bitFieldOf(t, i)
		if f == nil || !byWords {
			return e.cutToWidth(t, i, next(t.Part(i)))
		}
		if f.Shift == 0 {
			word = next(wordOf(f)).ir
		}
		return of(e.convertLanes(e.extractBits(word, f.Shift, f.Width, f.IsSigned), f.Type.Scalar.Stored(), f.Type.Scalar))
	})
}

// fill gives each number of an aggregate the value of one scalar.
func (e *emitter) fill(t *types.Type, scalar func(to types.Scalar) *ir.Value) value {
	if t.IsAggregate() {
		return e.fromWords(t, true, func(part *types.Type) value { return e.fill(part, scalar) })
	}
	if !t.IsNumber() {
		return e.zero(t)
	}
	return e.build(t, func(row *types.Type) *ir.Value { return e.splat(scalar(row.Scalar), row.Columns) })
}

// cutToWidth leaves of a part what it can hold, if that is a bit field.
func (e *emitter) cutToWidth(t *types.Type, part int, v value) value {
	f := bitFieldOf(t, part)
	if f == nil || v.ir.Type == ir.I1 {
		return v
	}
	return of(e.extractBits(v.ir, 0, f.Width, f.IsSigned))
}

func (e *emitter) extractBits(word *ir.Value, shift, width int, signed bool) *ir.Value {
	number := func(n int) *ir.Value { return e.m.Int(word.Type, int64(n)) }
	spare := word.Type.Bits - width
	switch {
	case spare == 0:
		return word
	case signed:
		return e.binary(ir.OpAShr, e.binary(ir.OpShl, word, number(spare-shift)), number(spare))
	}
	return e.binary(ir.OpAnd, e.binary(ir.OpLShr, word, number(shift)), number(1<<width-1))
}
