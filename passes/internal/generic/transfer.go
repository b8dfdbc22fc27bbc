package generic

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// These are the longest copies that are written out; longer ones loop. A shader's variables
// stay in registers only if their indices are constant. A kernel's driver unrolls for itself.
const (
	unrolledPieces       = 64
	unrolledKernelPieces = 8
)

// IsTransfer reports whether v is a well-formed memset, memcpy or memmove.
func IsTransfer(v *ir.Value) bool {
	fills := false
	switch v.IntrinsicID() {
	case intrinsic.MemSet:
		fills = true
	case intrinsic.MemCpy, intrinsic.MemMove:
	default:
		return false
	}
	return v.NumArgs() >= 4 && v.Type == ir.Void && v.Operand(0).Type.IsPointer() && v.Operand(2).Type.IsInt() &&
		(fills && v.Operand(1).Type == ir.I8 || !fills && v.Operand(1).Type.IsPointer())
}

func isKernelModule(m *ir.Module) bool { return strings.HasPrefix(m.Triple, "spir") && !isShader(m) }

func isVolatileTransfer(call *ir.Value) bool { return !call.Operand(call.NumArgs() - 1).IsZero() }

// LowerTransfers turns memset, memcpy and memmove into loads and stores of the
// types that the memory holds, so that later passes need not pun.
//
//	memcpy(%to, %from, 8)   ; %to is a { float, i32 }
//	  =>  a float and an i32, each loaded and stored
func LowerTransfers(c *pass.Context) {
	limit := unrolledPieces
	if isKernelModule(c.Module) {
		limit = unrolledKernelPieces
	}
	for _, f := range c.Module.Definitions() {
		var calls []*ir.Value
		for v := range f.Instructions() {
			if v.Op == ir.OpCall && IsTransfer(v) {
				calls = append(calls, v)
			}
		}
		for _, call := range slices.Backward(calls) {
			t := newTransfer(call)
			unrolled := t.unroll(limit)
			if !unrolled {
				t.loop()
			}
		}
	}
}

// transfer is one memory intrinsic.
type transfer struct {
	call             *ir.Value
	m                *ir.Module
	to, from, length *ir.Value
	// align holds for both sides.
	align int
	// shape is what one side is known to hold, over and over; the transfer begins start bytes into it.
	shape *ir.Type
	start int
}

func newTransfer(call *ir.Value) *transfer {
	t := &transfer{call: call, m: call.Parent().Module, to: call.Operand(0), from: call.Operand(1), length: call.Operand(2), align: 1 << 30}
	layout, bestRank := t.m.Layout(), 0
	for i, pointer := range [...]*ir.Value{t.to, t.from} {
		if !pointer.Type.IsPointer() {
			continue
		}
		align, _ := strconv.Atoi(call.Attrs.Param(i).Get("align"))
		t.align = min(t.align, AlignAt(max(align, 1), 0))
		at := address.Of(t.m, pointer)
		shape, rank := shapeOf(at.Root, pointer)
		if rank > bestRank && layout.Size(shape) > 0 && innermost(shape) != ir.I8 {
			size := int64(layout.Size(shape))
			start := int((at.Offset%size + size) % size)
			if indexesArrays(layout, shape, start, at.Terms) {
				t.shape, t.start, bestRank = shape, start, rank
			}
		}
	}
	return t
}

// indexesArrays reports whether each term steps over elements on the way to an offset in t,
// so that the same types lie there whatever its value. One that chooses among fields does not.
func indexesArrays(layout *ir.Layout, t *ir.Type, offset int, terms []ir.ScaledIndex) bool {
	for repeats := true; ; {
		size := int64(layout.Size(t))
		if repeats && size > 0 {
			terms = slices.DeleteFunc(terms, func(term ir.ScaledIndex) bool { return term.Stride%size == 0 })
		}
		if len(terms) == 0 || t.NumMembers() == 0 {
			return len(terms) == 0
		}
		i := min(memberAt(layout, t, offset), t.NumMembers()-1)
		t, offset, repeats = t.Member(i), offset-layout.Offset(t, i), t.Kind != ir.StructKind
	}
}

func innermost(t *ir.Type) *ir.Type {
	for t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	return t
}

// shapeOf says what base points to. A resource ranks highest, as it can least afford another type.
func shapeOf(base, pointer *ir.Value) (shape *ir.Type, rank int) {
	switch {
	case isObject(base):
		return base.ElemType, 2
	case handle.IsGetPointer(base):
		resource, _ := handle.Describe(base.Operand(0).Type)
		if resource.Elem != nil && resource.Kind != handle.CBuffer {
			return resource.Elem, 3
		}
	case pointer.Op == ir.OpGEP && pointer.Operand(0) == base:
		return pointer.ElemType, 1
	}
	return nil, 0
}

// cutter lists the pieces of a range of bytes.
type cutter struct {
	layout *ir.Layout
	pieces []piece
	// The pieces so far cover the range up to done.
	done, length, limit int
	// keepGaps copies padding too: in OpenCL a union may have data there.
	keepGaps bool
	// word is the size of the integers that move bytes of no known type.
	word int
}

func (t *transfer) cut(shape *ir.Type, start, length, limit int) (pieces []piece, ok bool) {
	c := cutter{layout: t.m.Layout(), length: length, limit: limit, keepGaps: !isShader(t.m), word: t.word()}
	if shape == nil {
		c.fill(length)
	}
	for at := -start; shape != nil && at < length && len(c.pieces) <= limit; at += c.layout.Size(shape) {
		t.m.Meter.Expand(1)
		c.visit(t.m, shape, at)
	}
	if c.keepGaps {
		c.fill(length)
	}
	return c.pieces, len(c.pieces) <= limit
}

func (t *transfer) word() int {
	if isShader(t.m) {
		return 4
	}
	return min(4, t.align)
}

func wordType(size int) *ir.Type { return [...]*ir.Type{1: ir.I8, 2: ir.I16, 4: ir.I32}[size] }

func (c *cutter) fill(end int) {
	for c.done < end && len(c.pieces) <= c.limit {
		size := AlignAt(c.word, c.done)
		for size > end-c.done {
			size /= 2
		}
		c.pieces = append(c.pieces, piece{c.done, wordType(size)})
		c.done += size
	}
}

func (c *cutter) visit(m *ir.Module, t *ir.Type, at int) {
	end := at + c.layout.StoreSize(t)
	if end <= max(at, 0) || at >= c.length || t.IsPadding() {
		return
	}
	whole := at >= 0 && end <= c.length
	if t.IsAggregate() || t.IsVector() && !whole && isByteAddressable(c.layout, t) {
		for i := memberAt(c.layout, t, max(0, -at)); i < t.NumMembers() && len(c.pieces) <= c.limit; i++ {
			start := at + c.layout.Offset(t, i)
			if start >= c.length {
				break
			}
			m.Meter.Expand(1)
			c.visit(m, t.Member(i), start)
		}
		return
	}
	if c.keepGaps {
		c.fill(at)
	}
	c.done = max(at, 0)
	if !whole || t.Scalar().Bits%8 != 0 {
		c.fill(min(end, c.length))
		return
	}
	c.pieces, c.done = append(c.pieces, piece{at, t}), end
}

// unroll writes out a transfer of constant length, unless it has more than limit pieces.
func (t *transfer) unroll(limit int) bool {
	if t.length.Op != ir.OpInt || t.length.Bits > math.MaxInt32 {
		return false
	}
	pieces, ok := t.cut(t.shape, t.start, int(t.length.Bits), limit)
	if ok {
		t.move(ir.Before(t.call), t.to, t.from, pieces, t.align)
		t.call.Erase()
	}
	return ok
}

// move reads every piece before it writes any, so the ranges may overlap.
func (t *transfer) move(b *ir.Builder, to, from *ir.Value, pieces []piece, align int) {
	var flags ir.Flags
	if isVolatileTransfer(t.call) {
		flags = ir.Volatile
	}
	values := make([]*ir.Value, len(pieces))
	for i, p := range pieces {
		if from.Type.IsPointer() {
			values[i] = b.Load(p.t, pointerAt(b, from, p.offset, p.t), AlignAt(align, p.offset))
			values[i].Flags = flags
		} else {
			values[i] = repeatByte(b, from, p.t)
		}
	}
	for i, p := range pieces {
		b.Store(values[i], pointerAt(b, to, p.offset, p.t), AlignAt(align, p.offset)).Flags = flags
	}
}

func repeatByte(b *ir.Builder, fill *ir.Value, t *ir.Type) *ir.Value {
	m := b.Module
	switch {
	case t.Kind == ir.TargetKind:
		return m.Poison(t)
	case fill.IsZero():
		return m.Zero(t)
	case t.IsVector():
		m.Meter.Expand(t.Len)
		return b.Compose(t, slices.Repeat([]*ir.Value{repeatByte(b, fill, t.Elem)}, t.Len))
	}
	v := b.Resize(fill, intLike(m, t), false)
	for shift := 8; shift < v.Type.Bits; shift *= 2 {
		v = b.Binary(ir.OpOr, v, withInt(b, ir.OpShl, v, int64(shift)))
	}
	return Reinterpret(b, v, t)
}

// knownFactor returns a number that divides v.
func knownFactor(v *ir.Value, depth int) int {
	switch {
	case v.Op == ir.OpInt && v.Bits <= math.MaxInt32:
		return int(v.Bits)
	case depth == 0:
	case v.Op == ir.OpZExt || v.Op == ir.OpSExt:
		return knownFactor(v.Operand(0), depth-1)
	case v.Op == ir.OpShl && v.Operand(1).Op == ir.OpInt:
		return AlignAt(1<<16, knownFactor(v.Operand(0), depth-1)<<min(v.Operand(1).Bits, 16))
	case v.Op == ir.OpMul:
		product := knownFactor(v.Operand(0), depth-1) * knownFactor(v.Operand(1), depth-1)
		if v.Flags&(ir.NUW|ir.NSW) != 0 && product < 1<<16 {
			return product
		}
		return AlignAt(1<<16, product)
	case v.Op == ir.OpAnd:
		return max(AlignAt(1<<16, knownFactor(v.Operand(0), depth-1)), AlignAt(1<<16, knownFactor(v.Operand(1), depth-1)))
	case v.Op == ir.OpAdd || v.Op == ir.OpSub:
		return AlignAt(1<<16, knownFactor(v.Operand(0), depth-1)|knownFactor(v.Operand(1), depth-1))
	}
	return 1
}

// period returns what one turn of the loop moves.
func (t *transfer) period() *ir.Type {
	layout, factor := t.m.Layout(), knownFactor(t.length, 4)
	shape, start := t.shape, t.start
	// A constant range may lie within one field, whose type says more.
	for shape != nil && shape.IsAggregate() && t.length.Op == ir.OpInt {
		i := memberAt(layout, shape, start)
		inner := start - layout.Offset(shape, i)
		if t.length.Bits > uint64(max(0, layout.Size(shape.Member(i))-inner)) {
			break
		}
		shape, start = shape.Member(i), inner
	}
	// A kernel may reach any memory as words, so a turn need not spell out a whole struct.
	isLargeStruct := func(elem *ir.Type) bool { return elem.IsAggregate() && layout.Size(elem) > 8*unrolledKernelPieces }
	if shape != nil && (!isKernelModule(t.m) || !isLargeStruct(innermost(shape))) {
		for _, candidate := range [...]*ir.Type{innermost(shape), innermost(shape).Scalar()} {
			size := layout.Size(candidate)
			if size > 0 && start%size == 0 && factor%size == 0 {
				return candidate
			}
		}
	}
	return wordType(AlignAt(t.word(), factor|start))
}

func (t *transfer) loop() {
	period := t.period()
	size := t.m.Layout().Size(period)
	pieces, _ := t.cut(period, 0, size, math.MaxInt)
	b := ir.Before(t.call)
	count := t.length
	if isShader(t.m) || count.Type.Bits < 32 {
		count = b.Resize(count, ir.I32, false)
	}
	if size > 1 {
		count = withInt(b, ir.OpUDiv, count, int64(size))
	}
	backward := t.runsBackward(b)

	head, f := t.call.Block, t.call.Parent()
	done := head.SplitBefore(t.call, "transfer.done")
	test := f.NewBlockAfter(head, "transfer.test")
	body := f.NewBlockAfter(test, "transfer.body")
	in := func(block *ir.Block) *ir.Builder {
		b := ir.AtEnd(block)
		b.StandFor(t.call)
		return b
	}
	in(head).Br(test)
	b = in(test)
	turn := b.Phi(count.Type)
	b.CondBr(b.Compare(ir.ULT, turn, count), body, done)

	b = in(body)
	next, index := withInt(b, ir.OpAdd, turn, 1), turn
	if !backward.IsZero() {
		index = b.Select(backward, b.Binary(ir.OpSub, count, next), turn)
	}
	from := t.from
	if from.Type.IsPointer() {
		from = b.GEP(period, castPointer(b, from, period), index)
	}
	t.move(b, b.GEP(period, castPointer(b, t.to, period), index), from, pieces, AlignAt(t.align, size))
	b.Br(test)
	turn.AddIncoming(t.m.Zero(count.Type), head)
	turn.AddIncoming(next, body)
	t.call.Erase()
}

// runsBackward is true when a memmove writes above where it reads. Shaders
// cannot compare pointers, so it compares offsets where it can.
func (t *transfer) runsBackward(b *ir.Builder) *ir.Value {
	if t.call.IntrinsicID() != intrinsic.MemMove {
		return t.m.Bool(false)
	}
	to, from := address.Of(t.m, t.to), address.Of(t.m, t.from)
	switch {
	case to.Root == from.Root:
		return b.Compare(ir.SGT, to.Index(b, ir.I32, 1), from.Index(b, ir.I32, 1))
	case isObject(to.Root) && isObject(from.Root):
		return t.m.Bool(false)
	}
	return b.Compare(ir.UGT, t.to, b.Cast(ir.OpAddrSpaceCast, t.from, t.to.Type))
}
